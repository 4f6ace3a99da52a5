"""A Python script as the host, with no engine between the test and the sandbox."""

import contextlib
import os
import pty
import sys
import tty
from dataclasses import replace
from pathlib import Path

from grader.sandbox.fork_server import ForkedHost, ForkServers
from grader.sandbox.isolation import Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import Contained, HostCommand
from tests.support import ROOT

HOST = ROOT / "grader/languages/python/host"
PRELUDE = """
import ctypes, os, sys
libc = ctypes.CDLL(None, use_errno=True)
def checked(answer):
    if answer == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return answer
def install(program):
    code = ctypes.create_string_buffer(program)
    checked(libc.prctl(22, 2, (ctypes.c_size_t * 2)(len(program) // 8, ctypes.addressof(code)), 0, 0))
def attempt(source):
    try:
        exec(source, globals())
    except OSError as error:
        print("refused:", error, flush=True)
    else:
        print("done", flush=True)
"""
SERVE = f"""
import sys
sys.path.append({str(HOST)!r})
from gradewright_host.fork_server import await_fork
if sys.argv[1:]:
    await_fork(in_namespaces=sys.argv[1] == "bubblewrap")
"""


class Forked(Isolation):
    """The same mechanism, for a script that is the fork of a server."""


FORKED = {"forked-bubblewrap": Forked("bubblewrap"), "forked-landlock": Forked("landlock")}


def served(command):
    return replace(command, argv=(*command.argv[:-1], SERVE + command.argv[-1]), readable=(*command.readable, HOST))


def python_command(source, forks=False):
    argv = (os.path.realpath(sys.executable), "-S", "-s", "-P", "-B", "-u", "-c", PRELUDE + source)
    return HostCommand(argv, {"LC_ALL": "C.UTF-8"}, (Path(os.__file__).parent,), forks)


class Script(contextlib.ExitStack):
    """It stays alive after its last line, so that it can be measured."""

    def __init__(self, source, isolation, limits=None, forks=False, servers=None):
        super().__init__()
        ours, theirs = pty.openpty()
        tty.setraw(theirs)
        self.terminal = self.enter_context(open(ours, "r+b", buffering=0))  # noqa: SIM115
        try:
            command = python_command(source + "\ninput()", forks)
            if isinstance(isolation, Forked):
                servers = servers or self.enter_context(contextlib.closing(ForkServers()))
                self.host = servers.start(served(command), isolation, limits or Limits(), theirs, theirs)
            else:
                self.host = Contained(command, isolation, limits or Limits(), theirs, theirs)
        finally:
            os.close(theirs)
        self.callback(self.host.kill)
        self.is_forked = isinstance(self.host, ForkedHost)

    def line(self):
        return self.terminal.readline().decode().rstrip("\n")

    def send(self, line):
        self.terminal.write(line.encode() + b"\n")


def attempt(source, isolation, names=None):
    """Either "done", or "refused: " and why. Any other error fails the test."""
    with Script(f"globals().update({names or {}!r})\nattempt({source!r})", isolation) as script:
        answer = script.line()
    assert answer == "done" or answer.startswith("refused:"), answer
    return answer
