"""What the bodies in one source file hold: the facts that only design checks need."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Use:
    """Something that occurs on a line."""

    what: str
    line: int
    words: str = ""
    """How to say it to the student, where `what` would not do."""


@dataclass(frozen=True)
class Statement:
    """A simple statement, or the head of a compound one."""

    line: int
    depth: int
    shape: str
    """Its tokens, with all names and literals alike, and arguments left out."""
    plain: bool
    """It neither decides nor computes: a row of a table, a bare call, a value stored or returned."""


@dataclass(frozen=True)
class Body:
    """The inside of one method or function, or a script's top level (whose name is empty)."""

    name: str
    line: int
    statements: tuple[Statement, ...]
    length: int
    """Lines that hold code."""
    commented: bool
    stub: bool
    """It does nothing but give up or return a fixed value."""
    boilerplate: bool = False
    """Equality and hashes, which look alike in every class."""
    key: str = ""
    own_calls: tuple[Use, ...] = ()
    """Its calls on the same object or module, each given as the `key` of the body that it would run."""


@dataclass(frozen=True)
class Details:
    constructs: tuple[Use, ...] = ()
    calls: tuple[Use, ...] = ()
    """Dotted as far as the source and its imports say (`Collections.sort`, `cards.sort`), without `this`."""
    imports: tuple[Use, ...] = ()
    names: tuple[Use, ...] = ()
    concrete_collections: tuple[Use, ...] = ()
    """Declared types; `words` is the interface to use instead."""
    bodies: tuple[Body, ...] = ()


@dataclass(frozen=True)
class Text:
    """The string content of one statement."""

    text: str
    path: str
    line: int


@dataclass(frozen=True)
class Texts:
    statements: tuple[Text, ...] = ()
    constants: Mapping[str, str] = field(default_factory=dict)
    """The text that the file's fields and top-level names hold."""

    @staticmethod
    def none(_constants: Mapping[str, str]) -> "Texts":
        return Texts()
