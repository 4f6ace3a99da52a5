"""Answers every unseeded source of chance from the run's stream of fractions."""

from __future__ import annotations

import os
import random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

EDGE = 2.0**-20
MASK = 2**64 - 1
STEERED_BITS = 24


class Chance:
    """The grader's first fraction, then SplitMix64 from the case's seed."""

    def __init__(self) -> None:
        self.state = 0
        self.first: float | None = None

    def _word(self) -> int:
        z = self.state = (self.state + 0x9E3779B97F4A7C15) & MASK
        z = ((z ^ (z >> 30)) * 0xBF58476D1CE4E5B9) & MASK
        z = ((z ^ (z >> 27)) * 0x94D049BB133111EB) & MASK
        return z ^ (z >> 31)

    def fraction(self) -> float:
        fraction = (self._word() >> 11) * 2.0**-53 if self.first is None else self.first
        self.first = None
        return min(max(fraction, EDGE), 1 - EDGE)

    def below(self, span: int) -> int:
        if span <= 2**STEERED_BITS:
            return int(self.fraction() * span)
        width = span.bit_length() + 32
        return self.bits(width) * span >> width

    def bits(self, count: int) -> int:
        """A fraction sets the high bits. The rest come from the seed, since a remainder looks at those."""
        if count < 0:
            raise ValueError("number of bits must be non-negative")
        high = min(count, STEERED_BITS)
        value = self.below(1 << high)
        for left in range(count - high, 0, -64):
            value = value << min(left, 64) | self._word() >> max(64 - left, 0)
        return value


def steer(chance: Chance) -> None:
    ordinary: Any = random.Random

    class Random(ordinary):  # type: ignore[misc]
        """Steered until the student seeds it."""

        steered = True

        def seed(self, a: Any = None, version: int = 2) -> None:
            self.steered, self.gauss_next = a is None, None
            if a is not None:
                super().seed(a, version)

        def random(self) -> float:
            return chance.fraction() if self.steered else float(super().random())

        def getrandbits(self, k: int) -> int:
            return chance.bits(k) if self.steered else int(super().getrandbits(k))

        def _randbelow(self, n: int) -> int:
            return chance.below(n) if self.steered else int(super()._randbelow(n))

    class SystemRandom(Random):
        def seed(self, a: Any = None, version: int = 2) -> None:
            super().seed(None)

    shared = Random()
    functions = {name: getattr(shared, name) for name in random.__all__ if hasattr(shared, name)}
    vars(random).update(functions, Random=Random, SystemRandom=SystemRandom, _inst=shared)
    vars(os)["urandom"] = lambda size: chance.bits(8 * size).to_bytes(size, "big")
