"""The choices that a check makes, recorded so that a failure can be shrunk and replayed.

Each choice is keyed by where it stands in the check's loops, not by how many came before it. Skipping one round of a
loop therefore leaves every other round as it was.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from grader.running.chance import Chance, derive

T = TypeVar("T")
Position = tuple[int, ...]
"""For each enclosing loop its place and its round; then, for a loop or a pick, its own place."""


@dataclass(frozen=True)
class Plan:
    """Departures from the check's own course."""

    rounds: Mapping[Position, tuple[int, ...]] = field(default_factory=dict)
    """For a loop, the only rounds to play."""
    picks: Mapping[Position, int] = field(default_factory=dict)


def holds_nothing(case: object) -> bool:
    """Whether a case, or one value of a tuple of them, is an empty text or collection. Failing those, a lone 0 is."""
    values = case if isinstance(case, tuple) else (case,)
    sizes = [len(value) for value in values if isinstance(value, str | list | dict | set | tuple)]
    return 0 in sizes if sizes else bool(values) and all(type(value) in (int, float) and not value for value in values)


class Cases:
    def __init__(self, seed: int, check: str, plan: Plan, *, counted: bool = False) -> None:
        self.position: Position = ()
        """The round that the check was last in. It outlives a loop that an exception leaves."""
        self.picked: dict[Position, int] = {}
        self.check = check
        self.outer_loops: dict[Position, int] = {}
        """For each outermost loop that was begun, its number of rounds. Kept only if `counted`."""
        self.empty_rounds: dict[Position, Callable[[], list[bool]]] = {}
        """For each loop over a list, a function that tells of each round whether its case is an empty one."""
        self._counted = counted
        self._origin = (seed, check)
        self._plan = plan
        self._scopes: list[Position] = [()]
        self._places: dict[Position, int] = {}

    def _next_key(self) -> Position:
        scope = self.position = self._scopes[-1]
        place = self._places[scope] = self._places.get(scope, -1) + 1
        return (*scope, place)

    def each(self, items: Iterable[T], is_empty: Callable[[T], bool] = holds_nothing) -> Iterator[T]:
        key = self._next_key()
        kept, depth = self._plan.rounds.get(key), len(self._scopes)
        if self._counted and depth == 1:
            items = list(items)
            self.outer_loops[key] = len(items)
        if isinstance(items, list | tuple):
            self.empty_rounds[key] = lambda: list(map(is_empty, items))
        try:
            for index, item in enumerate(items):
                if kept is None or index in kept:
                    self.position = (*key, index)
                    self._scopes[depth:] = [self.position]
                    yield item
                elif index > max(kept, default=-1):
                    break
            self.position = key[:-1]
        finally:
            del self._scopes[depth:]

    def pick(self, options: Sequence[T]) -> T:
        key = self._next_key()
        index = self.picked[key] = self._plan.picks.get(key, derive(*self._origin, key)) % len(options)
        return options[index]

    def chance(self) -> Chance:
        return Chance(derive(*self._origin, self._next_key()))
