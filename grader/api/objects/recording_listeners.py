"""Listeners of our own for a student's program, which write down what they are told."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from types import SimpleNamespace
from typing import Any, NamedTuple

from grader.running.failures import Failure

PLACES = ("first", "second", "third", "fourth", "fifth")
MOST_CALLS_NAMED = 8


class ListenerCall(NamedTuple):
    listener: str
    method: str
    arguments: tuple[Any, ...]
    at_ms: int


class RecordingListeners(dict[str, Any]):
    """The objects to hand to the program, by their names: "first", "second" and so on."""

    _filled_by_program = True

    def __init__(
        self, spell: Callable[[str], str], clock: Callable[[], int], then: Callable[[ListenerCall], object]
    ) -> None:
        super().__init__()
        self.heard: list[ListenerCall] = []
        """Every call of any of them, in order."""
        self._spell, self._clock, self._then = spell, clock, then

    def listener(self, name: str, methods: Iterable[str]) -> object:
        return SimpleNamespace(**{method: partial(self._record, name, method) for method in methods})

    def _record(self, name: str, method: str, *arguments: object) -> None:
        self.heard.append(ListenerCall(name, method, arguments, self._clock()))
        if name == PLACES[0]:
            self._then(self.heard[-1])

    def expect_in_turn(self, what: str) -> None:
        """Fail unless each event went to them all, in their order. It need not get round before the next sets out."""
        order = list(self)
        if not self.heard:
            raise Failure(f"{what}, but none of them was called.")
        for method in dict.fromkeys(call.method for call in self.heard):
            called = [call.listener for call in self.heard if call.method == method]
            if not _in_turn(called, order):
                raise Failure(
                    f"{what}. In this order, each {self._spell(method)} should go to: {', '.join(order)}. "
                    f"But the calls went to: {', '.join(called[:MOST_CALLS_NAMED])}"
                    f"{' and so on' * (len(called) > MOST_CALLS_NAMED)}."
                )


def _in_turn(called: list[str], order: list[str]) -> bool:
    counts: Counter[str] = Counter()
    for name in called:
        counts[name] += 1
        if name not in order or any(counts[earlier] < counts[name] for earlier in order[: order.index(name)]):
            return False
    return len({counts[name] for name in order}) == 1
