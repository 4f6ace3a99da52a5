"""Virtual time. It jumps to the earliest sleeper's alarm once no thread has anything else to do."""

from __future__ import annotations

import _thread
import gc
import sys
import time
from time import sleep as really_sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

TICK_NANOS = 1_000_003
"""Each reading moves the clock on, so that a loop that watches it ends."""
GLANCE_SECONDS = 0.0005
MOST_SLEEPS_TO_SETTLE = 200


class Clock:
    def __init__(self, floor: Any) -> None:
        self.start = 0
        self.elapsed = 0
        self._floor = floor
        self._alarms: dict[int, int] = {}
        self._sleeps = 0
        self._looking = _thread.RLock()

    def read(self) -> int:
        self.elapsed += TICK_NANOS
        return self.start + self.elapsed

    def sleep(self, seconds: float) -> None:
        if not isinstance(seconds, int | float) or seconds < 0:
            really_sleep(seconds)  # Raises what the real one does.
        me = _thread.get_ident()
        self._alarms[me] = alarm = self.elapsed + int(seconds * 1e9)
        while _thread._count() and (self._others_move() or alarm > min(self._alarms.values())):
            pass
        with self._floor:  # No time passes while the grader is thinking.
            self.elapsed = max(self.elapsed, alarm)
            self._sleeps += 1
            del self._alarms[me]

    def settle(self) -> None:
        """Let other threads finish what a call began. One that ticks for ever is left ticking."""
        enough = self._sleeps + MOST_SLEEPS_TO_SETTLE
        while _thread._count() and self._sleeps < enough and (self._others_move() or self._alarms):
            pass

    def linger(self) -> bool:
        really_sleep(GLANCE_SECONDS)
        return _thread._count() > 0

    def _others_move(self) -> bool:
        """Python does not say whether a thread is blocked, so give way to them and see whether any gets further."""
        before = self._positions()
        really_sleep(GLANCE_SECONDS)
        return before != self._positions()

    def _positions(self) -> object:
        resting = {_thread.get_ident(), *self._alarms}
        frames = self._frames().items()
        return self._sleeps, {thread: (id(frame), frame.f_lasti) for thread, frame in frames if thread not in resting}

    def _frames(self) -> dict[int, FrameType]:
        """Python 3.11 can deadlock if it collects garbage in the middle of listing its threads."""
        with self._looking:
            collects = gc.isenabled()
            gc.disable()
            try:
                return sys._current_frames()
            finally:
                if collects:
                    gc.enable()


def make_virtual(clock: Clock) -> None:
    """Call after the standard modules are loaded, so that their own timeouts stay on the real clock."""
    replaced = vars(time)
    for name in ("time", "monotonic", "perf_counter", "process_time"):
        replaced[name] = lambda: clock.read() / 1e9
        replaced[f"{name}_ns"] = clock.read
    for name in ("localtime", "gmtime", "ctime"):
        replaced[name] = lambda when=None, real=replaced[name]: real(time.time() if when is None else when)
    replaced["strftime"] = lambda form, when=None, real=time.strftime: real(form, when or time.localtime())
    replaced["sleep"] = clock.sleep
    if "datetime" in sys.modules:
        _replace_datetime(sys.modules["datetime"])


def _replace_datetime(module: Any) -> None:
    real: Any = module.datetime

    class Twin(type):
        def __instancecheck__(cls, value: object) -> bool:
            return isinstance(value, real)

    class datetime(real, metaclass=Twin):  # type: ignore[misc]
        @classmethod
        def now(cls, tz: Any = None) -> Any:
            return real.fromtimestamp(time.time(), tz)

        utcnow = now

    module.datetime = datetime
