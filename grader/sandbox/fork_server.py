"""Starts hosts as forks of one process that never meets student code, which spares each the start of its runtime.

The server is contained like a host, but for the seccomp filter, and its working folder holds those of its hosts. A new
fork narrows that to its own folder, by the same mechanism, and adds the filter. Only then is it told of any student.
The server's side is in the host: languages/python/host/gradewright_host/fork_server.py.
"""

import contextlib
import itertools
import marshal
import os
import signal
import socket
import struct
import subprocess
import threading
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from grader.errors import GraderFault
from grader.sandbox import bubblewrap, measure, seccomp
from grader.sandbox.launch import NO_ISOLATION, HostCommand, Isolation, user_environment
from grader.sandbox.limits import Limits
from grader.sandbox.process import Contained, HostProcess
from grader.sandbox.scratch import Scratch, new_scratch
from grader.sandbox.syscalls import Call, architecture
from grader.sandbox.visible_files import view_of

_ANSWER_SECONDS = 60
_CREDENTIALS = struct.Struct("iII")
_DIE_WITH_PARENT: Call = ("prctl", 1, 9, 0, 0, 0)


class ForkServers:
    """The fork servers of one toolchain, each started when it is first needed. Closing them ends their hosts."""

    def __init__(self) -> None:
        self._servers: dict[object, _Server] = {}
        self._failed: set[object] = set()
        self._lock = threading.Lock()

    def start(self, command: HostCommand, isolation: Isolation, limits: Limits, stdin: int, stdout: int) -> Contained:
        """Where a fork cannot confine itself, as under some AppArmor profiles, each host is started from nothing."""
        key = (command.argv, command.readable, isolation, limits)
        if isolation != NO_ISOLATION and key not in self._failed:
            try:
                with self._lock:
                    if key not in self._servers:
                        self._servers[key] = _Server(command, isolation, limits)
                return ForkedHost(self._servers[key], command, isolation, limits, stdin, stdout)
            except GraderFault:
                self._failed.add(key)
        return Contained(command, isolation, limits, stdin, stdout)

    def close(self) -> None:
        self._failed.clear()
        while self._servers:
            self._servers.popitem()[1].close()


class _Server:
    """A request is a host's number and a channel. The first with a number forks that host, and the second reaps it."""

    def __init__(self, command: HostCommand, isolation: Isolation, limits: Limits) -> None:
        serving = replace(command, argv=(*command.argv, isolation.name), serves_hosts=True)
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs, contextlib.ExitStack() as on_failure:
            on_failure.callback(self._requests.close)
            self._process = Contained(serving, isolation, limits, theirs.fileno(), subprocess.DEVNULL)
            on_failure.pop_all()
        self.folder = self._process.scratch
        self.numbers = itertools.count()

    @contextlib.contextmanager
    def request(self, number: int) -> Iterator[socket.socket]:
        channel, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with channel:
            with theirs:
                channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
                channel.settimeout(_ANSWER_SECONDS)
                socket.send_fds(self._requests, [b"%d" % number], [theirs.fileno()], socket.MSG_NOSIGNAL)
            yield channel

    def close(self) -> None:
        self._process.kill()
        self._requests.close()


class _Fork:
    """A process whose parent is the server."""

    def __init__(self, server: _Server, number: int, pid: int) -> None:
        self._server, self._number = server, number
        self.pid = pid
        self.returncode: int | None = None

    def wait(self) -> int:
        with contextlib.suppress(OSError), self._server.request(self._number) as channel:
            channel.recv(1)
        self.returncode = -signal.SIGKILL
        return self.returncode


class ForkedHost(Contained):
    """A host that a fork server made. It has the server's resource limits, which are those of any host."""

    def __init__(
        self, server: _Server, command: HostCommand, isolation: Isolation, limits: Limits, stdin: int, stdout: int
    ) -> None:
        self._server = server
        super().__init__(command, isolation, limits, stdin, stdout)

    def _new_folder(self) -> Scratch:
        return new_scratch(self._server.folder)

    @property
    def _ends_with_its_server(self) -> bool:
        return self._isolation.name == "bubblewrap"  # Its namespace lies inside the server's.

    def _launch(self, command: HostCommand, stdin: int, stdout: int) -> HostProcess:
        with self._server.request(number := next(self._server.numbers)) as channel:
            greeting, credentials, _, _ = channel.recvmsg(16, socket.CMSG_SPACE(_CREDENTIALS.size))
            if not greeting:
                raise OSError("the fork server has ended")
            self._process = fork = _Fork(self._server, number, _CREDENTIALS.unpack(credentials[0][2])[0])
            scratch = os.fsencode(self.scratch)
            with self._narrowing(command, self.scratch) as (narrowing, rules):
                calls = [("setsid",), *narrowing, ("dup2", 1, 2), ("chdir", scratch), _DIE_WITH_PARENT]
                environment = user_environment(str(self.scratch)) | ({} if rules else {"PWD": str(self.scratch)})
                own_pid = fork.pid if rules else bubblewrap.HOST_PID
                program = seccomp.host_filter(architecture(), pid=own_pid, forks=command.forks)
                socket.send_fds(channel, [marshal.dumps((environment, calls, program))], [stdin, stdout, *rules])
            if channel.recv(16) != b"confined":
                raise OSError("a fork could not confine itself")
        return fork

    @contextlib.contextmanager
    def _narrowing(self, command: HostCommand, scratch: Path) -> Iterator[tuple[list[Call], list[int]]]:
        """The calls that shut a fork in its own folder, and Landlock's rules, which it gets as descriptor 2."""
        if self._isolation.name == "bubblewrap":
            yield bubblewrap.narrowing(scratch), []
            return
        from grader.sandbox import landlock

        view = view_of(command.argv[0], command.readable)
        with landlock.ruleset(view, str(scratch), self._isolation.landlock_abi) as rules:
            yield [landlock.restricting(2)], [rules]

    def _end(self, process: HostProcess) -> None:
        """A fork that leads no group yet has ended with its channel."""
        self._end_group(process, measure.children(process.pid))
