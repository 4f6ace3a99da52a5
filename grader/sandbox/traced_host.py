"""A host that may start programs: it runs under the launcher, and asks us for what the sandbox does not give it."""

import contextlib
import os
import socket
import sys
import threading
import time

from grader.sandbox import measure
from grader.sandbox.fork_server import ForkServers
from grader.sandbox.launch import HostCommand, Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import Contained, Usage
from grader.sandbox.process_sandbox import open_process_sandbox

_GLANCE_SECONDS = 0.05
_MOST_TERMINALS = 1000


class TracedHost:
    """It serves one run, and stands where a `Contained` does. The host's error stream is a socket for its requests.

    `c` asks for a clock that a busy machine does not hurry: CPU time while a program computes, and real time while
    all of them wait. `t` asks for the two ends of a new terminal, and `k` that the host's programs be ended.
    """

    run_filter = b""

    def __init__(self, command: HostCommand, isolation: Isolation, limits: Limits, stdin: int, stdout: int) -> None:
        self._sandbox = open_process_sandbox(command.readable, isolation, limits)
        self.breach, self.read_scratch = self._sandbox.breach, self._sandbox.read_scratch
        self.reset_scratch = self._sandbox.reset_scratch
        self._measuring = threading.Lock()
        self._requests, theirs = socket.socketpair()
        try:
            with theirs:
                self._sandbox.start(command.argv, command.env, stdin, stdout, theirs.fileno())
        except BaseException:
            self._requests.close()
            self._sandbox.close()
            raise
        self._sandbox.unname_executable()
        self._server = threading.Thread(target=self._serve, daemon=True)
        self._server.start()

    def usage(self) -> Usage:
        with self._measuring:
            return self._sandbox.usage()

    def kill(self) -> None:
        with contextlib.suppress(OSError):
            self._requests.shutdown(socket.SHUT_RDWR)
        self._server.join()
        self._requests.close()
        self._sandbox.close()

    def _serve(self) -> None:
        clock, cpu, then, terminals = 0.0, 0.0, time.monotonic(), 0
        self._requests.settimeout(_GLANCE_SECONDS)
        with contextlib.suppress(OSError):
            while (request := self._next_request()) != b"":
                used, now = self.usage().cpu_seconds, time.monotonic()
                is_busy = any(map(measure.wants_cpu, self._sandbox.pids()[bool(request) :]))  # A host that asks waits.
                clock += min(max(used - cpu, 0), now - then) if is_busy else min(now - then, 2 * _GLANCE_SECONDS)
                cpu, then = used, now
                if request == b"k":
                    self._end_programs()
                if request == b"t" and (terminals := terminals + 1) <= _MOST_TERMINALS:
                    self._send_terminal()
                elif request:
                    self._requests.sendall(b"%16.3f" % clock)

    def _next_request(self) -> bytes | None:
        try:
            return self._requests.recv(1)
        except TimeoutError:
            return None

    def _end_programs(self) -> None:
        import psutil

        while programs := self._sandbox.pids()[1:]:
            were_running = any(map(measure.running, programs))  # One that has ended stays until it is waited for.
            for pid in programs:
                with contextlib.suppress(psutil.Error):
                    psutil.Process(pid).kill()
            if not were_running:
                return
            time.sleep(0.005)

    def _send_terminal(self) -> None:
        """Its settings cannot be changed in the sandbox, so it comes as a test wants it: without echo."""
        import termios

        ends = os.openpty()
        try:
            settings = termios.tcgetattr(ends[1])
            settings[3] &= ~termios.ECHO
            termios.tcsetattr(ends[1], termios.TCSANOW, settings)
            termios.tcsetwinsize(ends[1], (24, 80))
            socket.send_fds(self._requests, [b"t"], ends)
        finally:
            for end in ends:
                os.close(end)


def contain(
    command: HostCommand, isolation: Isolation, limits: Limits, stdin: int, stdout: int
) -> Contained | TracedHost:
    """Windows has no sandbox, and no socket that a process could be given."""
    if isinstance(command.fork_servers, ForkServers):
        return command.fork_servers.start(command, isolation, limits, stdin, stdout)
    kind = TracedHost if command.traced and sys.platform != "win32" else Contained
    return kind(command, isolation, limits, stdin, stdout)
