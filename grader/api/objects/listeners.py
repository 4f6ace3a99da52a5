"""The check's own objects and functions, which the program may call."""

from collections.abc import Sequence
from typing import Any

from grader.compare.collections import Items
from grader.compare.value_display import show
from grader.errors import GraderFault
from grader.languages.capabilities import ObjectCalls
from grader.running.failures import Failure
from grader.running.object_calls import ProtocolError


class Listeners:
    def __init__(self, language: ObjectCalls) -> None:
        self._language = language
        self._listeners: list[Any] = []
        self._handlers: dict[tuple[int, str], list[str]] = {}

    def add(self, listener: object) -> int:
        self._listeners.append(listener)
        return len(self._listeners) - 1

    def answer(self, number: int, method: str, arguments: Sequence[object]) -> object:
        """With no method named, the listener is a function that was passed as an argument."""
        if not 0 <= number < len(self._listeners):
            raise ProtocolError
        listener = self._listeners[number]
        if not method:
            return self._apply(listener, arguments)
        if (key := (number, method)) not in self._handlers:
            spelt = self._language.member_name
            self._handlers[key] = [member for member in dir(listener) if member[0] != "_" and spelt(member) == method]
        if own := self._handlers[key]:
            return getattr(listener, own[0])(*arguments)
        return listener(*arguments) if callable(listener) else None

    def _apply(self, function: Any, arguments: Sequence[object]) -> object:
        try:
            return function(*map(_as_python_value, arguments))
        except (AssertionError, GraderFault, ProtocolError, NameError):
            raise
        except Exception as error:
            given = " and ".join(show(one, self._language) for one in arguments) or "no arguments"
            raise Failure(
                f"Your code called the function that we gave it, {show(function, self._language)}, with {given}. "
                f"It cannot work with that ({type(error).__name__}).",
                cause="A function that was passed in is called with arguments that it cannot work with.",
            ) from None


def _as_python_value(value: object) -> object:
    """So that a check's `lambda pair: pair + (1,)` works."""
    return tuple(map(_as_python_value, value)) if isinstance(value, Items) and value.kind == "tuple" else value
