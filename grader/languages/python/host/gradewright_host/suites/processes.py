"""What tests need in order to start programs: a fair clock, terminals, and guards against what those write."""

from __future__ import annotations

import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Collection, Iterable
from importlib.machinery import ModuleSpec, PathFinder
from types import SimpleNamespace
from typing import Any

_REAL_SYSTEM, _REAL_SLEEP = os.system, time.sleep
_GLANCE_SECONDS = 0.05
_LINE = 100
"""Where the first words of the host's command put the socket."""


class Supervisor:
    """The line to the grader's side of the sandbox, which sandbox/traced_host.py describes."""

    def __init__(self) -> None:
        self._line = None if sys.platform == "win32" else socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, _LINE)
        self._lock = threading.Lock()

    def _ask(self, request: bytes) -> tuple[bytes, list[int]]:
        assert self._line
        blocked = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])  # Its handler may ask too, or raise.
        try:
            with self._lock:
                self._line.sendall(request)
                return socket.recv_fds(self._line, 16, 2)[:2]
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, blocked)

    def time(self) -> float:
        return float(self._ask(b"c")[0]) if self._line else time.monotonic()

    def sleep(self, seconds: float) -> None:
        """A test sleeps to give the program time."""
        deadline = self.time() + seconds if seconds > _GLANCE_SECONDS else 0
        _REAL_SLEEP(seconds)
        while deadline and self.time() < deadline:
            _REAL_SLEEP(_GLANCE_SECONDS / 2)

    def end_programs(self) -> None:
        self._ask(b"k")

    def fork_on_terminal(self) -> tuple[int, int]:
        """Stands in for `pty.fork`, since the sandbox has no device that makes terminals."""
        ours, theirs = self._ask(b"t")[1]
        if pid := os.fork():
            os.close(theirs)
            os.set_inheritable(ours, False)
            return pid, ours
        os.setsid()
        for descriptor in (0, 1, 2):
            os.dup2(theirs, descriptor)
        return 0, -1

    def install(self) -> None:
        """From now on sleep, and the timeouts of `subprocess` and of pexpect, go by the fair clock."""
        import subprocess

        vars(os)["system"], vars(time)["sleep"], vars(subprocess)["_time"] = _REAL_SYSTEM, self.sleep, self.time
        if self._line and PathFinder.find_spec("pexpect"):
            import pty

            import pexpect.expect
            import pexpect.pty_spawn

            vars(pty)["fork"] = self.fork_on_terminal
            vars(pexpect.expect)["time"] = SimpleNamespace(time=self.time, sleep=time.sleep)
            vars(pexpect.pty_spawn)["select_ignore_interrupts"] = self._select

    def _select(self, reading: Any, writing: Any, failing: Any, timeout: float | None = None) -> Any:
        import select

        if not timeout:
            return select.select(reading, writing, failing, timeout)
        deadline = self.time() + timeout
        while not any(ready := select.select(reading, writing, failing, _GLANCE_SECONDS)) and self.time() < deadline:
            pass
        return ready if any(ready) else select.select(reading, writing, failing, 0)


class FileGuard:
    """Notices any change to the course's files. A program cannot set the time of a change, so it cannot hide one."""

    def __init__(self, paths: Iterable[str], changing: Collection[str]) -> None:
        """`changing` are those that change with the model answer too."""
        self._changing = changing
        self._stamps: dict[str, tuple[str, object]] = {}
        for path in paths:
            self.watch(path, path)

    def watch(self, path: str, name: str) -> None:
        if name not in self._changing:
            self._stamps[os.path.abspath(path)] = name, _stamp(path)

    def changed(self) -> list[str]:
        """The names of those that have changed since this was last asked."""
        found = {path: name for path, (name, stamp) in self._stamps.items() if _stamp(path) != stamp}
        for path, name in found.items():
            self.watch(path, name)
        return sorted({*found.values()})


def _stamp(path: str) -> object:
    try:
        status = os.lstat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class ImportGuard:
    """Keeps a module that the student's program wrote, or brought along, out of the process that judges it."""

    def __init__(self, allowed: Iterable[str], work: Iterable[str]) -> None:
        """`allowed` are the files that the tests may import. Once they run the work, that may import any."""
        self._root = os.getcwd() + os.sep
        self._allowed, self._work = {*map(os.path.abspath, allowed)}, {*map(os.path.abspath, work)}
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        origin = os.path.abspath(spec.origin) if spec and spec.origin else ""
        if not origin.startswith(self._root) or origin in self._allowed or self._work_is_running():
            return spec
        outside = [one for one in path or sys.path if not (os.path.abspath(one) + os.sep).startswith(self._root)]
        if spec := PathFinder.find_spec(name, outside):
            return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def _work_is_running(self) -> bool:
        import traceback

        return any(os.path.abspath(frame.f_code.co_filename) in self._work for frame, _ in traceback.walk_stack(None))
