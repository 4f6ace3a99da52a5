"""The handlers of the grader's requests about the student's classes and objects. Each `do_` method is one verb."""

from __future__ import annotations

import builtins
from types import FunctionType, MethodType

from .clock import Clock
from .modules import Modules
from .values import Keywords, Parcel, plain_copy

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class Missing(BaseException):
    """The exception for a name that no member fits. The candidates let the grader name the nearest."""

    def __init__(self, subject: object) -> None:
        self.candidates = [
            name
            for name in dir(subject)
            if not name.startswith("__") and not _is_abstract(getattr(type(subject), name, 0))
        ]


class Requests:
    def __init__(self, modules: Modules, clock: Clock, call_back: Callable[..., object]) -> None:
        self._modules = modules
        self._clock = clock
        self._call_back = call_back
        self._instances: list[object] = []
        self._prepared: tuple[Any, ...] = ()
        self._given: list[Any] = []

    def do_main(self, name: str, arguments: list[str]) -> None:
        self._modules.run_main(name, arguments)

    def do_class(self, name: str) -> Any:
        return self._modules.find(name)

    def do_new(self, name: str, arguments: list[Any]) -> object:
        kind = self.do_class(name)
        if not callable(kind):
            raise Missing(kind)
        # One missing method must fail only the checks that call it, also in a class that the program makes itself.
        classes: list[Any] = [kind, *self._modules.new_classes()]
        for own in classes:
            if getattr(own, "__abstractmethods__", None) and not any(map(_is_abstract, vars(own).values())):
                own.__abstractmethods__ = frozenset()
        return self.do_apply(kind, arguments)

    def do_call(self, subject: object, name: str, arguments: list[Any]) -> object:
        method = getattr(subject, name if hasattr(type(subject), name) else _attribute_name(subject, name))
        if not callable(method) or _is_abstract(method):
            raise Missing(subject)
        return self.do_apply(method, arguments)

    def do_apply(self, function: Any, arguments: list[Any]) -> object:
        if not callable(function):
            raise Missing(function)
        try:
            if arguments and type(arguments[-1]) is Keywords:
                return function(*arguments[:-1], **arguments[-1])
            return function(*arguments)
        finally:
            self._given = arguments

    def do_prepare(self, verb: str, *request: Any) -> None:
        """Take in a call's arguments, which is our work. `proceed` then makes the call."""
        self._prepared, self._given = (verb, request), request[-1]

    def do_proceed(self, _: None) -> object:
        (verb, request), self._prepared = self._prepared, ()
        return getattr(self, f"do_{verb}")(*request)

    def do_argument(self, index: int) -> object:
        *first, last = self._given
        return [*first, *(last.values() if type(last) is Keywords else [last])][index]

    def do_piece(self, parcel: Parcel) -> str:
        return parcel.next_piece()

    def do_copy(self, subject: object) -> object:
        return plain_copy(subject)

    def do_iterator(self, subject: Any) -> object:
        return iter(subject)

    def do_next(self, iterator: Any, most: int) -> list[object]:
        """Take items with `next` alone, as `for` does: a student's `__iter__` may start again, or not be there."""
        items: list[object] = []
        while len(items) < most and (item := next(iterator, items)) is not items:
            items.append(item)
        return items

    def do_map(self, subjects: list[object], name: str, arguments: list[Any]) -> list[object]:
        return [self.do_call(subject, name, arguments) for subject in subjects]

    def do_batch(self, calls: list[list[Any]]) -> list[object]:
        return [self.do_call(*call) for call in calls]

    def do_get(self, subject: object, name: str) -> object:
        return getattr(subject, _attribute_name(subject, name))

    def do_set(self, subject: object, name: str, value: object) -> None:
        name = _attribute_name(subject, name)
        view = getattr(type(subject), name, None)
        if isinstance(view, property) and view.fset is None:
            name = _attribute_name(subject, f"_{name}")
        setattr(subject, name, value)

    def do_text(self, subject: object) -> str:
        """Return an object's text, without the address in that of `object`, which would mean nothing in feedback."""
        kind: Any = type(subject)
        inherited = kind.__str__ is object.__str__ and kind.__repr__ is object.__repr__
        return f"<{kind.__name__} object>" if inherited else str(subject)

    def do_hash(self, subject: object) -> int:
        return hash(subject)

    def do_equal(self, left: object, right: object) -> bool:
        return bool(left == right)

    def do_less(self, left: Any, right: Any) -> bool:
        return bool(left < right)

    def do_isa(self, subject: object, name: str) -> bool:
        return isinstance(subject, self.do_class(name))

    def do_linger(self, _: None) -> bool:
        return self._clock.linger()

    def do_implement(self, name: str, listener: int, one_way: list[str], unheard: list[str]) -> object:
        interface = self.do_class(name)

        def forward(method: str) -> Any:
            if method in unheard:
                return lambda *_, **__: None
            code = getattr(interface, method).__code__
            order = code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]
            return lambda _, *given, **named: self._call_back(
                listener, method, [*given, *(named[key] for key in order if key in named)], method not in one_way
            )

        methods = [m for m in dir(interface) if m[0] != "_" and isinstance(getattr(interface, m), FunctionType)]
        members = {method: forward(method) for method in methods}
        members["__hash__"] = lambda _: listener  # An address would order a set of listeners differently each time.
        return type(interface)(interface.__name__, (interface,), members)()

    def do_watch(self, name: str) -> None:
        build_class = builtins.__build_class__

        def build_watched(body: Any, title: str, *parents: Any, **options: Any) -> Any:
            kind = build_class(body, title, *parents, **options)
            if title == _simple_name(name) and kind.__new__ is object.__new__:
                kind.__new__ = lambda made, *_, **__: self._record(object.__new__(made))
            return kind

        vars(builtins)["__build_class__"] = build_watched

    def _record(self, instance: object) -> object:
        self._instances.append(instance)
        return instance

    def do_instances(self, name: str) -> list[object]:
        return [
            one for one in self._instances if any(kind.__name__ == _simple_name(name) for kind in type(one).__mro__)
        ]


def _simple_name(name: str) -> str:
    return name.replace(":", ".").rpartition(".")[2]


def _is_abstract(member: object) -> bool:
    member = member.__func__ if type(member) is MethodType else member  # A method is slow to say what it lacks.
    return bool(getattr(member, "__isabstractmethod__", False))


def _attribute_name(subject: object, name: str) -> str:
    """Return the name that a member has here, which may be private. Checks on the source judge visibility."""
    owner = subject if isinstance(subject, type) else type(subject)
    for spelling in (name, f"_{name}", f"_{owner.__name__}__{name.lstrip('_')}"):
        if hasattr(owner, spelling) or hasattr(subject, spelling):
            return spelling
    raise Missing(subject)
