"""Starting, measuring and ending the process that runs student code."""

import contextlib
import errno
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from grader.errors import GraderFault
from grader.sandbox import measure, seccomp
from grader.sandbox.kill_on_exit import KillOnExit
from grader.sandbox.launch import MB, NO_ISOLATION, HostCommand, Isolation, launch
from grader.sandbox.limits import Limits
from grader.sandbox.scratch import MAKE_ROOM, Scratch, cost_of, new_scratch, require_room
from grader.sandbox.syscalls import architecture

__all__ = ["Contained", "HostCommand", "Usage", "passed_by"]

_WATCH_SECONDS = 0.05
_DYING_SECONDS = 5
_LAST_BYTES = MB
"""A disk refuses writes a little before it is counted as full."""
_OWN_PROCESSES = 2
RUNTIME_THREADS = 32
_RUNTIME_MB = 192
"""What a language's own runtime may use, beside the student's share."""


class Usage(Struct, frozen=True):
    cpu_seconds: float
    memory_mb: float

    @classmethod
    def of(cls, family: Sequence[measure.Process]) -> "Usage":
        return cls(sum(one.cpu_seconds for one in family), sum(one.memory_mb for one in family))


def passed_by(family: Sequence[measure.Process], limits: Limits) -> str | None:
    """The limit on number or memory that these processes have passed together."""
    if len(family) > limits.processes + _OWN_PROCESSES:
        return "processes"
    if sum(one.threads for one in family) > limits.threads + RUNTIME_THREADS:
        return "threads"
    # The runtime holds the student to memory_mb. This is for what it does not count, such as native buffers.
    return "memory_mb" if Usage.of(family).memory_mb > 2 * limits.memory_mb + _RUNTIME_MB else None


class HostProcess(Protocol):
    pid: int
    returncode: int | None

    def wait(self) -> int: ...


class Contained:
    """A running host, with standard input on `stdin`, and standard output and error on `stdout`.

    A thread of its own starts it, since the kernel ties a host's life to the thread that started it. That thread
    then watches the limits, and stops the host dead at a breach even while the grader is busy with something else.
    """

    def __init__(self, command: HostCommand, isolation: Isolation, limits: Limits, stdin: int, stdout: int) -> None:
        self._isolation = isolation
        self._limits = limits
        self._forks, self._starts_processes = command.forks, command.starts_processes
        self._host_pids: list[int] = []
        self._given: Mapping[str, bytes] = {}
        self._given_bytes = 0
        self._stopped_for: str | None = None
        self._ended = threading.Event()
        self._watching = threading.Lock()
        self._process: HostProcess | None = None
        self.is_idle = command.serves_hosts
        """It is known to hold no process but our own, so there is nothing to watch."""
        self._folder = self._new_folder()
        self.scratch = self._folder.path
        self.run_filter = b""
        """A seccomp program for the child of a host that forks. Empty where there is none."""
        self._program_folder = new_scratch() if command.starts_processes else None
        self.programs: Path | None = self._program_folder.path if self._program_folder else None
        """Where processes may start: a folder that the grader fills, and they can read and run."""
        self._tmp = Scratch(self.programs / "tmp") if self.programs else None
        if self._tmp:
            self._tmp.path.mkdir()
            self.name_executable(command.argv[0])
            self._folder.file_mode = 0o755  # Any of them may be a script, and `chmod` has no effect.
        folders = filter(None, (self.scratch, self.programs))
        self._kill_on_exit = None if self._ends_with_its_server else KillOnExit(*folders)
        started: queue.SimpleQueue[Exception | None] = queue.SimpleQueue()
        self._keeper = threading.Thread(target=self._keep, args=(command, stdin, stdout, started), daemon=True)
        self._keeper.start()
        try:
            require_room(self.scratch, limits.disk_mb * MB)
            if error := started.get():
                raise GraderFault(
                    f"Could not start {command.argv[0]} (isolation: {isolation.name}): {error}"
                ) from error
        except BaseException:
            self.kill()
            raise

    def _new_folder(self) -> Scratch:
        return new_scratch()

    @property
    def _ends_with_its_server(self) -> bool:
        return False

    def _launch(self, command: HostCommand, stdin: int, stdout: int) -> HostProcess:
        return launch(command, self._isolation, self._limits, self.scratch, stdin, stdout, self.programs)

    def _keep(
        self, command: HostCommand, stdin: int, stdout: int, started: "queue.SimpleQueue[Exception | None]"
    ) -> None:
        try:
            with self._watching:
                if self._ended.is_set():
                    return
                self._process = self._launch(command, stdin, stdout)
                if self._kill_on_exit:
                    self._kill_on_exit.hold(self._process.pid)
            if command.forks and self._isolation != NO_ISOLATION:
                self.run_filter = seccomp.run_filter(architecture())
        except Exception as error:
            started.put(error)
            return
        started.put(None)
        while not self._ended.wait(_WATCH_SECONDS if sys.platform == "linux" and not command.serves_hosts else None):
            with self._watching:
                is_watched = not (self._ended.is_set() or self._stopped_for or self.is_idle)
                if is_watched and (limit := self._passed(thorough=True)):
                    self._stop(limit)

    def name_executable(self, path: str) -> None:
        """Says where /proc/self/exe leads under bubblewrap. The loader and many compilers find their parts by it."""
        assert self.programs
        (link := self.programs / "exe").unlink(missing_ok=True)
        link.symlink_to(os.path.realpath(path))

    def usage(self) -> Usage:
        """Of all its processes, measured from outside. Only a slow step asks."""
        return Usage.of(self.family())

    def breach(self, thorough: bool = True) -> str | None:
        """The field of Limits that it has passed: such as "disk_mb" or "threads". After one, kill the host.

        Unless `thorough`, it leaves out memory and removed files, and takes tens of microseconds.
        Raises GraderFault if the disk is full and the program is within its limits.
        """
        limit = self._stopped_for or self._passed(thorough=thorough)
        if not limit:
            require_room(self.scratch, _LAST_BYTES)
        return limit

    def _passed(self, *, thorough: bool) -> str | None:
        limits = self._limits
        family = self.family() if thorough else []
        if family and (limit := passed_by(family, limits)):
            return limit
        if not thorough and self._threads_at_a_glance() > limits.threads + RUNTIME_THREADS:
            return "threads"
        room = limits.disk_mb * MB + self._given_bytes
        if sys.platform == "linux" and family:
            writers = family if self._starts_processes else family[-1:]
            room -= measure.removed_files_size([one.pid for one in writers], self.scratch.parent)
        room -= self._tmp.size(room) if self._tmp else 0
        return "disk_mb" if self._folder.size(room) > room else None

    def _threads_at_a_glance(self) -> int:
        """A host that forks counts the threads of its run itself, as they start."""
        if sys.platform != "linux" or self._forks or not self._process or self._process.returncode is not None:
            return 0
        if not self._host_pids:
            first = self._process.pid
            self._host_pids = measure.children(first) if self._isolation.name == "bubblewrap" else [first]
        return sum(map(measure.threads, self._host_pids))

    def family(self) -> list[measure.Process]:
        if not self._process or self._process.returncode is not None:
            return []
        return measure.family(self._process.pid, every_thread=self._starts_processes)

    def _stop(self, limit: str) -> None:
        # Stopped, not killed: the watchdog then finds a slow step and asks why, where it would have found a crash.
        self._stopped_for = limit
        if sys.platform != "win32" and self._process:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGSTOP)
            for one in self.family() if self._starts_processes else ():  # These have sessions of their own.
                with contextlib.suppress(ProcessLookupError):
                    os.kill(one.pid, signal.SIGSTOP)

    def reset_scratch(self, files: Mapping[str, bytes]) -> None:
        """Leave nothing in the working folder but `files`, which do not count towards the limit."""
        with self._watching:
            try:
                if files != self._given:
                    self._given, self._given_bytes = dict(files), cost_of(files)
                self._folder.reset(files)
                if self._tmp:
                    self._tmp.reset({})
            except OSError as error:
                if error.errno not in (None, errno.EEXIST, errno.ENOENT, errno.ENOTEMPTY, errno.ENOTDIR, errno.EISDIR):
                    remedy = f" {MAKE_ROOM}" if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
                    raise GraderFault(f"Could not prepare the folder {self.scratch}: {error}.{remedy}") from error
                self._stop("disk_mb")  # The program is still changing the folder, between its runs.

    def read_scratch(self, name: str) -> bytes | None:
        """A regular file that the program left in its working folder. A link is not one."""
        return self._folder.read(name, self._limits.disk_mb * MB + self._given_bytes)

    def kill(self) -> None:
        """End all its processes, and remove the working folder. A second call does nothing."""
        if self._ended.is_set():
            return
        with self._watching:
            if self._process:
                self._end(self._process)
            self._ended.set()
        self._folder.remove()
        if self._program_folder:
            self._program_folder.remove()
        if self._kill_on_exit:
            self._kill_on_exit.release()
        if sys.platform == "win32":
            self._folder.remove()  # Only now has every process left it.

    def _end(self, process: HostProcess) -> None:
        if sys.platform == "win32":
            assert isinstance(process, subprocess.Popen)
            process.kill()
            process.wait()
            return
        below = [one.pid for one in self.family()[1:]] if sys.platform == "linux" else []
        with contextlib.suppress(ProcessLookupError, PermissionError, ChildProcessError):
            if below and self._isolation.name == "bubblewrap":
                # This ends the whole namespace, and bubblewrap lives to collect it: a container may have no init to.
                os.kill(below[0], signal.SIGKILL)
                os.kill(process.pid, signal.SIGCONT)
                os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        self._end_group(process, below)

    def _end_group(self, process: HostProcess, below: Sequence[int]) -> None:
        assert sys.platform != "win32"
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        deadline = time.monotonic() + _DYING_SECONDS
        while self._isolation != NO_ISOLATION and any(map(measure.running, below)) and time.monotonic() < deadline:
            time.sleep(0.0005)
