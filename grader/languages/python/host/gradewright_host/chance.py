"""The run's stream of fractions, and the patches that answer every unseeded source of chance from it."""

from __future__ import annotations

import os
import sys
from _weakrefset import WeakSet

from .patching import is_program_code

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

EDGE = 2.0**-20
MASK = 2**64 - 1
STEERED_BITS = 24
PAST_EVERY_PID = 2**24
MADE_UP_NETWORK_ADDRESS = 0x0242AC110002
MOST_STEERED = 10_000
"""The most steered draws in one run. Later ones come from a generator that the stream seeds, which is far quicker."""


class Chance:
    """A stream of fractions: the grader's first one, then SplitMix64 from the case's seed."""

    def __init__(self) -> None:
        self.seed = self.state = 0
        self.first: float | None = None
        self.draws = 0
        self.numpy_is_seeded = False
        """Whether the program gave numpy a seed of its own."""
        self.unsteered: WeakSet[Any] = WeakSet()
        """The unseeded generators that have gone over to their own state, after too many draws."""

    def start(self, seed: int, first: float | None) -> None:
        self.seed = seed
        self.restart(seed, first)

    def restart(self, seed: int, first: float | None = None) -> None:
        """Begin a new stream. A generator that the program has seeded goes on as it is."""
        self.state, self.first, self.draws = seed, first, 0
        for generator in list(self.unsteered):
            generator.seed()
        # numpy seeded itself when it was imported, before there was a run.
        if "numpy.random" in sys.modules and not self.numpy_is_seeded:
            sys.modules["numpy.random"].mtrand._rand.seed(seed & 0xFFFFFFFF)

    def _word(self) -> int:
        self.draws += 1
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
        """Draw `count` bits. A fraction sets the high ones. The rest come from the seed, for a remainder's sake."""
        if count < 0:
            raise ValueError("number of bits must be non-negative")
        high = min(count, STEERED_BITS)
        value = self.below(1 << high)
        for left in range(count - high, 0, -64):
            value = value << min(left, 64) | self._word() >> max(64 - left, 0)
        return value


def steer_urandom(chance: Chance) -> None:
    def urandom(size: int) -> bytes:
        return b"".join([chance.bits(8 * min(left, 32)).to_bytes(min(left, 32)) for left in range(size, 0, -32)])

    vars(os)["urandom"] = urandom
    if hasattr(os, "getrandom"):
        vars(os)["getrandom"] = lambda size, flags=0: urandom(size)


def steer_uuid(uuid: Any) -> None:
    """Keep `uuid1` from its C library, so that it takes the time and its random part from the modules that we steer."""
    vars(uuid).update(_generate_time_safe=None, _UuidCreate=None, _node=MADE_UP_NETWORK_ADDRESS)


def notice_numpy_seeds(chance: Chance, numpy_random: Any) -> None:
    def noticed(real: Any) -> Any:
        def set_seed(*arguments: Any, **options: Any) -> Any:
            chance.numpy_is_seeded = True
            return real(*arguments, **options)

        return set_seed

    vars(numpy_random).update({name: noticed(getattr(numpy_random, name)) for name in ("seed", "set_state")})


def steer_process_id(chance: Chance) -> None:
    """Give the program a made-up process id, which it may take for a seed. It is past any real one."""
    getpid, kill = os.getpid, os.kill

    def made_up() -> int:
        return PAST_EVERY_PID + chance.seed % PAST_EVERY_PID

    vars(os).update(
        getpid=lambda: made_up() if is_program_code(sys._getframe(1).f_code) else getpid(),
        kill=lambda pid, signal: kill(getpid() if pid == made_up() else pid, signal),
    )


def steer(chance: Chance, random: Any, repeatable: Callable[[Any], Any] = lambda seed: seed) -> None:
    """Make the unseeded generators of `random` answer from the stream. A seeded one works as usual."""
    kind, system, shared = random.Random, random.SystemRandom, random._inst
    seed, getstate, setstate = kind.seed, kind.getstate, kind.setstate
    answers: dict[str, Any] = {"random": chance.fraction, "getrandbits": chance.bits, "_randbelow": chance.below}

    def steer_method(generator: Any, name: str) -> None:
        own, answer = vars(generator), answers[name]

        def draw(*arguments: int) -> Any:
            if chance.draws > MOST_STEERED and name in own:
                chance.unsteered.add(seed_from_stream(generator))
            return answer(*arguments) if name in own else getattr(generator, name)(*arguments)

        own[name] = draw

    def unsteer(generator: Any) -> Any:
        for name in answers:
            vars(generator).pop(name, None)
        return generator

    def seed_from_stream(generator: Any) -> Any:
        if "random" in vars(generator):
            seed(unsteer(generator), chance.bits(128))
        return generator

    def forget_unsteered(generator: Any) -> Any:
        if type(generator) is kind:  # A subclass may have no hash.
            chance.unsteered.discard(generator)
        return generator

    def seed_or_steer(self: Any, a: Any = None, version: int = 2) -> None:
        forget_unsteered(self)
        if a is not None or type(self) is not kind:  # A subclass keeps the methods that it wrote.
            seed(unsteer(self), chance.bits(128) if a is None else repeatable(a), version)
            return
        self.gauss_next = None
        for name in answers:
            steer_method(self, name)

    kind.seed = seed_or_steer
    kind.getstate = lambda self: getstate(seed_from_stream(self))
    kind.setstate = lambda self, state: setstate(unsteer(forget_unsteered(self)), state)
    for name, answer in answers.items():
        setattr(system, name, staticmethod(answer))
    shared.seed()
    random._urandom = os.urandom  # It may have taken the real one, which `secrets.token_hex` would then use.
    vars(random).update(seed=shared.seed, getstate=shared.getstate, setstate=shared.setstate)
    for name, draw in (("random", lambda: shared.random()), ("getrandbits", lambda k: shared.getrandbits(k))):
        draw.__name__ = name
        vars(random)[name] = staticmethod(draw)
