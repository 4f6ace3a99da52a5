"""The student's objects, as a check holds them."""

from collections.abc import Callable, Iterator
from typing import Any, Protocol


class Reach(Protocol):
    def call(self, subject: "Remote", name: str, arguments: tuple[object, ...]) -> Any: ...

    def field(self, subject: "Remote", name: str, *value: object) -> Any: ...

    def ask(self, verb: str, subject: "Remote", *others: object) -> Any: ...


class Remote:
    """An object or a class in the student's program.

    `card.get_suit()` calls a method, and `person["age"]` reads or sets a field. `str`, `==`, `hash`, `<` and
    iteration are the student's own; `is` says whether two are the very same object. Every public name is left free
    for the student's members.
    """

    __slots__ = ("_handle", "_label", "_reach", "_type")

    def __init__(self, reach: Reach, handle: int, type_name: str, label: str) -> None:
        self._reach = reach
        self._handle = handle
        self._type = type_name
        self._label = label

    def __getattr__(self, name: str) -> Callable[..., Any]:
        if name.startswith("_"):
            raise AttributeError(name)
        return lambda *arguments: self._reach.call(self, name, arguments)

    def __getitem__(self, name: str) -> Any:
        return self._reach.field(self, name)

    def __setitem__(self, name: str, value: object) -> None:
        self._reach.field(self, name, value)

    def __str__(self) -> str:
        return str(self._reach.ask("text", self))

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return self._label

    def __eq__(self, other: object) -> bool:
        return bool(self._reach.ask("equal", self, other))

    def __lt__(self, other: object) -> bool:
        return bool(self._reach.ask("less", self, other))

    def __hash__(self) -> int:
        return hash(self._reach.ask("hash", self))

    def __iter__(self) -> Iterator[Any]:
        yield from self._reach.ask("items", self)


class Constant(str):
    """A member of an enum: its name, with the member itself as `remote`."""

    remote: Remote


class Items(list[Any]):
    """An array, list, set or queue as it was when it was handed over. `remote` is the live one."""

    remote: Remote


class Entries(dict[Any, Any]):
    """A map or dictionary as it was when it was handed over. `remote` is the live one."""

    remote: Remote
