"""ILIAS: `Quill_Ada_aquill_44100/Main.java`, for a team inside `Team 7/`.

Names and logins may hold `_`, and then only a roster can part them.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from grader.intake.files.size_limits import Unreadable
from grader.intake.files.tree import Node
from grader.intake.lms.layouts.attempt import Attempt, Layout, count_unrecognised, is_most
from grader.intake.people.person import HANDLE, Person

_NAME = re.compile(r"(?P<person>\D+_[A-Z]\D*)_(?P<login>[^_]+)_(?P<number>[1-9]\d+)")
_TEAM = re.compile(r"[^\W\d]+[ _]\d+")
# The phrase is translated, and a student may write `Lab 1 - Main.java` too. So it must hold a word for "late".
_LATE = re.compile(
    r"(?i)(?:[^\W\d]+[ _])*?(?:late|laat|versp\w+|retard\w*|retras\w+|tard[ií]\w+|ritardo|atras\w+)"
    r"(?:[ _][^\W\d_]+){0,2}[ _]-[ _](?P<file>.+)"
)


def recognise(nodes: Sequence[Node]) -> Layout | None:
    work = [node for node in nodes if node.is_folder]
    teams = {node.name: members for node in work if (members := _member_folders(node))}
    people = [*work, *(member for members in teams.values() for member in members)]
    named = [found for node in people if (found := _NAME.fullmatch(node.name))]
    rest = [node for node in nodes if node.name not in teams and not (node.is_folder and _NAME.fullmatch(node.name))]
    # `Quill_Ada_lab_2026` beside `Reed_Bo_lab_2026` is a plain folder.
    distinct = all(len({found[part] for found in named}) > 0.8 * len(named) for part in ("login", "number"))
    if not distinct or not is_most(len(named), count_unrecognised(rest)):
        return None
    attempts = [attempt for node in work for attempt in _attempts(node, teams.get(node.name, ()))]
    if any(attempt.late for attempt in attempts):
        # Only a late file shows that we know this download's wording, and so that the other files were on time.
        attempts = [replace(attempt, late=bool(attempt.late)) for attempt in attempts]
    return Layout("ilias", attempts, [node.name for node in rest if not node.is_folder])


def _member_folders(folder: Node) -> list[Node]:
    try:
        held = [node for node in folder.inside() if not node.is_clutter] if _TEAM.fullmatch(folder.name) else []
    except Unreadable:
        return []
    return held if all(node.is_folder for node in held) and any(_NAME.fullmatch(node.name) for node in held) else []


def _attempts(folder: Node, members: Sequence[Node]) -> list[Attempt]:
    """The late files are an attempt of their own, after those that were on time."""
    if members:
        whole = Attempt(folder.name, folder.name, (), members=tuple(_person(one.name, "username") for one in members))
    else:
        person = _person(folder.name, HANDLE)
        whole = Attempt(folder.name, person.name, (), person.ids if person.name else {})
    try:
        files = [node for one in members or [folder] for node in one.inside()]
    except Unreadable:
        return [replace(whole, nodes=tuple(one.named("") for one in members or [folder]))]
    late = tuple(node.named(found["file"]) for node in files if (found := _LATE.fullmatch(node.name)))
    on_time = replace(whole, nodes=tuple(node for node in files if not _LATE.fullmatch(node.name)))
    return [on_time, replace(whole, nodes=late, late=True, partial=True)] if late else [on_time]


def _person(folder: str, login: str) -> Person:
    found = _NAME.fullmatch(folder)
    if found is None or found["person"].count("_") > 1:
        return Person("", {"submission": folder})
    last, first = found["person"].split("_")
    return Person(f"{first} {last}", {login: found["login"]})
