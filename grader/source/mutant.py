"""A small fault made on purpose in a correct file, to learn whether the checks notice."""

from dataclasses import replace
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.source.syntax import encoded, line, text

MutantKind = Literal["comparison", "bound", "constant", "arithmetic", "boolean", "statement", "text"]
Change = tuple[MutantKind, str]

OPERATORS: dict[str, tuple[Change, ...]] = {
    "<": (("bound", "<="), ("comparison", ">=")),
    "<=": (("bound", "<"), ("comparison", ">")),
    ">": (("bound", ">="), ("comparison", "<=")),
    ">=": (("bound", ">"), ("comparison", "<")),
    "==": (("comparison", "!="),),
    "!=": (("comparison", "=="),),
    "+": (("arithmetic", "-"),),
    "-": (("arithmetic", "+"),),
    "*": (("arithmetic", "/"),),
    "/": (("arithmetic", "*"),),
    "%": (("arithmetic", "/"),),
    "+=": (("arithmetic", "-="),),
    "-=": (("arithmetic", "+="),),
    "*=": (("arithmetic", "/="),),
    "/=": (("arithmetic", "*="),),
}
BRACE_OPERATORS: dict[str, tuple[Change, ...]] = {
    **OPERATORS,
    "&&": (("boolean", "||"),),
    "||": (("boolean", "&&"),),
    "++": (("arithmetic", "--"),),
    "--": (("arithmetic", "++"),),
}
"""Those of C and of the languages that are written like it."""


class Mutant(Struct, frozen=True):
    line: int
    kind: MutantKind
    description: str
    file: SourceFile
    """The whole file with the one change. Every other line keeps its number."""


def replaced(file: SourceFile, node: Node, kind: MutantKind, new: str) -> Mutant:
    source, old = encoded(file.text), text(node)
    padding = "\n" * (old.count("\n") - new.count("\n"))
    changed = source[: node.start_byte] + encoded(new + padding) + source[node.end_byte :]
    description = f"dropped {_brief(old)}" if kind == "statement" else f"changed {_brief(old)} to {_brief(new)}"
    return Mutant(line(node), kind, description, replace(file, text=changed.decode()))


def _brief(source: str) -> str:
    words = " ".join(source.split())
    return f"`{words}`" if len(words) <= 60 else f"`{words[:57]}...`"


def neighbours(literal: str) -> list[str]:
    """One more and one less, in the literal's own type. Never below zero, where a sign could join an operator."""
    digits = literal.replace("_", "").rstrip("lLfFdD")
    suffix = literal[len(literal.rstrip("lLfFdD")) :]
    if digits.isdigit() and (digits == "0" or not digits.startswith("0")) and len(digits) < 19:
        number: float = int(digits)
    elif digits.replace(".", "", 1).isdigit() and "." in digits:
        number = float(digits)
    else:
        return []
    return [f"{round(near, 9)}{suffix}" for near in (number + 1, number - 1) if near >= 0]


def misspelt(content: str) -> str:
    """An X before the first thing that shows, which no strictness forgives and no placeholder minds."""
    start = len(content) - len(content.lstrip()) if content.strip() else 0
    return f"{content[:start]}X{content[start:]}"
