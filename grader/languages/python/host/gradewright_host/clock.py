"""The one clock of a run.

While the program has one thread, time is virtual: it moves only when the program sleeps or reads it. From its first
thread or timed wait, real time passes too. Sleep is then skipped only while every thread is known to be idle.
"""

from __future__ import annotations

import _thread
import sys
from time import monotonic_ns, perf_counter_ns, process_time
from time import sleep as really_sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

TICK_NANOS = 1_000_003
"""How far each reading moves the virtual clock on, so that a loop that watches it ends."""
LONGEST_CPU_TICK_SECONDS = 0.016
"""Some systems count CPU time in steps this long, so that the shortest work may seem to have taken one."""
LONG_WORK_SECONDS = 0.019
"""The least work between two readings that the clock counts. So a program can time itself, and a short one repeats."""
RECENT_NANOS = 60 * 10**9
POLL_SECONDS = 0.0005
LONGEST_POLL_SECONDS = 0.02
MOST_POLLS_TO_SETTLE = 100


class Clock:
    def __init__(self, *, always_real: bool) -> None:
        self.own_threads = 0
        """The number of threads that belong to the host."""
        self.is_timed_by_test: Callable[[], bool] = lambda: False
        """Whether a course's test is reading the clock. Such a reading counts even the shortest work."""
        self._always_real = always_real
        self._alarms: list[tuple[int, int, int]] = []
        """For each sleep: its end, its number and its thread. They are kept sorted, since a search would be slow."""
        self._alarms_set = 0
        self._sleep_locks: dict[int, Any] = {}
        """For each sleeping thread, the lock that it sleeps on."""
        self._idle: dict[int, Callable[[], bool]] = {}
        """For each thread that waits for others, whether it is sure to go on waiting."""
        self._timed_waits: set[int] = set()
        self._alarms_lock = _thread.RLock()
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
        """Forget the last reading, since what the host has done for the grader since is not the program's work."""
        self._last_reading: tuple[float, int] | None = None

    @property
    def millis(self) -> int:
        """How long the program has paused. Unlike real time, that does not depend on how busy the machine is."""
        return (monotonic_ns() - (self._real_since or 0) if self._always_real else self._waited) // 1_000_000

    @property
    def is_waiting(self) -> bool:
        """Whether a thread is in a sleep or a wait that will end by itself."""
        return bool(self._alarms or self._timed_waits)

    def read(self) -> int:
        if self._real_since is None:
            self._tick()
        return self._now()

    def _tick(self) -> None:
        before, nanos = self._last_reading, TICK_NANOS
        self._last_reading = cpu, wall = process_time(), perf_counter_ns()
        if before and (cpu - before[0] >= LONG_WORK_SECONDS or self.is_timed_by_test()):
            # Real time is the finer measure, and CPU time keeps a busy machine from adding much to it.
            nanos = max(min(wall - before[1], round((cpu - before[0] + LONGEST_CPU_TICK_SECONDS) * 1e9)), 1000)
        self._drift += nanos - TICK_NANOS
        self._base += nanos
        self._work += nanos
        self._waited += TICK_NANOS

    def read_work(self) -> int:
        """Read the CPU time, to which sleeping adds nothing."""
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
        me, lock, interval = _thread.get_ident(), _thread.allocate_lock(), POLL_SECONDS
        lock.acquire()
        with self._alarms_lock:
            self._alarms_set += 1
            self._sleep_locks[me] = lock
            self._alarms.append(mine := (alarm, self._alarms_set, me))
            self._alarms.sort()
        try:
            # Sleepers wake in the order of their alarms. Nothing tells us when a thread ends, so the first looks.
            while (first := self._skip_if_all_idle()) != me or self._now() < alarm:
                left = (alarm - self._now()) / 1e9
                lock.acquire(timeout=max(min(left, interval), 0) if first == me else 1)
                interval = min(2 * interval, LONGEST_POLL_SECONDS)
        finally:
            with self._alarms_lock:
                self._alarms.remove(mine)
                del self._sleep_locks[me]
                self._wake_first()

    def _first(self) -> int | None:
        return self._alarms[0][2] if self._alarms else None

    def _wake_first(self) -> None:
        if (first := self._first()) not in (None, _thread.get_ident()) and self._sleep_locks[first or 0].locked():
            self._sleep_locks[first or 0].release()

    def _idle_threads(self) -> int:
        return len(self._alarms) + sum(stays_idle() for stays_idle in self._idle.copy().values())

    def _skip_if_all_idle(self) -> int | None:
        """Jump to the next alarm if every thread is idle. Returns the thread that wakes first."""
        with self._alarms_lock:
            first = self._first()
            if first is not None and self._idle_threads() > self._other_threads():
                self._base += max(self._alarms[0][0] - self._now(), 0)
                self._wake_first()
            return first

    def while_idle(self, stays_idle: Callable[[], bool], block: Callable[[], Any]) -> None:
        """Call `block`, during which this thread does nothing for as long as `stays_idle` holds."""
        me = _thread.get_ident()
        self._idle[me] = stays_idle
        try:
            self._skip_if_all_idle()
            block()
        finally:
            self._idle.pop(me, None)  # At the end of a program, a pool joins its threads inside another such wait.

    def is_idle(self, thread: Any) -> bool:
        return (thread.ident in self._sleep_locks or thread.ident in self._idle) and bool(thread.is_alive())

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
        for _ in range(MOST_POLLS_TO_SETTLE) if self._other_threads() > 0 else ():
            if self._idle_threads() >= self._other_threads():
                return
            before = process_time()
            really_sleep(POLL_SECONDS)
            if process_time() - before < POLL_SECONDS / 2:
                return

    def linger(self) -> bool:
        """Give other threads a moment. False if there are none."""
        if self._other_threads():
            before = self._base
            self.while_idle(lambda: True, lambda: really_sleep(POLL_SECONDS))
            if self._base == before and self.is_waiting:
                really_sleep(10 * POLL_SECONDS)
        return self._other_threads() > 0

    def wait_for_threads(self) -> None:
        """Wait for every thread but the daemons, as the interpreter does at its end."""
        if threading := sys.modules.get("threading"):
            self.while_idle(
                lambda: any(not one.daemon and one.ident in self._sleep_locks for one in threading.enumerate()),
                getattr(threading, "_shutdown", lambda: None),
            )
