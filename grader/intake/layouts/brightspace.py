"""Brightspace: a folder for each attempt, `userid-assignmentid - Ada Quill - Oct 5, 2026 222 PM`, or that prefix."""

import re
from collections.abc import Sequence
from datetime import datetime

from grader.intake.layouts.attempt import Attempt, Layout, is_most, strangers, student_id
from grader.intake.tree import Node

_NAME = re.compile(
    r"(?P<folder>(?P<id>\d+)-\d+ - (?P<person>.+?) - "
    r"(?P<day>(?:(?! - ).){0,24}?\d{4}(?:-\d\d-\d\d)?),?\s(?P<hour>\d{1,2})[:_.h]?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AaPp])\.?[Mm]\.?(?![a-z]))?)(?:(?: - |[-_ ])(?P<file>.+))?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


def recognise(nodes: Sequence[Node]) -> Layout | None:
    attempts: dict[str, list[tuple[Node, re.Match[str]]]] = {}
    rest = []
    for node in nodes:
        found = _NAME.fullmatch(node.name)
        if found and (node.is_folder or found["file"]):
            attempts.setdefault(found["folder"], []).append((node, found))
        else:
            rest.append(node)
    if not is_most(len(nodes) - len(rest), strangers(rest)):
        return None
    unmatched = [node.name for node in rest if node.name != "index.html"]
    return Layout("brightspace", [_attempt(held) for held in attempts.values()], unmatched, partial_attempts=True)


def _attempt(held: Sequence[tuple[Node, re.Match[str]]]) -> Attempt:
    first = held[0][1]
    # A group's folders are named `Team - Member`, after whoever handed that attempt in.
    owner = first["person"].split(" - ")[0]
    time = _time(first)
    return Attempt(
        student_id(owner, first["id"]),
        first["person"],
        tuple(node.named(found["file"] or "") for node, found in held),
        {"brightspace_id": first["id"], "feedback_prefix": first["folder"] + "/"},
        time,
        flags=() if time else (f'The date in "{first["folder"]}" could not be read.',),
    )


def _time(found: re.Match[str]) -> datetime | None:
    numbers = [int(number) for number in re.findall(r"\d+", found["day"])]
    month = next((word for word in re.findall(r"[^\W\d]+", found["day"].lower()) if word[:3] in _MONTHS), None)
    if month and len(numbers) == 2:
        numbers = [numbers[1], _MONTHS.index(month[:3]) + 1, numbers[0]]
    elif not re.fullmatch(r"\d{4}-\d\d-\d\d", found["day"]):
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] in "Pp")
    try:
        return datetime(numbers[0], numbers[1], numbers[2], hour, int(found["minute"]))
    except ValueError:
        return None
