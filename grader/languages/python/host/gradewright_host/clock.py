"""The one clock of a run.

While the program has one thread, time is virtual: it moves only when the program sleeps or reads it. From its first
thread or timed wait, real time passes too. Sleep is then skipped only while every thread is known to be at rest.
"""

from __future__ import annotations

import _thread
import sys
from time import monotonic_ns, process_time
from time import sleep as really_sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TICK_NANOS = 1_000_003
"""Each reading of the virtual clock moves it on, so that a loop that watches it ends."""
LONG_WORK_SECONDS = 0.01
"""Work between two readings counts from this much, so that a program can time itself and a short one still repeats."""
RECENT_NANOS = 60 * 10**9
GLANCE_SECONDS = 0.0005
LONGEST_GLANCE_SECONDS = 0.02
MOST_GLANCES_TO_SETTLE = 100


class Clock:
    def __init__(self, *, always_real: bool) -> None:
        self.own_threads = 0
        """The host's, which are none of the program's."""
        self.is_timed_by_test: Callable[[], bool] = lambda: False
        """Whether a course's test is reading the clock. Such a reading counts even the shortest work."""
        self._always_real = always_real
        self._alarms: list[tuple[int, int, int]] = []
        """When each rings, its number and its thread. Kept in order: searching a crowd would spend the CPU time."""
        self._alarms_set = 0
        self._beds: dict[int, Any] = {}
        """For each sleeping thread, the lock that it sleeps on."""
        self._resting: dict[int, Callable[[], bool]] = {}
        """For each thread that waits for others, whether it is sure to go on waiting."""
        self._timed_waits: set[int] = set()
        self._skipping = _thread.RLock()
        self.start(0)

    def start(self, nanos: int) -> None:
        self._base = self._began = nanos
        self._seeds: dict[float, float] = {}
        self._seed_for_test: int | None = None
        self._drift = 0
        """How far measured work has moved the clock from where it would be on any machine."""
        self._real_since = monotonic_ns() if self._always_real else None
        self._waited = self._work = 0
        self.begin_step()

    def begin_test(self, seed: int) -> None:
        """Go on for a suite's next test. Time never runs back, since tests may share what they have made."""
        self._seed_for_test = seed
        if self._real_since is not None and not self._other_threads():
            self._base, self._real_since, self._always_real, self._drift = self._now(), None, False, 1
        if self._drift:  # A whole second hides how long the machine took.
            self._base, self._drift = (self._base // 10**9 + 1) * 10**9, 0
        self.begin_step()

    def begin_step(self) -> None:
        """What the host did for the grader in between is none of the program's work."""
        self._last_reading: float | None = None

    @property
    def millis(self) -> int:
        """How long the program has paused. Unlike real time, that does not depend on how busy the machine is."""
        return (monotonic_ns() - (self._real_since or 0) if self._always_real else self._waited) // 1_000_000

    @property
    def is_waiting(self) -> bool:
        """For a time that will come."""
        return bool(self._alarms or self._timed_waits)

    def read(self) -> int:
        if self._real_since is None:
            self._tick()
        return self._now()

    def _tick(self) -> None:
        before, self._last_reading = self._last_reading, process_time()
        work = 0 if before is None else self._last_reading - before
        is_measured = work >= LONG_WORK_SECONDS or (before is not None and self.is_timed_by_test())
        nanos = max(round(work * 1e9), 1000) if is_measured else TICK_NANOS
        self._drift += nanos - TICK_NANOS
        self._base += nanos
        self._work += nanos
        self._waited += TICK_NANOS

    def read_work(self) -> int:
        """CPU time, to which sleeping adds nothing."""
        if self._real_since is not None:
            return int(process_time() * 1e9)
        self._tick()
        return self._work

    def repeatable(self, seed: Any) -> Any:
        """The seed to use in place of this one. One that is the time must not depend on the machine's speed."""
        units = (1, 10**3, 10**6, 10**9) if isinstance(seed, int | float) else ()
        unit = next((nanos for nanos in units if abs(seed * nanos - self._now()) < RECENT_NANOS), None)
        if unit is None:
            return seed
        if self._seed_for_test is not None:
            self._seed_for_test += seed not in self._seeds
            return self._seeds.setdefault(seed, self._seed_for_test)
        if self._real_since is not None:
            return self._seeds.setdefault(seed, self._began + len(self._seeds))
        exact = self._base - self._drift
        return self._seeds.setdefault(
            seed, seed if not self._drift else exact // unit if isinstance(seed, int) else exact / float(unit)
        )

    def stop_skipping_sleep(self) -> None:
        self.let_real_time_pass()
        self._always_real = True

    def let_real_time_pass(self) -> None:
        if self._real_since is None:
            self._real_since = monotonic_ns()

    def _now(self) -> int:
        return self._base if self._real_since is None else self._base + monotonic_ns() - self._real_since

    def _other_threads(self) -> int:
        return _thread._count() - self.own_threads

    def sleep(self, seconds: float) -> None:
        if self._always_real or not isinstance(seconds, int | float) or not 0 <= seconds < 1e9:
            self.wait(seconds, lambda: really_sleep(seconds))  # It also raises what the real one does.
            return
        nanos = round(seconds * 1e9)
        waited = self._waited + nanos
        if self._other_threads():
            self.let_real_time_pass()
            self._sleep_among_threads(self._now() + nanos)
        else:
            self._base += nanos
        self._waited = max(self._waited, waited)

    def _sleep_among_threads(self, alarm: int) -> None:
        me, bed, glance = _thread.get_ident(), _thread.allocate_lock(), GLANCE_SECONDS
        bed.acquire()
        with self._skipping:
            self._alarms_set += 1
            self._beds[me] = bed
            self._alarms.append(mine := (alarm, self._alarms_set, me))
            self._alarms.sort()
        try:
            # Sleepers wake in the order of their alarms. Nothing tells us when a thread ends, so the first looks.
            while (first := self._skip_if_all_rest()) != me or self._now() < alarm:
                left = (alarm - self._now()) / 1e9
                bed.acquire(timeout=max(min(left, glance), 0) if first == me else 1)
                glance = min(2 * glance, LONGEST_GLANCE_SECONDS)
        finally:
            with self._skipping:
                self._alarms.remove(mine)
                del self._beds[me]
                self._wake_first()

    def _first(self) -> int | None:
        return self._alarms[0][2] if self._alarms else None

    def _wake_first(self) -> None:
        if (first := self._first()) not in (None, _thread.get_ident()) and self._beds[first or 0].locked():
            self._beds[first or 0].release()

    def _at_rest(self) -> int:
        return len(self._alarms) + sum(stays() for stays in self._resting.copy().values())

    def _skip_if_all_rest(self) -> int | None:
        """Returns the thread that wakes first."""
        with self._skipping:
            first = self._first()
            if first is not None and self._at_rest() > self._other_threads():
                self._base += max(self._alarms[0][0] - self._now(), 0)
                self._wake_first()
            return first

    def rest(self, stays: Callable[[], bool], block: Callable[[], Any]) -> None:
        """Call `block`, during which this thread does nothing for as long as `stays` holds."""
        me = _thread.get_ident()
        self._resting[me] = stays
        try:
            self._skip_if_all_rest()
            block()
        finally:
            self._resting.pop(me, None)  # At the end of a program, a pool joins its threads inside another rest.

    def rests(self, thread: Any) -> bool:
        return (thread.ident in self._beds or thread.ident in self._resting) and bool(thread.is_alive())

    def wait(self, seconds: float | None, block: Callable[[], Any]) -> Any:
        """Call `block`, which takes at most `seconds` of real time, and gives nothing if it took them all."""
        self.let_real_time_pass()
        if seconds is None:
            return block()
        me, before = _thread.get_ident(), self._waited
        self._timed_waits.add(me)
        try:
            if not (answer := block()):
                self._waited = max(self._waited, before + round(seconds * 1e9))
            return answer
        finally:
            self._timed_waits.discard(me)

    def settle(self) -> None:
        """Let the threads that a call started get to their first pause."""
        for _ in range(MOST_GLANCES_TO_SETTLE):
            if self._at_rest() >= self._other_threads():
                return
            before = process_time()
            really_sleep(GLANCE_SECONDS)
            if process_time() - before < GLANCE_SECONDS / 2:
                return

    def linger(self) -> bool:
        """Give other threads a moment. False if there are none."""
        if self._other_threads():
            before = self._base
            self.rest(lambda: True, lambda: really_sleep(GLANCE_SECONDS))
            if self._base == before and self.is_waiting:
                really_sleep(10 * GLANCE_SECONDS)
        return self._other_threads() > 0

    def outlast_threads(self) -> None:
        """As the interpreter does at its end: wait for every thread but the daemons."""
        if threading := sys.modules.get("threading"):
            self.rest(
                lambda: any(not one.daemon and one.ident in self._beds for one in threading.enumerate()),
                getattr(threading, "_shutdown", lambda: None),
            )
