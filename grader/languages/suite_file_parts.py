"""The parts of a file of tests that can be left out one by one, in any language."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

Edit = tuple[int, int, str]
"""An edit is the bytes from one offset to another, and the text that takes their place."""


@dataclass(frozen=True, eq=False)
class Definition:
    """A definition is a statement of a file or a member of a class, or one name of an import."""

    kind: Literal["class", "function", "import", "docstring", "statement"]
    start: int
    end: int
    parent: "Definition | None" = None
    path: tuple[str, ...] = ()
    """The names of a class or a function and of the classes around it. A docstring has its owner's."""
    binds: frozenset[str] = frozenset()
    """The names that it defines or fills in."""
    uses: frozenset[str] = frozenset()
    """The names in it. Those in a class's members belong to the members."""
    implicit: bool = False
    """The language or the framework uses it though nothing names it, as with `setUp`."""
    registered: bool = False
    """A decorator is given it as the file loads, and may put it in a table."""


def edited(source: bytes, edits: Iterable[Edit]) -> str:
    """The source after the edits. An edit that lies inside another is dropped."""
    pieces, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
        if end > done or start >= done:
            pieces += [source[done:start], new.encode()]
            done = end
    return b"".join([*pieces, source[done:]]).decode(errors="replace")


def removal(source: bytes, start: int, end: int) -> Edit:
    """The edit that takes these bytes out, with the spaces and the blank lines before them."""
    return len(source[:start].rstrip()), end, ""
