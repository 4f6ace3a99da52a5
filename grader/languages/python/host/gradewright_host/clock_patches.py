"""The patches that point everything in the standard library that tells the time, or waits, at the run's clock."""

from __future__ import annotations

import time

from .clock import Clock
from .patching import set_on_builtin_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def set_time(clock: Clock) -> None:
    """Patch `time`. Call this before any module that takes functions from it is imported."""
    replaced = vars(time)
    readings = dict.fromkeys(("time", "monotonic", "perf_counter"), clock.read)
    for name, read in (readings | dict.fromkeys(("process_time", "thread_time"), clock.read_work)).items():
        replaced[name] = staticmethod(lambda read=read: read() / 1e9)  # Like the real ones, no method in a class.
        replaced[f"{name}_ns"] = read
    for name in ("localtime", "gmtime", "ctime"):
        replaced[name] = staticmethod(
            lambda when=None, real=replaced[name]: real(clock.read() / 1e9 if when is None else when)
        )
    strftime, asctime, localtime = time.strftime, time.asctime, time.localtime
    replaced["strftime"] = staticmethod(lambda form, when=None: strftime(form, when or localtime()))
    replaced["asctime"] = staticmethod(lambda when=None: asctime(when or localtime()))
    if real := replaced.get("clock_gettime_ns"):
        ours = {time.CLOCK_REALTIME, time.CLOCK_MONOTONIC}
        replaced["clock_gettime_ns"] = lambda which: clock.read() if which in ours else real(which)
        replaced["clock_gettime"] = lambda which: replaced["clock_gettime_ns"](which) / 1e9
    replaced["sleep"] = clock.sleep


def set_dates(clock: Clock, module: Any) -> None:

    def now(cls: Any, tz: Any = None) -> Any:
        return cls.fromtimestamp(clock.read() / 1e9, tz)

    methods: list[tuple[type, str, Any]] = [
        (module.date, "today", lambda cls: cls.fromtimestamp(clock.read() / 1e9)),
        (module.datetime, "now", now),
        (module.datetime, "utcnow", lambda cls: cls.now(module.timezone.utc).replace(tzinfo=None)),
    ]
    for kind, name, method in methods:
        set_on_builtin_type(kind, name, classmethod(method))


def watch_threads(clock: Clock, threading: Any) -> None:
    """Tell the clock of each thread and each wait. Events, timers, queues and futures all wait on a Condition."""
    start, join, wait = threading.Thread.start, threading.Thread.join, threading.Condition.wait

    def start_thread(self: Any) -> None:
        clock.let_real_time_pass()
        start(self)

    def join_thread(self: Any, timeout: float | None = None) -> None:
        if timeout is None:
            clock.while_idle(lambda: clock.is_idle(self), lambda: join(self))
        else:
            clock.wait(timeout, lambda: join(self, timeout) or not self.is_alive())

    threading.Thread.start, threading.Thread.join = start_thread, join_thread
    threading.Condition.wait = lambda self, timeout=None: clock.wait(timeout, lambda: wait(self, timeout))


def watch_alarms(clock: Clock, signal: Any) -> None:
    """Make sleep real once the program sets an alarm, which rings in real time and may be meant to interrupt it."""
    if not hasattr(signal, "alarm"):
        return
    alarm, setitimer = signal.alarm, signal.setitimer

    def set_alarm(seconds: int) -> Any:
        clock.stop_skipping_sleep()
        return alarm(seconds)

    def set_timer(which: int, *seconds: float) -> Any:
        if which == signal.ITIMER_REAL:
            clock.stop_skipping_sleep()
        return setitimer(which, *seconds)

    vars(signal).update(alarm=set_alarm, setitimer=set_timer)


def watch_event_loops(clock: Clock, base_events: Any) -> None:
    turn = base_events.BaseEventLoop._run_once
    base_events.BaseEventLoop._run_once = lambda self: clock.wait(0 if self._scheduled else None, lambda: turn(self))
