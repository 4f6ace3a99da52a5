"""The chance of one run, and the sweep that finds everything a program can draw."""

import hashlib
import math
from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass, field
from itertools import groupby
from typing import TypeVar

EDGE = 2.0**-20
"""Nearer to 0 or 1 than this, correct idioms break: `ceil(random() * 10)` gives 0, and a float rounds up to 1."""
ODDS_OF_INJUSTICE = 1e-9
RAREST = 1 / 100
"""How rare an outcome of a right program is taken to be, unless the check says. Two sixes are 1 in 36."""
_FEW_RUNS = 12
"""So few alike could come by luck from a source of chance that is not ours, such as /dev/urandom."""
_CLOCK_FROM = 1_767_225_600 * 10**9
_CLOCK_SPAN = 365 * 86_400 * 10**9

Outcome = TypeVar("Outcome", bound=Hashable)


def derive(*parts: object) -> int:
    """63 bits that depend on nothing but `parts`, on every machine and Python version."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=8).digest()) >> 1


@dataclass(frozen=True)
class Chance:
    """Decides every unseeded draw of one run, and the time at which its clock starts."""

    seed: int
    first: float | None = None
    """The fraction behind the first draw. Later draws come from the seed."""
    span: int = field(default=0, repr=False)
    """How many values a sweep expects. C's `rand() % 10` shows us no bound, so this stands for it."""

    @property
    def is_extreme(self) -> bool:
        return self.first in (EDGE, 1 - EDGE)

    @property
    def clock_nanos(self) -> int:
        return _CLOCK_FROM + derive("clock", self.seed) % _CLOCK_SPAN


def sweep(
    seed: int,
    observe: Callable[[Chance], Outcome],
    expected: Collection[Outcome],
    may_use_chance: Callable[[], bool] = lambda: True,
    rarest: float = RAREST,
) -> dict[Outcome, Chance]:
    """Each outcome that was seen, with the first chance that led to it.

    The first draw moves evenly over (0, 1) and close to both ends. Where the outcomes then come in unbroken blocks,
    the program maps that draw directly and nothing can hide. Otherwise it scrambles the draw, and the sweep goes on
    until the odds of having missed a value are below one in a billion: for a stray value that is as likely as the
    rest, and for an expected one that is as rare as `rarest`.
    """
    points = math.ceil(1.5 * len(expected))
    fractions = [EDGE, *((index + 0.5) / points for index in range(points)), 1 - EDGE]
    chances = [Chance(derive(seed, "sweep", index), first, len(expected)) for index, first in enumerate(fractions)]
    outcomes = [observe(chance) for chance in chances]
    seen: dict[Outcome, Chance] = {}
    for outcome, chance in zip(outcomes, chances, strict=True):
        seen.setdefault(outcome, chance)
    if len(list(groupby(outcomes))) == len(expected) and seen.keys() == set(expected):
        return seen
    if len(seen) == 1 and len(outcomes) > _FEW_RUNS and not may_use_chance():
        return seen
    strays, least = any(outcome not in expected for outcome in seen), draws_needed(len(expected))
    for index in range(max(least, draws_needed(len(expected), rarest))):
        if strays or (index >= least and seen.keys() >= set(expected)):
            break
        chance = Chance(derive(seed, "draw", index))
        outcome = observe(chance)
        seen.setdefault(outcome, chance)
        strays = outcome not in expected
    return seen


def draws_needed(values: int, rarest: float = 1) -> int:
    if values < 2:
        return 30
    return math.ceil(math.log(ODDS_OF_INJUSTICE / values) / math.log(1 - min(rarest, 1 / values)))
