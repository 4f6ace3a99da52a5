"""What one source file declares. Each language fills these in from its own syntax tree."""

from dataclasses import dataclass
from typing import Literal

from grader.intake.submission import SourceFile

Visibility = Literal["public", "protected", "package", "private"]


@dataclass(frozen=True)
class Field:
    name: str
    line: int
    type: str | None
    """As written; None where the source does not say."""
    visibility: Visibility
    static: bool
    constant: bool
    initial: str | None
    """The source of the value given where the field is declared (in Python: first assigned)."""


@dataclass(frozen=True)
class Method:
    name: str
    line: int
    parameters: tuple[str | None, ...]
    """Their types as written, without Python's `self`."""
    returns: str | None
    visibility: Visibility
    static: bool
    constructor: bool
    calls: frozenset[str]
    """Simple names of the methods, functions and classes that its body calls or refers to as a function."""


@dataclass(frozen=True)
class Class:
    name: str
    qualified: str
    """The name by which the host loads it: `model.Deck$Entry` in Java, `Deck.Entry` in a Python module."""
    line: int
    kind: Literal["class", "interface", "enum", "record"]
    nested: bool
    parents: tuple[str, ...]
    fields: tuple[Field, ...]
    methods: tuple[Method, ...]


@dataclass(frozen=True)
class Outline:
    file: SourceFile
    package: str
    imports: tuple[str, ...]
    """Dotted, as `java.util.Scanner`, `java.util.*`, `model.interfaces.Player` or `.cards.Card`."""
    classes: tuple[Class, ...]
    """Nested ones too."""
    functions: tuple[Method, ...]
    """Those outside any class."""
    names: frozenset[str]
    """Every identifier in the code, comments and strings aside."""
    has_main: bool
    """A `main` method in Java; an `if __name__ == "__main__"` block in Python."""
