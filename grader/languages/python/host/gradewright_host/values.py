"""Encodes values for the grader: plain ones by value, objects by handle, and the standard collections both ways."""

from __future__ import annotations

import sys
from _collections_abc import Collection, Iterator, Mapping, Set
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType

from .identities import address_of
from .wire import ascii_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

DEEPEST = 64
ITEMS_IN_A_REPLY = 20_000
ITEMS_IN_A_PARCEL = 2_000_000
CHARACTERS_IN_AN_ITEM = 25
CHARACTERS_IN_A_PIECE = 400_000
WHOLE = 1 << 63
_NAMED = (type, ModuleType)
KINDS: tuple[tuple[Any, str], ...] = ((list, "list"), (tuple, "tuple"), (Mapping, "map"), (Set, "set"))


class TooLarge(Exception):
    pass


class Keywords(dict[str, object]):
    """The last of a call's arguments, if it has any by name."""


class Values:
    def __init__(self, call_back: Any = None) -> None:
        self._call_back = call_back
        self._objects: list[object] = []
        self._handles: dict[int, int] = {}
        self.opaque_types: dict[int, type] = {}
        """By address, the types whose objects were found to cross as a handle and no more. Most are a student's."""

    def encode(self, value: Any) -> object:
        """A large value is fetched later, in steps whose time is not the student's."""
        if value is None or type(value) is bool or (type(value) is int and -WHOLE <= value < WHOLE):
            return value
        try:
            return Encoder(self, ITEMS_IN_A_REPLY).encode(value)
        except TooLarge:
            return {**self.reference(value), "parcel": self.reference(Parcel(self, value))}

    def reference(self, value: Any) -> dict[str, object]:
        handle = self._handles.setdefault(address_of(value), len(self._objects))
        if handle == len(self._objects):
            self._objects.append(value)
        name = value.__name__ if isinstance(value, _NAMED) else type(value).__name__
        return {"ref": handle, "type": name}

    def decode(self, value: Any) -> Any:
        if type(value) is list:
            for place, item in enumerate(value):  # It is the request's own list.
                if type(item) is dict or (type(item) is list and item):
                    value[place] = self.decode(item)
            return value
        if type(value) is not dict:
            return value
        if "ref" in value:
            return self._objects[value["ref"]]
        tag, content = next(iter(value.items()))
        if tag == "function":
            return lambda *given, **named: self._call_back(content, "", [*given, *named.values()], True)
        if "fields" in value:
            return __import__("collections").namedtuple(value["type"], value["fields"])(*self.decode(content))
        return MAKERS[tag](self.decode(content))


MAKERS: dict[str, Callable[[Any], object]] = {
    "int": lambda digits: int(digits, 16),
    "decimal": lambda text: __import__("decimal").Decimal(text),
    "fraction": lambda parts: __import__("fractions").Fraction(*parts),
    "complex": lambda parts: complex(*parts),
    "bytes": bytes.fromhex,
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "deque": lambda items: __import__("collections").deque(items),
    "iterator": lambda items: (item for item in items),
    "pairs": dict,
    "keywords": Keywords,
}


class Parcel:
    """A large value's JSON, in pieces. It has none if it is too large even for that."""

    def __init__(self, values: Values, value: object) -> None:
        self._values, self._value = values, value
        self._pieces: list[str] | None = None

    def next_piece(self) -> str:
        if self._pieces is None:
            try:
                text = ascii_json(Encoder(self._values, ITEMS_IN_A_PARCEL).encode(self._value))
            except (TooLarge, MemoryError):
                text = ""
            self._pieces = [text[at : at + CHARACTERS_IN_A_PIECE] for at in range(0, len(text), CHARACTERS_IN_A_PIECE)]
        return self._pieces.pop(0) if self._pieces else ""


class Encoder:
    def __init__(self, values: Values, room: int) -> None:
        self._values, self._room = values, room
        self._around: set[int] = set()

    def encode(self, value: Any) -> object:
        kind = type(value)
        if value is None or kind is bool:
            return value
        if kind is int:
            if -WHOLE <= value < WHOLE:
                return value
            self._use(value.bit_length() // 4 // CHARACTERS_IN_AN_ITEM)
            return {"int": f"{value:x}"}
        if kind is float:
            return value if value - value == 0 else {"float": str(value)}  # JSON has no NaN and no infinity.
        if kind is str:
            self._use(len(value) // CHARACTERS_IN_AN_ITEM)
            return value if value.isascii() or _is_whole_text(value) else {"utf16": _utf16(value)}
        if address_of(kind) in self._values.opaque_types:
            self._use(1)
            return self._values.reference(value)
        if kind is bytes:
            self._use(len(value) // CHARACTERS_IN_AN_ITEM)
            return {"bytes": value.hex()}
        if kind is complex:
            return {"complex": self._all((value.real, value.imag))}
        if kind.__module__ == "decimal" and kind.__name__ == "Decimal":
            return {"decimal": str(value)}
        if kind.__module__ == "fractions":
            return {"fraction": self._all((value.numerator, value.denominator))}
        if "numpy" in sys.modules:
            from .tables import as_scalar, as_table

            if (plain := as_scalar(value)) is not value and type(plain) is not kind:
                return self.encode(plain)
            if table := as_table(value):
                self._use(value.size)
                return {**self._values.reference(value), "table": table}
        return self._object(value)

    def _object(self, value: Any) -> object:
        encoded = self._values.reference(value)
        self._use(1)
        is_named = isinstance(value, tuple) and isinstance(getattr(type(value), "_fields", None), tuple)
        if "enum" in sys.modules and isinstance(value, sys.modules["enum"].Enum):
            encoded["enum"] = value.name
        elif address_of(value) in self._around or len(self._around) >= DEEPEST:
            pass
        elif is_named or _is_standard_collection(value):
            self._around.add(address_of(value))
            encoded["kind"] = _kind(value) or type(value).__name__
            self._use(len(value[: self._room + 1]) if type(value) is range else len(value))
            encoded["items"] = self._all(tuple.__iter__(value) if is_named else value)
            if isinstance(value, Mapping):
                encoded["values"] = self._all(value.values())
            if is_named:
                encoded["fields"] = list(map(str, value._fields))
            self._around.remove(address_of(value))
        elif like := _comparable_as(value):
            encoded["like"] = like
        elif not isinstance(value, _NAMED) and "numpy" not in sys.modules:
            self._values.opaque_types[address_of(type(value))] = type(value)
        return encoded

    def _all(self, items: Any) -> list[object]:
        return [self.encode(item) for item in items]

    def _use(self, items: int) -> None:
        self._room -= items
        if self._room < 0:
            raise TooLarge


def _is_whole_text(text: str) -> bool:
    try:
        text.encode()
    except UnicodeEncodeError:
        return False
    return True


def _utf16(text: str) -> str:
    return text.encode("utf-16-be", "surrogatepass").hex()


def _is_standard_collection(value: object) -> bool:
    """A student's class stays an object even if it extends a collection."""
    return _is_standard(value) and isinstance(value, Collection) and not isinstance(value, type)


def _is_standard(value: object) -> bool:
    return str(type(value).__module__).partition(".")[0] in sys.stdlib_module_names


def _kind(value: object) -> str | None:
    return next((name for kind, name in KINDS if isinstance(value, kind)), None)


def _comparable_as(value: object) -> str | None:
    """What an object that crosses by handle can be compared as."""
    if isinstance(value, _NAMED):
        return None
    if isinstance(value, Iterator):
        return "iterator" if _is_standard(value) else "own iterator"
    if isinstance(value, FunctionType | BuiltinFunctionType | MethodType) or type(value).__module__ == "functools":
        return "function"
    if hasattr(type(value), "__dataclass_fields__"):
        return "record"
    return "value" if isinstance(value, list | tuple | dict | set | frozenset | str | int | float) else None


def plain_copy(value: Any) -> object:
    """Of a record, or of an object whose class extends a standard one."""
    if hasattr(type(value), "__dataclass_fields__"):
        return {field.name: getattr(value, field.name) for field in sys.modules["dataclasses"].fields(value)}
    return next(kind for kind in (list, tuple, dict, set, frozenset, str, int, float) if isinstance(value, kind))(value)
