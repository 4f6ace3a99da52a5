"""What one source file declares. Each language fills these in from its own syntax tree."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, wraps
from typing import Literal, TypeVar
from weakref import WeakValueDictionary

from grader.intake.submission import SourceFile
from grader.source.details import Details, Texts
from grader.source.member_spelling import named

Visibility = Literal["public", "protected", "package", "private"]
Kind = Literal["class", "interface", "enum", "record"]
File = TypeVar("File", bound=SourceFile)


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
    final: bool = False
    """It cannot be assigned again. A final field that each object fills in for itself is not a constant."""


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
    span: range = range(0)
    """Its lines, annotations and decorators included."""
    signature: str = ""
    """All that a caller relies on, spelt in one way: without parameter names, packages or `throws`."""
    standard: bool = False
    """The language gives it its meaning, as with `toString`, `compareTo` and `__eq__`."""
    overrides: bool = False
    """The source says that it overrides an inherited method."""
    is_property: bool = False
    owner: str = ""
    """Its class, in a language where a method may be defined among the functions, outside that class."""


@dataclass(frozen=True)
class Class:
    name: str
    qualified: str
    """The name by which the host loads it: `model.Deck$Entry` in Java, `Deck.Entry` in a Python module."""
    line: int
    kind: Kind
    nested: bool
    parents: tuple[str, ...]
    """Simple names, without packages or type arguments."""
    fields: tuple[Field, ...]
    methods: tuple[Method, ...]
    path: str = ""
    span: range = range(0)
    visibility: Visibility = "public"
    """A class that is declared in a method, or in a private class, is private."""
    calls: frozenset[str] = frozenset()
    """What its field initialisers call."""

    def field(self, name: str) -> Field | None:
        return next(iter(named(self.fields, name)), None)

    def method(self, name: str) -> Method | None:
        """Of several overloads, the one with the fewest parameters."""
        return min(named(self.methods, name), key=lambda method: len(method.parameters), default=None)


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
    main_calls: frozenset[str] = frozenset()
    main_span: range = range(0)
    graphical: bool = False
    """It imports a GUI toolkit."""
    broken: bool = False
    """The parser met something that it could not read, so members may be missing. Only a compiler can be sure."""
    compact: bool = False
    """Its first class is not written out, and takes its name from the file."""
    read_details: Callable[[], Details] = field(default=Details, compare=False, repr=False)
    read_texts: Callable[[Mapping[str, str]], Texts] = field(default=Texts.none, compare=False, repr=False)
    """Takes the values of the constants that the whole program declares."""

    @property
    def stem(self) -> str:
        return self.file.path.rpartition("/")[2].partition(".")[0]

    @cached_property
    def details(self) -> Details:
        """Worked out on first use, since most assignments never ask."""
        return self.read_details()


def parsed_once(read: Callable[[File], Outline]) -> Callable[[File], Outline]:
    """A decorator that gives a file's outline again for as long as anyone holds it, so only files need be passed on."""
    held: WeakValueDictionary[int, Outline] = WeakValueDictionary()

    @wraps(read)
    def cached(file: File) -> Outline:
        # An outline keeps its file alive, so no other file can have that id meanwhile.
        found = held[id(file)] = held.get(id(file)) or read(file)
        return found

    return cached


def imports_any(imports: Iterable[str], packages: tuple[str, ...]) -> bool:
    prefixes = tuple(f"{package}." for package in packages)
    return any(f"{name}.".startswith(prefixes) for name in imports)
