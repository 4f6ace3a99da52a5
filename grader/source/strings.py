"""Working out the text that an expression holds, as far as the source alone can tell."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping

from tree_sitter import Node

from grader.intake.submission import SourceFile
from grader.source.details import Text, Texts
from grader.source.syntax import line, part, parts

_DEEPEST = 60
_LONGEST = 20_000  # `b = a + a; c = b + b; ...` doubles at every line.


class Number(str):
    """Becomes text only where it is joined to text."""


class Elements(str):
    """A list of texts, which reads as all of them in a row until something joins it."""

    items: tuple[str, ...]

    @staticmethod
    def of(values: Iterable[str | None]) -> "Elements":
        items = tuple(value or "" for value in values)
        result = Elements("".join(item for item in items if not isinstance(item, Number))[:_LONGEST])
        result.items = items
        return result


def joined(separator: str | None, values: Iterable[str | None]) -> str:
    items = [item for value in values for item in (value.items if isinstance(value, Elements) else [value or ""])]
    return (separator or "").join(items[:1000])


class StringReader(ABC):
    """Follows one file from top to bottom. A value of None is one that holds no text that we know of."""

    def __init__(self, file: SourceFile, known: Mapping[str, str]) -> None:
        self.file = file
        self.known = known
        self.constants: dict[str, str] = {}
        self.variables: dict[str, str | None] = {}
        self._statements: list[Text] = []
        self._depth = 0

    @abstractmethod
    def evaluate(self, node: Node) -> str | None: ...

    def value(self, node: Node | None) -> str | None:
        if node is None or self._depth > _DEEPEST:
            return None
        self._depth += 1
        found = self.evaluate(node)
        self._depth -= 1
        return found[:_LONGEST] if found and len(found) > _LONGEST else found

    def in_a_row(self, nodes: Iterable[Node | None]) -> str | None:
        found = [value for value in map(self.value, nodes) if value is not None and not isinstance(value, Number)]
        return found[0] if len(found) == 1 else "".join(found) if found else None

    def added(self, node: Node) -> str | None:
        """`a + b + c ...`, which leans left and may be very long."""
        operands = []
        while len(sides := parts(node)) == 2 and part(node, "operator") == "+":
            node, right = sides
            operands.append(right)
        found = [value for value in map(self.value, [node, *operands[::-1]]) if value is not None]
        return None if all(isinstance(value, Number) for value in found) else "".join(found)

    def constant(self, name: str) -> str | None:
        return self.constants.get(name, self.known.get(name))

    def lookup(self, name: str) -> str | None:
        return self.variables[name] if name in self.variables else self.constant(name)

    def store(self, name: str, value: str | None, *, local: bool, fixed: bool = False) -> None:
        if isinstance(value, Number) and not (fixed or name.isupper()):
            value = None  # A counter's first value says nothing of what it prints later.
        if local:
            self.variables[name] = value
        elif value is not None:
            self.constants[name] = value

    def record(self, node: Node, value: str | None) -> None:
        if value and not isinstance(value, Number):
            self._statements.append(Text(str(value), self.file.path, line(node)))

    def texts(self) -> Texts:
        return Texts(tuple(self._statements), self.constants)
