"""ILIAS: `Quill_Ada_aquill_44100/Main.java`. Names and logins may hold `_`, and then only a roster can part them."""

import re
from collections.abc import Sequence

from grader.intake.files.tree import Node
from grader.intake.lms.layouts.attempt import Attempt, Layout, is_most, strangers
from grader.intake.people.person import HANDLE

_NAME = re.compile(r"(?P<person>\D+_[A-Z]\D*)_(?P<login>[^_]+)_(?P<number>[1-9]\d+)")


def recognise(nodes: Sequence[Node]) -> Layout | None:
    named = {node.name: found for node in nodes if node.is_folder and (found := _NAME.fullmatch(node.name))}
    rest = [node for node in nodes if node.name not in named]
    # `Quill_Ada_lab_2026` beside `Reed_Bo_lab_2026` is a plain folder.
    distinct = all(len({found[part] for found in named.values()}) > 0.8 * len(named) for part in ("login", "number"))
    if not distinct or not is_most(len(named), strangers(rest)):
        return None
    work = [node for node in nodes if node.is_folder]
    return Layout(
        "ilias", [_attempt(node, named.get(node.name)) for node in work], [n.name for n in rest if not n.is_folder]
    )


def _attempt(folder: Node, found: re.Match[str] | None) -> Attempt:
    if found is None or found["person"].count("_") > 1:
        return Attempt(folder.name, "", (folder.named(""),))
    last, first = found["person"].split("_")
    return Attempt(folder.name, f"{first} {last}", (folder.named(""),), {HANDLE: found["login"]})
