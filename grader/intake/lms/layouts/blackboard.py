"""Blackboard: `Lab 1_username_attempt_2026-10-05-14-22-10_Main.java`, with a receipt for each attempt."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise

from grader.intake.files.encoding import decode, unix_lines
from grader.intake.files.size_limits import MB, Unreadable
from grader.intake.files.tree import Node, tidy_name
from grader.intake.lms.layouts.attempt import Attempt, Layout, count_unrecognised, is_most, shared_start
from grader.result import Flag

# The word "attempt" follows the instructor's language.
_NAME = re.compile(r"(?P<owner>.+?_.+?)_(?P<word>[^_\d]+)_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))")
_PERSON = re.compile(r"[^:：]+[:：]\s*(.*?)\s*\(([^()]+)\)\s*")


@dataclass(frozen=True)
class _Receipt:
    name: str = ""
    username: str = ""
    originals: dict[str, str] = field(default_factory=dict)
    """The student's own name for each file, by its name in the download."""


def recognise(nodes: Sequence[Node]) -> Layout | None:
    attempts: dict[tuple[str, datetime], list[tuple[Node, str | None]]] = {}
    rest = []
    sure = False
    for node in nodes:
        found = _NAME.fullmatch(node.name)
        if found and (time := _parse_time(found["time"])):
            attempts.setdefault((found["owner"], time), []).append((node, found["file"]))
            sure = sure or found["word"] == "attempt" or not found["file"]
        else:
            rest.append(node)
    if not sure or not is_most(len(nodes) - len(rest), count_unrecognised(rest)):
        return None
    receipts = {key: _read_receipt(held) for key, held in attempts.items()}
    people = _receipts_by_prefix([(owner, receipt) for (owner, _), receipt in receipts.items()])
    found_attempts = [_attempt(people[key[0]], key[1], held, receipts[key]) for key, held in attempts.items()]
    return Layout("blackboard", found_attempts, [node.name for node in rest])


def _parse_time(text: str) -> datetime | None:
    year, month, day, hour, minute, second = map(int, text.split("-"))
    try:
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        return None


def _read_receipt(held: Sequence[tuple[Node, str | None]]) -> _Receipt:
    node = next((node for node, file in held if file is None and node.size <= MB), None)
    try:
        lines = unix_lines(decode(node.read()).text).strip().split("\n") if node else [""]
    except Unreadable:
        return _Receipt()
    # Labels are translated, so lines are known by their place. What a student typed comes before the real list.
    values = [tidy_name(re.split("[:：]", line, maxsplit=1)[-1].strip()) for line in lines]
    originals = {stored: re.split(r"[/\\]", own)[-1] for own, stored in pairwise(values)}
    person = _PERSON.fullmatch(lines[0][:500])
    return _Receipt(tidy_name(person[1]), person[2], originals) if person else _Receipt(originals=originals)


def _receipts_by_prefix(receipts: Sequence[tuple[str, _Receipt]]) -> dict[str, _Receipt]:
    """Who each `title_username` is. Either half may hold `_`, so the receipts say where the title ends."""
    people = {owner: receipt for owner, receipt in receipts if receipt.username}
    titles = Counter(
        owner.removesuffix(receipt.username) for owner, receipt in people.items() if owner.endswith(receipt.username)
    )
    owners = sorted({owner for owner, _ in receipts})
    title = titles.most_common(1)[0][0] if titles else shared_start(owners, "_")
    return {owner: people.get(owner) or _Receipt(username=owner.removeprefix(title)) for owner in owners}


def _attempt(person: _Receipt, time: datetime, held: Sequence[tuple[Node, str | None]], receipt: _Receipt) -> Attempt:
    nodes = tuple(node.named(receipt.originals.get(node.name) or file) for node, file in held if file)
    present = {node.name for node, _ in held}
    start = next((node.name.removesuffix(".txt") + "_" for node, file in held if file is None), None)
    lost = [
        own for stored, own in receipt.originals.items() if start and stored.startswith(start) and stored not in present
    ]
    flags = tuple(
        Flag("unread_files", f"Blackboard's receipt lists {name}, which is not in the download.") for name in lost[:3]
    )
    return Attempt(person.username, person.name, nodes, {"username": person.username}, time, flags=flags)
