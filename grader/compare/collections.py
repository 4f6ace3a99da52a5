"""The collections that a program hands over, each of which knows what kind it was."""

from collections import deque
from collections.abc import Hashable, Mapping, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

ANY_COLLECTION = "collection"
"""The kind of an expected collection whose items count, in their order, and whose kind does not."""
SCALARS = ("nothing", "truth", "number", "text", "bytes")
NUMBERS = (int, float, Decimal, Fraction, complex)
_KINDS: tuple[tuple[Any, str], ...] = (
    *((type(None), "nothing"), (bool, "truth"), (NUMBERS, "number"), (str, "text"), (bytes, "bytes")),
    *(((list, range), "list"), (tuple, "tuple"), (Set, "set"), (Mapping, "map"), (deque, "deque")),
)
_COMMON_KINDS: dict[type, str] = {int: "number", float: "number", str: "text", bool: "truth", list: "list"}


class Constant(str):
    """A member of an enum: its name, with the member itself as `remote`."""

    remote: Any


class Items(list[Any]):
    """An array, list, tuple, set or queue as it was when it was handed over. `remote` is the live one.

    It equals a list of its items, whatever its kind, so that one `assert` serves both languages.
    """

    remote: Any = None
    kind = "list"

    def __eq__(self, other: object) -> bool:
        if isinstance(other, tuple) and self.kind in ("tuple", "list"):
            return tuple(self) == other
        if isinstance(other, Set) and self.kind == "set":
            return as_key(self) == other
        return list.__eq__(self, other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(as_key(self))


class Entries(dict[Any, Any]):
    """A map or dictionary as it was when it was handed over. `remote` is the live one."""

    remote: Any = None
    record = ""
    """The name of its class, if these are the fields of a record."""


class Huge(int):
    """A whole number with more digits than Python will write by itself."""

    def __repr__(self) -> str:
        return f"{Decimal(self):f}"


def items_of(kind: str, items: list[Any]) -> Items:
    made = Items(items)
    made.kind = kind
    return made


def of_any_kind(value: Any) -> Any:
    """A value that a check wrote out. One check serves every language, so its lists and tuples name no kind."""
    if isinstance(value, list | tuple | deque) and kind_of(value) != "set":
        return items_of(ANY_COLLECTION, list(map(of_any_kind, value)))
    return {key: of_any_kind(item) for key, item in value.items()} if kind_of(value) == "map" else value


def kind_of(value: object) -> str:
    if kind := _COMMON_KINDS.get(type(value)):
        return kind
    if isinstance(value, Items):
        return value.kind
    if isinstance(value, Entries) and value.record:
        return "record"
    return next((name for kind, name in _KINDS if isinstance(value, kind)), "object")


def as_key(value: Any) -> Hashable:
    """The value in a form that can be a key of a map, or a member of a set."""
    if isinstance(value, dict):
        return frozenset((key, as_key(item)) for key, item in value.items())
    if isinstance(value, list | set):
        return (frozenset if kind_of(value) == "set" else tuple)(map(as_key, value))
    key: Hashable = value
    return key


def native(value: Any) -> Any:
    """The value with Python's own tuples and sets, so that a check's `pair + (1,)` and `seen - {0}` work."""
    if isinstance(value, Items) and value.kind in ("tuple", "set"):
        return tuple(map(native, value)) if value.kind == "tuple" else set(map(as_key, value))
    if type(value) is list:
        return list(map(native, value))
    return {key: native(item) for key, item in value.items()} if kind_of(value) == "map" else value


def order(value: Any) -> tuple[Any, ...]:
    """Sorts values of any kinds alike on every run, and runs none of the student's code."""
    kind = kind_of(value)
    if kind in ("number", "truth"):
        return (1,) if value != value else (0, value.real, value.imag)
    if kind in ("text", "bytes"):
        return 2, kind, value
    if kind in ("nothing", "object"):
        return 3, repr(value)
    inside = list(map(order, value.items() if isinstance(value, Mapping) else value))
    return 4, sorted(inside) if kind in ("set", "map") else inside
