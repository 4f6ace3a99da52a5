"""Sakai: `Quill, Ada(aquill)/Submission attachment(s)/Main.java`, or the same with `_` for each slash.

Under anonymous grading, the submission's id and a translated word stand for the student.
"""

import contextlib
import re
from collections.abc import Sequence
from datetime import UTC, datetime

from grader.intake.files.encoding import decode
from grader.intake.files.reading import without_suffix
from grader.intake.files.size_limits import MB, Unreadable
from grader.intake.files.tree import Node, from_paths
from grader.intake.lms.layouts.attempt import Attempt, Layout, count_unrecognised, is_most
from grader.intake.lms.layouts.folders import names_inside
from grader.intake.people.person import FORMERLY, HANDLE
from grader.result import Flag

_ANONYMOUS = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12} [^_]+"
_NAME = re.compile(rf"{_ANONYMOUS}|(?P<person>.*?) ?\((?P<login>[^()]+)\)")
_FLAT = re.compile(rf"(?P<owner>{_ANONYMOUS}|[^_]*,.*?\([^()]+\))_(?:(?P<folder>[^_]+)_)?(?P<file>.+)")
# Both folders have translated names. What is in this one is the instructor's.
_FEEDBACK = re.compile(r"(?i)feedback|retroaliment|com+ent|rétroaction|rückmeld|återkoppling|フィードバック|反馈")
_TIMESTAMP, _ATTACHMENTS, _GRADES = "timestamp.txt", "Submission attachment(s)", "grades.csv"


def recognise(nodes: Sequence[Node]) -> Layout | None:
    flat = [(node, found) for node in nodes if not node.is_folder and (found := _FLAT.fullmatch(node.name))]
    formerly = tuple(without_suffix(node.name) for node, _ in flat)
    unfolded = from_paths(node.named("/".join(filter(None, found.groups()))) for node, found in flat)
    nodes = [*unfolded, *(node for node in nodes if node.is_folder or not _FLAT.fullmatch(node.name))]
    named = [(node, found) for node in nodes if node.is_folder and (found := _NAME.fullmatch(node.name))]
    rest = [node for node in nodes if not (node.is_folder and _NAME.fullmatch(node.name))]
    times = _listed_times(rest) if named else {}
    sure = any({_TIMESTAMP, _ATTACHMENTS} & names_inside(node) or _id(found) in times for node, found in named)
    if not sure or not is_most(len(named), count_unrecognised(rest)):
        return None
    attempts = [_attempt(node, found, times.get(_id(found))) for node, found in named]
    return Layout("sakai", attempts, [node.name for node in rest], formerly)


def _id(found: re.Match[str]) -> str:
    return found["login"] or found[0]


def _attempt(folder: Node, found: re.Match[str], listed_time: datetime | None) -> Attempt:
    student, name = _id(found), found["person"] or ""
    ids = {"username": student, FORMERLY: folder.name} if found["login"] else {HANDLE: student}
    try:
        held = folder.inside()
    except Unreadable:
        return Attempt(student, name, (folder.named(""),), ids)
    work = [node.named("") for node in held if node.is_folder and not _FEEDBACK.search(node.name)]
    typed = [node.named("text.html") for node in held if node.name.endswith("_submissionText.html") and node.size]
    stamp = next((node for node in held if node.name == _TIMESTAMP), None)
    time = (_parse_time(_text(stamp)) if stamp else None) or listed_time
    flags = (Flag("unknown_time", f"The time in {_TIMESTAMP} could not be read."),) if stamp and not time else ()
    return Attempt(student, name, (*work, *typed), ids, time, flags=flags)


def _listed_times(nodes: Sequence[Node]) -> dict[str, datetime]:
    """The one-folder download has its times only in grades.csv, whose headings and delimiter follow the language."""
    lines = (line for node in nodes if node.name == _GRADES for line in _text(node).splitlines())
    row = re.compile(r'"?[^",;]*"?[,;]"?(?P<id>[^",;]+).*[,;]"?(?P<time>\d{4}-\d\d-\d\dT[\d:.]+Z)')
    return {found["id"]: time for line in lines if (found := row.match(line)) and (time := _parse_time(found["time"]))}


def _text(node: Node) -> str:
    with contextlib.suppress(Unreadable):
        return decode(node.read()).text.strip() if node.size < 4 * MB else ""
    return ""


def _parse_time(text: str) -> datetime | None:
    """In UTC, as 20261005142210000, or in later releases as 2026-10-05T14:22:10Z."""
    try:
        time = datetime.strptime(text[:14], "%Y%m%d%H%M%S") if text.isdigit() else datetime.fromisoformat(text)
    except ValueError:
        return None
    return time.replace(microsecond=0, tzinfo=time.tzinfo or UTC)
