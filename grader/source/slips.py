"""What a language finds in source that compiles, to explain why it fails."""

from collections.abc import Container
from dataclasses import dataclass
from typing import NamedTuple

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.result import Finding
from grader.source.syntax import encoded, line, span, walk


class Edit(NamedTuple):
    """New text for a stretch of a file. Each end is a row and a column in bytes."""

    start: tuple[int, int]
    end: tuple[int, int]
    text: str


def rewrite(node: Node, text: str) -> Edit:
    return Edit(node.start_point, node.end_point, text)


def rewrite_part(node: Node, name: str, text: str) -> Edit:
    return rewrite(node.child_by_field_name(name) or node, text)


@dataclass(frozen=True)
class Slip:
    """What may be a beginner's mistake, at its line. It is only a suspicion until its mend has been tried."""

    finding: Finding
    cause: str
    mend: tuple[Edit, ...]
    """What its advice tells the student to do."""
    control: tuple[Edit, ...] = ()
    """The mend's side effect alone, such as taking a print away. Where that helps too, the slip is not the cause."""
    certain: bool = False
    """No correct program has it, so its mend need only change a failure, and not end it."""
    clues: tuple[str, ...] = ()
    """Names and values of the program's that a failure must all show, for the mend to be worth a try."""
    gives_nothing: str = ""
    """The function that it leaves without a value. A failure at a call of that one needs no other clue."""
    is_declaration: bool = False
    """Its line heads a class or a function, and so is not among the lines that run."""
    hides_a_member: bool = False
    """It can only show as a member that is missing."""

    def mended(self, file: SourceFile) -> SourceFile:
        rows = encoded(file.text).split(b"\n")
        for (first, start), (last, end), text in sorted(self.mend, reverse=True):
            rows[first : last + 1] = [rows[first][:start] + encoded(text) + rows[last][end:]]
        return file.edited(b"\n".join(rows).decode(errors="replace"))


class Loop(NamedTuple):
    line: int
    counted: bool
    """It goes through a collection or a range, and so is the less likely to be endless."""


def loops_around(root: Node, lines: range, open_ended: Container[str], counted: Container[str]) -> list[Loop]:
    loops = [node for node in walk(root) if node.type in open_ended or node.type in counted]
    around = [node for node in loops if lines[0] in span(node) and lines[-1] in span(node)]
    return [Loop(line(node), node.type in counted) for node in reversed(around)]
