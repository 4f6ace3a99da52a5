"""What a language finds in source that compiles, to explain why it fails."""

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from grader.result import Finding
from grader.source.syntax import line, span, walk

GAVE_NOTHING = "No value came from"
"""Opens the line of evidence that names the last call, where that returned nothing."""
SAME_DRAW = r"(?i)always the same|the same every|never (came|comes?) up"


@dataclass(frozen=True)
class Slip:
    """A beginner's mistake, at its line."""

    finding: Finding
    cause: str
    signs: tuple[str, ...]
    """Patterns that a failure must all show, for this to be its cause."""
    certain: bool = True
    """No correct program has it."""


class Loop(NamedTuple):
    line: int
    counted: bool
    """It goes through a collection or a range, and so is the less likely to be endless."""


def word(name: str) -> str:
    return rf"(?<!\w){re.escape(name)}(?!\w)"


def gave_nothing(function: str, nothing: str) -> tuple[str, ...]:
    """The signs of a failure that wanted a value from this function."""
    return rf"{GAVE_NOTHING} (\S*\.)?{re.escape(function)}\(", f"{word(nothing)}|returned nothing"


def loops_around(root: Node, lines: range, open_ended: Container[str], counted: Container[str]) -> list[Loop]:
    loops = [node for node in walk(root) if node.type in open_ended or node.type in counted]
    around = [node for node in loops if lines[0] in span(node) and lines[-1] in span(node)]
    return [Loop(line(node), node.type in counted) for node in reversed(around)]
