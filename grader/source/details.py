"""What the bodies in one source file hold: the facts that only design checks need."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from msgspec import Struct


class Use(Struct, frozen=True):
    """Something that occurs on a line."""

    what: str
    line: int
    words: str = ""
    """How to say it to the student, where `what` would not do."""
    at: int = 0
    """Its offset in the file, which tells apart two methods on one line."""


@dataclass(frozen=True)
class Call:
    """A call inside a body, with what the source says of where it goes."""

    name: str
    line: int
    on: str | None
    """The class that it is made on; empty for a plain function; None if the source does not say."""
    arguments: tuple[str, ...] | None = None
    """In a language with overloads, the type of each, which is empty where it is not plain to see."""
    unqualified: bool = False
    receiver: str = ""
    """As written, where `on` is None. It may be a module's name."""
    library_like: bool = False
    """The language's own lists, maps or text have a method of this name."""


class Statement(Struct, frozen=True):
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
    owner: str = ""
    """Its class."""
    local: bool = False
    """It is a function inside another."""
    constructor: bool = False
    span: range = range(0)
    extent: range = range(0)
    """Its offsets in the file."""
    parameters: tuple[str, ...] | None = None
    """In a language with overloads, their types, unless it takes any number."""
    calls: tuple[Call, ...] = ()
    tokens: str = ""
    """All its code, heading included, without comments and layout."""


class Details(Struct, frozen=True):
    constructs: tuple[Use, ...] = ()
    calls: tuple[Use, ...] = ()
    """Dotted as far as the source and its imports say (`Collections.sort`, `cards.sort`), without `this`.

    `words` is "own" or "library" where the file alone shows whose code is called, and "by name" where the call
    is the program's own if it defines anything of that name.
    """
    imports: tuple[Use, ...] = ()
    """`words` is "file" where a file is named, and not a package."""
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
