"""Moodle: `Ada Quill_ID_assignsubmission_file/Main.java`, or the same with `_` for the slash."""

import re
from collections.abc import Sequence

from grader.intake.files.tree import Node
from grader.intake.lms.layouts.attempt import TYPED_TEXT, Attempt, Layout, count_unrecognised, is_most, student_id

_NAME = re.compile(r"(?P<prefix>(?P<person>.*?)(?:_(?P<id>\d+))?_+assignsubmission_)(?P<plugin>[a-z]+)_?(?P<file>.*)")


def recognise(nodes: Sequence[Node]) -> Layout | None:
    students: dict[str, list[tuple[Node, re.Match[str]]]] = {}
    rest = []
    for node in nodes:
        if found := _NAME.fullmatch(node.name):
            students.setdefault(found["prefix"], []).append((node, found))
        else:
            rest.append(node)
    if not is_most(len(nodes) - len(rest), count_unrecognised(rest)):
        return None
    return Layout("moodle", [_attempt(held) for held in students.values()], [node.name for node in rest])


def _attempt(held: Sequence[tuple[Node, re.Match[str]]]) -> Attempt:
    first = held[0][1]
    ids = {"feedback_prefix": f"{first['prefix']}file_"}
    if first["id"]:
        ids["moodle_id"] = first["id"]
    typed = any(found["plugin"] == "onlinetext" for _, found in held)
    return Attempt(
        student_id(first["person"], first["id"] or ""),
        first["person"],
        tuple(node.named(found["file"]) for node, found in held),
        ids,
        flags=(TYPED_TEXT,) if typed else (),
    )
