"""A timer that calls back fifty times a second, wherever the program is."""

from __future__ import annotations

import _thread
import gc
import sys
from time import sleep as really_sleep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

TICK_SECONDS = 0.02


def tick_by_signal(tick: Callable[[list[FrameType]], None]) -> None:
    """Tick in the cheaper way, which sees the main thread alone and takes the signal that `signal.alarm` needs."""
    signal = __import__("_signal")  # `signal` builds enums, which is slow.

    def on_alarm(_: int, frame: FrameType) -> None:
        try:  # noqa: SIM105
            tick([frame])
        except (RecursionError, MemoryError):
            pass

    signal.signal(signal.SIGALRM, on_alarm)
    signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS, TICK_SECONDS)


def tick_by_thread(tick: Callable[[list[FrameType]], None]) -> None:
    started = _thread.allocate_lock()

    def keep_ticking() -> None:
        started.release()
        while True:
            really_sleep(TICK_SECONDS)
            try:  # noqa: SIM105
                tick(_thread_frames())
            except MemoryError:
                pass

    started.acquire()
    _thread.start_new_thread(keep_ticking, ())
    started.acquire()


def _thread_frames() -> list[FrameType]:
    """Return each thread's frame. Python 3.11 can deadlock if it collects garbage in the middle of that."""
    collects = gc.isenabled()
    gc.disable()
    try:
        return list(sys._current_frames().values())
    finally:
        if collects:
            gc.enable()
