"""Stops a check whose own code loops for ever. Time spent waiting for the student's program does not count."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from grader.running.run import Session

POLL_SECONDS = 0.5
LEAST_SECONDS = 20.0


class CheckRanAway(BaseException):
    """A check's own code ran too long. It is no Exception, so that the check cannot catch it by accident."""


@dataclass
class _Watched:
    thread: int
    session: Session
    started: float
    steps: int
    quiet_seconds: float = 0


def seconds_allowed(session: Session) -> float:
    return max(LEAST_SECONDS, session.limits.total_cpu_seconds / 3)


class CheckTimer:
    """The timer has one thread, which serves all of an engine's checks."""

    def __init__(self) -> None:
        self._watched: _Watched | None = None
        self._closed = threading.Event()
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None

    @contextmanager
    def watching(self, session: Session) -> Iterator[None]:
        if self._thread is None:
            self._closed.clear()
            self._thread = threading.Thread(target=self._watch, daemon=True)
            self._thread.start()
        self._watched = _Watched(threading.get_ident(), session, time.process_time(), session.steps)
        try:
            yield
        finally:
            with self._lock:
                self._watched = None

    def close(self) -> None:
        if self._thread:
            self._closed.set()
            self._thread.join()
            self._thread = None

    def _watch(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            with self._lock:
                if self._watched and _overdue(self._watched):
                    import ctypes

                    thread, error = ctypes.c_ulong(self._watched.thread), ctypes.py_object(CheckRanAway)
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, error)


def _overdue(watched: _Watched) -> bool:
    """A loop that computes uses CPU time. One that sleeps leaves the student's program alone for long."""
    session, allowed = watched.session, seconds_allowed(watched.session)
    busy = session.listening or session.steps != watched.steps
    watched.steps, watched.quiet_seconds = session.steps, 0 if busy else watched.quiet_seconds + POLL_SECONDS
    return time.process_time() - watched.started > allowed or watched.quiet_seconds > 6 * allowed
