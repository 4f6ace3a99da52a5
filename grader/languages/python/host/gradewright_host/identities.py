"""Numbers that take the place of memory addresses in `id`, `hash` and `repr`.

Addresses differ from run to run, and so would the order of a set of objects. An object gets its number when it is first
asked for one, so the numbers depend on the run alone. What existed before the host began, such as `int`, keeps its
address.
"""

from __future__ import annotations

import builtins
import gc
import os
import sys
from _functools import _lru_cache_wrapper, partial  # type: ignore[import-not-found, attr-defined, unused-ignore]
from _weakref import ref
from abc import ABCMeta
from binascii import crc32
from types import FunctionType, GeneratorType, MethodType, NoneType

from .patching import WorkingFolder, is_program_code, set_on_builtin_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

address_of = id
"""The real `id`, which `install` replaces."""
MOST_NUMBERED = 1 << 15
"""The most objects that have a number at one time, at 400 bytes each. After that, new ones keep their address."""
FIRST_NUMBER = 1 << 45
"""The lowest number. No system puts objects between here and twice as far, so none is another's address."""
HASH_OF_NONE = 0xFCA86420
"""The hash that None has from Python 3.12. Before that it was an address."""
_SLOT_NUMBERS = {"__hash__": 59, "__repr__": 66}
"""Py_tp_hash and Py_tp_repr of the stable C API."""
_NEEDS_ADDRESSES = (b"ctypes", b"__deepcopy__")
"""Words that show that a program hands the result of `id` to code that takes it for an address."""


class Identities:
    def __init__(self) -> None:
        self._objects: dict[int, tuple[int, object]] = {}
        """By address: the number, and the reference that removes the entry or keeps the address taken."""
        self._unwatched: dict[tuple[int, int], int] = {}
        """By address and type, for objects whose end we cannot see. One that reuses the address gets the number too."""
        self._full = False
        self._program_needs_addresses: bool | None = None
        self.start(0)

    def start(self, seed: int) -> None:
        """Begin a new series of numbers. Objects that have a number keep it."""
        self._seed = seed & 0xFFFFFFFF
        self._next: dict[str, int] = {}
        self._holds_objects = False

    def renew(self) -> bool:
        """Forget a run whose objects are gone. False if it has left something that would affect the next."""
        self._unwatched.clear()
        return not (self._full or self._holds_objects)

    def number(self, subject: object) -> int:
        entry = self._objects.get(address_of(subject))
        return entry[0] if entry else self._assign(subject)

    def _assign(self, subject: object) -> int:
        address, kind = address_of(subject), type(subject)
        if known := self._unwatched and self._unwatched.get((address, address_of(kind))):
            return known
        self._full = self._full or len(self._objects) + len(self._unwatched) >= MOST_NUMBERED
        if self._full:
            return address
        # Each module has a series of its own, so that a library's objects do not move those of the program.
        module = str(getattr(subject if issubclass(kind, (type, FunctionType)) else kind, "__module__", ""))
        number = self._next.get(module) or FIRST_NUMBER + (crc32(ascii(module).encode(), self._seed) >> 11 << 24)
        self._next[module] = number + 16
        # A weak reference is cleared before `__del__` runs, and the hash must last through that.
        if hasattr(kind, "__del__") or (not kind.__weakrefoffset__ and kind.__hash__ is not object.__hash__):
            return self._unwatched.setdefault((address, address_of(kind)), number)
        self._holds_objects |= not kind.__weakrefoffset__
        reference = ref(subject, partial(self._objects.pop, address)) if kind.__weakrefoffset__ else subject
        return self._objects.setdefault(address, (number, reference))[0]

    def install(self) -> None:
        """Patch the built-in types. This comes first, since an object that is in a set must not get another hash."""
        try:
            override = _special_method_setter()
        except ImportError:
            return  # This Python was built without ctypes.
        number, entry_at, assign = self.number, self._objects.get, self._assign
        older = [*_subclasses(object), *(one for one in gc.get_objects() if type(one) is FunctionType)]
        self._objects.update({address_of(one): (address_of(one), None) for one in older})

        def identity_hash(subject: object) -> int:
            entry = entry_at(address_of(subject))
            return (entry[0] if entry else assign(subject)) >> 4

        kind: type
        for kind in (object, type, ABCMeta, FunctionType):
            override(kind, "__hash__", identity_hash if kind is object else None)
        override(MethodType, "__hash__", lambda method: identity_hash(method.__self__) ^ hash(method.__func__) >> 20)
        if sys.version_info < (3, 12):
            override(NoneType, "__hash__", lambda _: HASH_OF_NONE)
            vars(sys.modules["ctypes"])["_reset_cache"]()  # It has None for a key.
        for kind in (object, FunctionType, GeneratorType):
            override(kind, "__repr__", _with_number(kind.__repr__, number))
        for kind in (map, filter, zip, enumerate, reversed):
            override(kind, "__repr__", None)
        vars(builtins)["id"] = self._id_function()

    def _id_function(self) -> Callable[[object], int]:
        def id(subject: object, /) -> int:
            """Return the identity of an object."""
            caller = sys._getframe(1).f_code
            # A library that does not name `id` was given it, as in `Counter(map(id, cards))`.
            if "id" in caller.co_names and not is_program_code(caller):
                return address_of(subject)
            if self._program_needs_addresses is None:
                self._program_needs_addresses = any(word in text for text in _sources() for word in _NEEDS_ADDRESSES)
            return address_of(subject) if self._program_needs_addresses else self.number(subject)

        id.__qualname__ = "id"
        return id


IDENTITIES = Identities()
"""The one table of this interpreter. The command that starts a host installs it, before it imports the rest."""


def give_real_id(copy: Any) -> None:
    """Give `copy` the real `id`, which is quicker. `deepcopy` calls it for every item."""
    copy.id = address_of


def _with_number(real_repr: Callable[[Any], str], number: Callable[[object], int]) -> Callable[[object], str]:
    return lambda subject: f"{real_repr(subject).rpartition(' at 0x')[0]} at {number(subject):#x}>"


def _subclasses(kind: type) -> Iterator[type]:
    yield kind
    subclasses: list[type] = type.__subclasses__(kind)
    for subclass in subclasses:
        yield from _subclasses(subclass)


def _sources() -> Iterator[bytes]:
    for folder, _, names in os.walk(WorkingFolder.path):
        for name in names:
            if name.endswith(".py"):
                with open(os.path.join(folder, name), "rb") as file:
                    yield file.read()


def _special_method_setter() -> Callable[[type, str, Callable[[Any], object] | None], None]:
    """A function that gives a built-in type a special method, or with None makes it use that of `object`.

    Python calls such a method through a slot of the type's C structure. A class written in Python has a function there
    that looks the method up by name, and we copy that one.
    """
    import ctypes

    written_in_python = type("Probe", (), dict.fromkeys(_SLOT_NUMBERS, lambda _: 0))
    get_slot = ctypes.PYFUNCTYPE(ctypes.c_size_t, ctypes.py_object, ctypes.c_int)(("PyType_GetSlot", ctypes.pythonapi))
    by_name = {name: get_slot(written_in_python, slot) for name, slot in _SLOT_NUMBERS.items()}
    words_at = (ctypes.c_size_t * 32).from_address

    def override(kind: type, name: str, function: Callable[[Any], object] | None) -> None:
        if function:
            # A cache of no size binds as a method does. Unlike a function, `inspect` never takes it for the student's.
            method = _lru_cache_wrapper(function, 0, False, tuple)
            vars(method).update(__name__=name, __qualname__=f"{kind.__name__}.{name}", __objclass__=kind)
            method.__doc__ = vars(object)[name].__doc__
            set_on_builtin_type(kind, name, method)
        place = list(words_at(address_of(written_in_python))).index(by_name[name])
        words_at(address_of(kind))[place] = by_name[name]

    return override
