"""Brightspace: a folder for each attempt, `userid-assignmentid - Ada Quill - Oct 5, 2026 222 PM`, or that prefix."""

import re
from collections.abc import Sequence
from datetime import datetime

from grader.intake.files.reading import without_suffix
from grader.intake.files.tree import Node
from grader.intake.lms.layouts.attempt import Attempt, Layout, count_unrecognised, is_most, student_id
from grader.intake.lms.layouts.months import month_number
from grader.intake.people.person import FORMERLY, HANDLE
from grader.result import Flag

_NAME = re.compile(
    r"(?P<folder>(?P<id>\d+)-\d+ - (?P<person>.+?)(?P<parting> ?- |_)"
    r"(?P<day>(?:(?!- )[^_]){0,24}?\d{4}(?:-\d\d-\d\d)?),?\s(?P<hour>\d{1,2})[:_.h]?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AaPp])\.?[Mm]\.?(?![a-z]))?)(?:(?: - |[-_ ])(?P<file>.+))?"
)
# What some institutions put before the name: a login in lower case, or a number.
_HANDLE = re.compile(r"(?P<handle>[a-z][a-z0-9._@-]*|[A-Za-z]{0,3}\d{4,}[A-Za-z]?)(?: - |[ _])(?P<name>[^a-z].*)")


def recognise(nodes: Sequence[Node]) -> Layout | None:
    attempts: dict[str, list[tuple[Node, re.Match[str]]]] = {}
    rest = []
    for node in nodes:
        found = _NAME.fullmatch(node.name)
        if found and (node.is_folder or found["file"]):
            attempts.setdefault(found["folder"], []).append((node, found))
        else:
            rest.append(node)
    if not is_most(len(nodes) - len(rest), count_unrecognised(rest)):
        return None
    unmatched = [node.name for node in rest if node.name != "index.html"]
    handles = sum(bool(_HANDLE.fullmatch(held[0][1]["person"])) for held in attempts.values()) * 2 > len(attempts)
    return Layout("brightspace", [_attempt(held, handles) for held in attempts.values()], unmatched)


def _attempt(held: Sequence[tuple[Node, re.Match[str]]], handles: bool) -> Attempt:
    first = held[0][1]
    # A group's folders are named `Team - Member`, after whoever handed that attempt in.
    owner = first["person"].split(" - ")[0]
    time, name = _parse_time(first), first["person"]
    ids = {"brightspace_id": first["id"], "feedback_prefix": first["folder"] + "/"}
    if handles and (parts := _HANDLE.fullmatch(name) or re.fullmatch(r"(?P<handle>[^ _]+)[ _-]+(?P<name>.+)", name)):
        ids[HANDLE], name = parts["handle"], parts["name"]
    if first["parting"] != " - ":
        ids[FORMERLY] = "/".join(node.name if node.is_folder else without_suffix(node.name) for node, _ in held)
    return Attempt(
        student_id(owner, first["id"]),
        name.replace("_", " "),
        tuple(node.named(found["file"] or "") for node, found in held),
        ids,
        time,
        flags=() if time else (Flag("unknown_time", f'The date in "{first["folder"]}" could not be read.'),),
        partial=True,
    )


def _parse_time(found: re.Match[str]) -> datetime | None:
    numbers = [int(number) for number in re.findall(r"\d+", found["day"])]
    month = next(filter(None, map(month_number, re.findall(r"[^\W\d]+", found["day"])[::-1])), None)
    if month and len(numbers) == 2:
        numbers = [numbers[1], month, numbers[0]]
    elif not re.fullmatch(r"\d{4}-\d\d-\d\d", found["day"]):
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] in "Pp")
    try:
        return datetime(numbers[0], numbers[1], numbers[2], hour, int(found["minute"]))
    except ValueError:
        return None
