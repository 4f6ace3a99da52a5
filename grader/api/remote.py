"""The student's objects, as a check holds them."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Protocol

from msgspec import Struct

from grader.errors import GraderFault


class RemoteChannel(Protocol):
    def call(self, subject: "Remote", name: str, arguments: tuple[object, ...], keywords: Mapping[str, object]) -> Any:
        """With no name, the subject itself is called."""

    def field(self, subject: "Remote", name: str | int, *value: object) -> Any: ...

    def ask(self, verb: str, subject: "Remote", *others: object) -> Any: ...

    def iterate(self, subject: "Remote", *, begun: bool = False) -> Iterator[Any]: ...

    def fetch(self, *request: object) -> Any:
        """A request that only carries values. The transcript and the student's limits know nothing of it."""


def _operator(name: str) -> Callable[..., Any]:
    return lambda self, *others: self._channel.call(self, name, others, {})


class Remote:
    """An object or a class in the student's program.

    `card.get_suit()` calls a method, and `person["age"]` reads or sets a field. `str`, `==`, `hash`, `<`, arithmetic,
    calling and iteration are the student's own; `is` says whether two are the very same object. Every public name is
    left free for the student's members.
    """

    __slots__ = ("_acts_as", "_channel", "_handle", "_label", "_origin", "_type")

    def __init__(self, channel: RemoteChannel, handle: int, type_name: str, label: str, acts_as: str = "") -> None:
        self._channel = channel
        self._handle = handle
        self._type = type_name
        self._label = label
        self._acts_as = acts_as
        """What the host says it can be used as: a "function", an "iterator", a "record" and so on."""
        self._origin: Callable[[], str] | None = None
        """The call that returned it, by which a function or an iterator is known."""

    def __getattr__(self, name: str) -> Callable[..., Any]:
        # Were these two defined here, Python would call them unasked: for `list(deck)`, and for `card in deck`.
        if name.startswith("_") and name not in ("__len__", "__contains__"):
            raise AttributeError(name)
        return lambda *arguments, **keywords: self._channel.call(self, name, arguments, keywords)

    def __call__(self, /, *arguments: object, **keywords: object) -> Any:
        return self._channel.call(self, "", arguments, keywords)

    def __getitem__(self, name: str | int) -> Any:
        return self._channel.field(self, name)

    def __setitem__(self, name: str | int, value: object) -> None:
        self._channel.field(self, name, value)

    def __str__(self) -> str:
        """A function's or a generator's own text holds an address."""
        return self._label if self._origin else str(self._channel.ask("text", self))

    def __format__(self, spec: str) -> str:
        return format(str(self), spec)

    def __repr__(self) -> str:
        return self._label

    def _shown(self, show: Callable[[object], str]) -> str:
        return self._label

    def __eq__(self, other: object) -> bool:
        return bool(self._channel.ask("equal", self, other))

    def __lt__(self, other: object) -> bool:
        return bool(self._channel.ask("less", self, other))

    def __hash__(self) -> int:
        return hash(self._channel.ask("hash", self))

    __add__, __sub__, __mul__ = map(_operator, ("__add__", "__sub__", "__mul__"))
    __truediv__, __neg__, __abs__ = map(_operator, ("__truediv__", "__neg__", "__abs__"))

    def __iter__(self) -> Iterator[Any]:
        """An iterator may never end, so it gives only as much as the check takes."""
        return self._channel.iterate(self)

    def __next__(self) -> Any:
        return next(self._channel.iterate(self, begun=self._acts_as.endswith("iterator")))


class NamedTuple(Remote):
    """An object of the student's class that is a tuple as well."""

    __slots__ = ("_fields", "_items")
    _fields: list[str]
    _items: list[Any]

    def __getitem__(self, name: str | int) -> Any:
        return super().__getitem__(name) if isinstance(name, str) else self._items[name]

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __repr__(self) -> str:
        return self._shown(repr)

    def _shown(self, show: Callable[[object], str]) -> str:
        fields = (f"{name}={show(item)}" for name, item in zip(self._fields, self._items, strict=False))
        return self._label or f"{self._type}({', '.join(fields)})"


class Untransferable(Remote):
    """A value that is too large to bring over. Its methods can be called, but nothing can be said of it."""

    __slots__ = ()

    def _refuse(self, *_: object) -> Any:
        raise GraderFault("The program gave a value of more than 2,000,000 items, which is too large for a check.")

    __eq__ = __lt__ = __hash__ = __iter__ = __len__ = _refuse

    def __str__(self) -> str:
        return self._label


class Unchanged(Struct, frozen=True):
    value: object

    def _shown(self, show: Callable[[object], str]) -> str:
        return show(self.value)

    def _stored(self, stored: Callable[[object], object]) -> object:
        return {"unchanged": stored(self.value)}


def unchanged(argument: object) -> Any:
    """Marks an argument that the call must leave as it is."""
    return Unchanged(argument)
