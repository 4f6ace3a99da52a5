"""Sakai: `Quill, Ada(aquill)/Submission attachment(s)/Main.java`, with `timestamp.txt` beside that folder."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime

from grader.intake.files.limits import Unreadable
from grader.intake.files.tree import Node
from grader.intake.lms.layouts.attempt import Attempt, Layout, is_most, strangers
from grader.intake.lms.layouts.folders import names_inside
from grader.intake.people.person import FORMERLY
from grader.result import Flag

_NAME = re.compile(r"(?P<person>.*?) ?\((?P<login>[^()]+)\)")
# Both folders have translated names. What is in this one is the instructor's.
_FEEDBACK = re.compile(r"(?i)feedback|retroaliment|com+ent|rétroaction|rückmeld|återkoppling|フィードバック|反馈")
_TIMESTAMP = "timestamp.txt"


def recognise(nodes: Sequence[Node]) -> Layout | None:
    named = [(node, found) for node in nodes if node.is_folder and (found := _NAME.fullmatch(node.name))]
    rest = [node for node in nodes if not (node.is_folder and _NAME.fullmatch(node.name))]
    sure = any(_TIMESTAMP in held or "Submission attachment(s)" in held for held in (names_inside(n) for n, _ in named))
    if not sure or not is_most(len(named), strangers(rest)):
        return None
    return Layout("sakai", [_attempt(node, found) for node, found in named], [node.name for node in rest])


def _attempt(folder: Node, found: re.Match[str]) -> Attempt:
    ids = {"username": found["login"], FORMERLY: folder.name}
    try:
        held = folder.inside()
    except Unreadable:
        return Attempt(found["login"], found["person"], (folder.named(""),), ids)
    work = [node.named("") for node in held if node.is_folder and not _FEEDBACK.search(node.name)]
    typed = [node.named("text.html") for node in held if node.name.endswith("_submissionText.html") and node.size]
    stamp = next((node for node in held if node.name == _TIMESTAMP and node.size < 100), None)
    time = _time(stamp) if stamp else None
    flags = (Flag("unknown_time", f"The time in {_TIMESTAMP} could not be read."),) if stamp and not time else ()
    return Attempt(found["login"], found["person"], (*work, *typed), ids, time, flags=flags)


def _time(stamp: Node) -> datetime | None:
    """In UTC, as 20261005142210000, or in later releases as 2026-10-05T14:22:10Z."""
    try:
        text = stamp.read().decode().strip()
        time = datetime.strptime(text[:14], "%Y%m%d%H%M%S") if text.isdigit() else datetime.fromisoformat(text)
    except (Unreadable, ValueError):
        return None
    return time.replace(microsecond=0, tzinfo=time.tzinfo or UTC)
