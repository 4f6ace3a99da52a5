"""The sandbox in which programs may start other programs: for compilers, and for work that runs in a terminal."""

import contextlib
import marshal
import os
import select
import signal
import socket
import subprocess
import sys
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from msgspec import Struct

from grader.errors import GraderFault
from grader.sandbox import measure, seccomp
from grader.sandbox.interpreter import bare_python
from grader.sandbox.kill_on_exit import KillOnExit
from grader.sandbox.launch import MB, NO_ISOLATION, HostCommand, Isolation, user_environment
from grader.sandbox.limits import Limits
from grader.sandbox.process import RUNTIME_THREADS, Contained, Usage, passed_by
from grader.sandbox.scratch import cost_of, new_scratch
from grader.sandbox.syscalls import architecture
from grader.sandbox.visible_files import inside, view_of

_LAUNCHER = Path(__file__).resolve().with_name("launcher.py")
_START_SECONDS = 120
_GLANCE_SECONDS = 0.05
_MOST_WALL_SECONDS_PER_CPU_SECOND = 30


class Finished(Struct, frozen=True):
    status: int
    """Negative for a signal, as in `subprocess`."""
    output: bytes
    """Standard output and error together, up to the limit on output."""
    limit: str | None
    """The field of Limits for which it was stopped."""


class ProcessSandbox(ABC):
    """Runs one program at a time for one submission. All that a program starts is limited with it, and ends with it."""

    scratch: Path
    """The working folder."""
    _programs: Path

    def __init__(self, limits: Limits) -> None:
        self._limits = limits

    @abstractmethod
    def start(self, argv: Sequence[str], env: Mapping[str, str], *streams: int, everyday_paths: bool = True) -> None:
        """`argv[0]` is a whole path, and `streams` are its standard three. The last program must have ended.

        `everyday_paths` gives it /tmp, /dev/stdin and their like, at a small cost for each path that it uses.
        Raises GraderFault if it cannot start.
        """

    @abstractmethod
    def wait(self, seconds: float) -> int | None:
        """The program's status, negative for a signal, or None if it still runs after this long."""

    @abstractmethod
    def pids(self) -> list[int]:
        """The program's processes, as this machine numbers them, parents first."""

    def first_pid(self) -> int:
        """The process that `start` made, or 0 if it has ended."""
        return next(iter(self.pids()), 0)

    @abstractmethod
    def stop(self) -> None:
        """Ends the program and all that it started, if they still run."""

    @abstractmethod
    def usage(self) -> Usage:
        """Of all the processes together. Only a difference in CPU time within one run means anything."""

    @abstractmethod
    def breach(self, thorough: bool = True) -> str | None:
        """The field of Limits that the program has passed. After one, close this sandbox."""

    @abstractmethod
    def reset_scratch(self, files: Mapping[str, bytes]) -> None:
        """Leaves nothing in the working folder but `files`."""

    @abstractmethod
    def read_scratch(self, name: str) -> bytes | None:
        """A regular file that the program left in its working folder."""

    @abstractmethod
    def close(self) -> None:
        """Ends every process and removes the folders."""

    def install(self, name: str, content: bytes) -> Path:
        """Puts a built program, or a file of one, where it can be read and run but not changed."""
        path = self._programs / "installed" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o755)
        return path

    def unname_executable(self) -> None:
        """Under bubblewrap all programs share one /proc/self/exe. Without it, each goes by the name that started it."""
        (self._programs / "exe").unlink(missing_ok=True)

    def run(self, argv: Sequence[str], env: Mapping[str, str]) -> Finished:
        """Runs a program that needs no input, such as a compiler, for at most the limit on one step's CPU time."""
        most_output = self._limits.output_kb * 1024
        glances = int(self._limits.cpu_seconds * _MOST_WALL_SECONDS_PER_CPU_SECOND / _GLANCE_SECONDS)
        with open(os.devnull, "rb") as nothing, tempfile.TemporaryFile() as output:
            self.start(argv, env, nothing.fileno(), output.fileno(), output.fileno(), everyday_paths=False)
            cpu_at_start, limit = None, None
            while (status := self.wait(_GLANCE_SECONDS)) is None:
                cpu, glances = self.usage().cpu_seconds, glances - 1
                cpu_at_start = cpu if cpu_at_start is None else cpu_at_start
                if cpu - cpu_at_start > self._limits.cpu_seconds or glances < 0:
                    limit = "cpu_seconds"
                elif os.fstat(output.fileno()).st_size > most_output:
                    limit = "output_kb"
                if limit := limit or self.breach():
                    self.stop()
            output.seek(0)
            return Finished(status, output.read(most_output), limit or self.breach(thorough=False))


def open_process_sandbox(readable: Sequence[Path], isolation: Isolation, limits: Limits) -> ProcessSandbox:
    """`readable` is what the programs need, beyond the system's libraries."""
    return _Unconfined(limits) if isolation == NO_ISOLATION else _Confined(readable, isolation, limits)


class _Confined(ProcessSandbox):
    """Our launcher is the contained host, and the programs are its traced children."""

    def __init__(self, readable: Sequence[Path], isolation: Isolation, limits: Limits) -> None:
        super().__init__(limits)
        python = bare_python()
        command = HostCommand(
            (*python.argv, str(_LAUNCHER)), python.env, (*python.readable, _LAUNCHER, *readable), starts_processes=True
        )
        self._channel, theirs = socket.socketpair()
        with theirs:
            self._host = Contained(command, isolation, limits, theirs.fileno(), theirs.fileno())
        assert self._host.programs
        self.scratch, self._programs = self._host.scratch, self._host.programs
        self._below_launcher = 2 if isolation.name == "bubblewrap" else 1
        self._unread = b""
        self._status: int | None = 0
        self._limit: str | None = None
        self._own_cpu: dict[int, float] = {}
        self._cpu_of_earlier_runs: float | None = None
        self._executable = ""
        view = view_of(command.argv[0], command.readable)
        shown = (str(self.scratch), str(self._programs), *view.readable, *dict(view.links))
        numbers = architecture().numbers
        self._redirects = (
            os.fsencode(self._programs),
            sorted({os.fsencode(path).split(b"/")[2] for path in shown if inside(path, "/tmp")}),
            {numbers[name]: (name, places) for name, places in seccomp.PATH_CALLS.items()},
        )
        self._answers = select.poll()
        self._answers.register(self._channel, select.POLLIN)
        self._expect("ready")
        self._launcher = next((one.pid for one in self._host.family()[self._below_launcher - 1 :]), 0)

    def start(self, argv: Sequence[str], env: Mapping[str, str], *streams: int, everyday_paths: bool = True) -> None:
        most = {"processes": self._limits.processes, "threads": self._limits.threads + RUNTIME_THREADS}
        environment = {**user_environment(str(self.scratch)), **env}
        traced = seccomp.traced_filter(architecture(), shows_paths=everyday_paths)
        request = marshal.dumps((list(argv), environment, traced, most, self._redirects if everyday_paths else None))
        if argv[0] != self._executable:
            self._executable = argv[0]
            self._host.name_executable(argv[0])
        self._host.is_idle = False
        with contextlib.suppress(OSError):  # If the launcher has gone, its last words say why.
            socket.send_fds(self._channel, [len(request).to_bytes(4, sys.byteorder)], streams)
            self._channel.sendall(request)
        self._expect("started")
        self._status, self._own_cpu, self._cpu_of_earlier_runs = None, {}, None

    def _expect(self, wanted: str) -> None:
        if (said := self._line(_START_SECONDS)) != wanted:
            self._fail(said or "no answer")

    def _line(self, seconds: float) -> str | None:
        while b"\n" not in self._unread:
            if self._channel.fileno() < 0:
                self._fail("it has been closed")
            if not self._answers.poll(seconds * 1000):
                return None
            try:
                data = self._channel.recv(4096)
            except ConnectionError:
                data = b""
            if not data:
                self._fail("its launcher has ended")
            self._unread += data
        line, _, self._unread = self._unread.partition(b"\n")
        return line.decode(errors="replace")

    def _fail(self, cause: str) -> NoReturn:
        self.close()
        raise GraderFault(f"The sandbox could not run a program: {cause}. Try `grader doctor`.")

    def wait(self, seconds: float) -> int | None:
        if self._status is None and (line := self._line(seconds)) is not None:
            word, status, limit = [*line.split(" ", 2), "", ""][:3]
            if word != "ended":
                self._fail(line)
            self._status, self._limit = int(status), limit or None
            self._host.is_idle = True  # The launcher says so only once every process of the run is gone.
        return self._status

    def pids(self) -> list[int]:
        return [process.pid for process in self._host.family()[self._below_launcher :]]

    def first_pid(self) -> int:
        return next(iter(measure.children(self._launcher)), 0) or super().first_pid()

    def stop(self) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while self.wait(0) is None:
            if limit := self._host.breach(thorough=False):  # The launcher itself may be stopped, and will not answer.
                self._limit, self._status = limit, -signal.SIGKILL
                self._host.kill()
            elif time.monotonic() > deadline:
                self._fail("a process does not end")
            for pid in self.pids():
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self.wait(_GLANCE_SECONDS)

    def usage(self) -> Usage:
        family = self._host.family()[self._below_launcher - 1 :]
        # The time of a child that nobody waits for is added to no parent's, so we also keep what we saw of each.
        self._own_cpu |= {process.pid: process.own_cpu_seconds for process in family}
        waited_for = sum(process.cpu_seconds for process in family)
        if self._cpu_of_earlier_runs is None and family:
            self._cpu_of_earlier_runs = family[0].cpu_seconds - family[0].own_cpu_seconds
        seen = sum(self._own_cpu.values()) + (self._cpu_of_earlier_runs or 0)
        return Usage(max(waited_for, seen), sum(process.memory_mb for process in family[1:]))

    def breach(self, thorough: bool = True) -> str | None:
        self.wait(0)
        return self._limit or self._host.breach(thorough)

    def reset_scratch(self, files: Mapping[str, bytes]) -> None:
        self._host.reset_scratch(files)

    def read_scratch(self, name: str) -> bytes | None:
        return self._host.read_scratch(name)

    def close(self) -> None:
        self._host.kill()
        self._channel.close()


class _Unconfined(ProcessSandbox):
    """For a user's own code, on any system. The limits are measured only when someone asks."""

    def __init__(self, limits: Limits) -> None:
        super().__init__(limits)
        self._folder, self._program_folder = new_scratch(), new_scratch()
        self.scratch, self._programs = self._folder.path, self._program_folder.path
        self._folder.file_mode = 0o755
        self._room = limits.disk_mb * MB
        self._process: subprocess.Popen[bytes] | None = None
        self._kill_on_exit: KillOnExit | None = None

    def start(self, argv: Sequence[str], env: Mapping[str, str], *streams: int, everyday_paths: bool = True) -> None:
        stdin, stdout, stderr = streams
        system = {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
        environment = {**system, **user_environment(str(self.scratch)), **env}
        try:
            self._process = subprocess.Popen(
                argv,
                env=environment,
                cwd=self.scratch,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                start_new_session=True,
            )
        except OSError as error:
            raise GraderFault(f"Could not start {argv[0]}: {error}") from error
        self._kill_on_exit = KillOnExit(self.scratch, self._programs)
        self._kill_on_exit.hold(self._process.pid)

    def wait(self, seconds: float) -> int | None:
        assert self._process
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
            self.stop()
        return self._process.returncode

    def _family(self) -> list[measure.Process]:
        return measure.family(self._process.pid, every_thread=True) if self._process and self._kill_on_exit else []

    def pids(self) -> list[int]:
        return [process.pid for process in self._family()]

    def stop(self) -> None:
        if self._process and self._kill_on_exit:
            if sys.platform != "win32":
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self._process.pid, signal.SIGKILL)
            self._process.kill()
            self._process.wait()
            self._kill_on_exit.release()
            self._kill_on_exit = None

    def usage(self) -> Usage:
        return Usage.of(self._family())

    def breach(self, thorough: bool = True) -> str | None:
        if thorough and (limit := passed_by(self._family(), self._limits)):
            return limit
        return "disk_mb" if self._folder.size(self._room) > self._room else None

    def reset_scratch(self, files: Mapping[str, bytes]) -> None:
        self._room = self._limits.disk_mb * MB + cost_of(files)
        self._folder.reset(files)

    def read_scratch(self, name: str) -> bytes | None:
        return self._folder.read(name, self._room)

    def close(self) -> None:
        self.stop()
        self._folder.remove()
        self._program_folder.remove()
