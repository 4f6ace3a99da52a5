"""A Python script as the host, with no engine between the test and the sandbox."""

import contextlib
import os
import pty
import sys
import tty
from pathlib import Path

from grader.sandbox.limits import Limits
from grader.sandbox.process import Contained, HostCommand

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


def python_command(source, forks=False):
    argv = (os.path.realpath(sys.executable), "-S", "-s", "-P", "-B", "-u", "-c", PRELUDE + source)
    return HostCommand(argv, {"LC_ALL": "C.UTF-8"}, (Path(os.__file__).parent,), forks)


class Script(contextlib.ExitStack):
    """It stays alive after its last line, so that it can be measured."""

    def __init__(self, source, isolation, limits=None, forks=False):
        super().__init__()
        ours, theirs = pty.openpty()
        tty.setraw(theirs)
        self.terminal = self.enter_context(open(ours, "r+b", buffering=0))  # noqa: SIM115
        try:
            command = python_command(source + "\ninput()", forks)
            self.host = Contained(command, isolation, limits or Limits(), theirs, theirs)
        finally:
            os.close(theirs)
        self.callback(self.host.kill)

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
