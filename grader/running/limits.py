"""Every rule on how long we wait for a program, and on what follows when it runs away.

A step is one call, or what a program does from one input to the next. Every step has the whole limit, whatever ran away
before it. We save time in one way only: a step that has run away is not waited for again in the very same state.
Each top-level statement of a notebook is timed as a step, and one that runs away is left out as if it had crashed.
"""

import hashlib
import time
from collections import deque
from collections.abc import Hashable, Iterable
from typing import Protocol

from grader.sandbox.limits import Limits
from grader.sandbox.process import Usage

START_LIMITS = Limits(cpu_seconds=20, total_cpu_seconds=20)
"""For work of our own, such as starting a host or carrying a value."""
CLEAN_UP_LIMITS = Limits(cpu_seconds=0.5)
"""A host that takes longer than this between two runs is replaced."""
CUMULATIVE = ("total_cpu_seconds", "output_kb", "memory_mb", "disk_mb", "threads", "processes")
"""Earlier cases can use up part of these limits, so a later case that reaches one is run again from a fresh start."""
MOST_SKIPPED_STATEMENTS = 20
"""A host could name a new one each time, and the run would then start again for ever."""

POLL_SECONDS = 0.05
IDLE_POLLS = 60
"""So many polls with next to no CPU time mean that nothing will happen. Even a starved process gets more."""
IDLE_CPU_SECONDS = 0.035
REAL_WAIT_POLLS = 300
"""The patience for a program that waits on the real clock, as a timer does."""
BACKSTOP_POLLS = 2400
LOOKS_AT_A_TIMER = 150
"""A process that waits for input or a timer, whichever is first, wants input once so many looks find it silent."""

# These two choose the words for a step that ran out of time, which depend on neither the machine nor its load.
GROWTH_MB = 64
FLOOD_BYTES = 4096


class Measured(Protocol):
    def usage(self) -> Usage: ...

    def breach(self) -> str | None: ...


class Watchdog:
    """A watchdog times one step, from outside. It counts polls, not seconds, so a suspended grader times nobody out."""

    def __init__(self, process: Measured, limits: Limits, used_before: float = 0, *, waits: bool = False) -> None:
        self.waits = waits
        """The program is waiting on the real clock."""
        self.cpu_seconds = 0.0
        """What the step has used. A quick step is never measured."""
        self._process = process
        self._limits = limits
        self._used_before = used_before
        self._next_poll = time.monotonic() + POLL_SECONDS
        self._seen: list[Usage] = []
        self._first = 0

    def begin_statement(self) -> None:
        """Give the whole limit again, from the next poll. The total and the backstop go on counting."""
        self._first = len(self._seen)

    def verdict(self) -> str | None:
        """Return the field of Limits that the step has passed, or "stuck"."""
        if time.monotonic() < self._next_poll:
            return None
        self._next_poll = time.monotonic() + POLL_SECONDS
        if breach := self._process.breach():
            return breach
        seen, limits = self._seen, self._limits
        seen.append(now := self._process.usage())
        self.cpu_seconds = max(self.cpu_seconds, now.cpu_seconds - seen[0].cpu_seconds)
        if now.cpu_seconds - seen[self._first].cpu_seconds > limits.cpu_seconds:
            return "memory_mb" if now.memory_mb - seen[self._first].memory_mb > GROWTH_MB else "cpu_seconds"
        if self._used_before + self.cpu_seconds > limits.total_cpu_seconds:
            return "total_cpu_seconds"
        polls, scale = REAL_WAIT_POLLS if self.waits else IDLE_POLLS, max(1, limits.cpu_seconds / 2)
        patience, least = int(polls * scale), IDLE_CPU_SECONDS * polls / IDLE_POLLS
        idle = len(seen) - self._first > patience and now.cpu_seconds - seen[-patience].cpu_seconds < least
        return "stuck" if idle or len(seen) > BACKSTOP_POLLS * scale else None


def counts_towards_total(limit: str | None) -> bool:
    """A step that ran away has been paid for, and takes no time from the rest of its check."""
    return limit in (None, "total_cpu_seconds")


def is_worth_remembering(limit: str) -> bool:
    """The total depends on more than the run's state. A flood is over sooner than its host could be replaced."""
    return limit not in ("total_cpu_seconds", "output_kb")


def limit_to_name(limit: str, printed_bytes: int) -> str:
    """Which limit a slow printer meets first depends on the machine, and its message must not."""
    return "output_kb" if limit == "cpu_seconds" and printed_bytes > FLOOD_BYTES else limit


class RunState:
    """The state of a run is all that it has been given. Lines that were typed ahead count only once they are read."""

    def __init__(self, start: Hashable) -> None:
        self.start = start
        self.unread: deque[str | None] = deque()
        self._digest = hashlib.blake2b()

    def give(self, data: bytes) -> None:
        self._digest.update(data)

    def type_ahead(self, lines: Iterable[str | None]) -> None:
        self.unread.extend(lines)

    def begin_step(self, *, reads_a_line: bool) -> None:
        self.give(ascii(self.unread.popleft()).encode() if reads_a_line and self.unread else b"\0")

    @property
    def key(self) -> Hashable:
        return self.start, self._digest.digest()
