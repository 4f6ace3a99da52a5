"""The three ways in which a terminal program gets its input, and we learn that it wants more."""

import os
import select
import sys
import time
from abc import ABC, abstractmethod
from collections import deque
from pathlib import Path

from grader.running.run import Typed
from grader.running.terminal import waiting
from grader.running.transport import CHUNK, Pipes

_END = b"\xff"
"""The terminal's key for the end of input. No text in UTF-8 holds it."""
_MOST_AT_ONCE = 4000
"""A terminal drops what does not fit in its buffer."""


class Keyboard(ABC):
    """A keyboard is our side of a program's standard input and output."""

    stdin: int
    stdout: int
    echo = b""
    """What the program will print, if it shows what was just typed by itself."""
    read_at = -1
    """How many bytes the program had read, when its runtime last said that it reads."""
    last_output_seconds = 0
    """How long output may still be on its way when the program has ended."""

    @abstractmethod
    def started(self) -> None:
        """The program has its own copies of `stdin` and `stdout`."""

    @abstractmethod
    def type(self, line: Typed) -> None: ...

    @abstractmethod
    def read(self, timeout: float) -> bytes | None:
        """Empty after the timeout; None at the end of the output."""

    @abstractmethod
    def wanted(self, pid: int) -> waiting.Waiting:
        """Whether the program has read all that was typed, and waits for more."""

    @abstractmethod
    def close(self) -> None: ...


if sys.platform != "win32":
    import termios

    class PseudoTerminal(Keyboard):
        """It gives a line at a time, as a real one does, but has no echo and no keys that edit or interrupt."""

        def __init__(self, ends: tuple[int, int]) -> None:
            """The terminal outlasts the run, since a sandbox learns its name once. Nothing is left in it."""
            self._ours, self.stdin = ends[0], os.open(os.ttyname(ends[1]), os.O_RDWR | os.O_NOCTTY)
            for end in ends:
                termios.tcflush(end, termios.TCIFLUSH)
            self.stdout, self._identity = self.stdin, os.fstat(self.stdin)
            *_, speed, _, keys = termios.tcgetattr(self.stdin)
            keys = [{termios.VEOF: _END, termios.VMIN: b"\1"}.get(index, b"\0") for index in range(len(keys))]
            modes = [0, 0, termios.CS8 | termios.CREAD, termios.ICANON]
            termios.tcsetattr(self.stdin, termios.TCSANOW, [*modes, speed, speed, keys])
            termios.tcsetwinsize(self.stdin, (24, 80))
            self._output, self._input = select.poll(), select.poll()
            self._output.register(self._ours, select.POLLIN)
            self._input.register(self.stdin, select.POLLIN)
            self._unsent: deque[bytes] = deque()
            self._closed = False
            self._watcher: waiting.Watcher | None = None

        def started(self) -> None:
            """We keep the program's end, to ask it what is still unread."""

        def type(self, line: Typed) -> None:
            self._closed |= line is None
            data = b"" if line is None else f"{line}\n".encode(errors="replace")
            self._unsent.extend(data[at : at + _MOST_AT_ONCE] for at in range(0, len(data), _MOST_AT_ONCE))
            self._press_keys()

        def _press_keys(self) -> None:
            settings = termios.tcgetattr(self.stdin)
            by_lines = settings[3] & termios.ICANON
            if settings[3] & termios.ECHO:
                settings[3] &= ~termios.ECHO
                termios.tcsetattr(self.stdin, termios.TCSANOW, settings)
            data = self._unsent.popleft() if self._unsent else b""
            self.echo = b"" if by_lines else data
            if not data.endswith(b"\n"):
                data += settings[6][termios.VEOF] if by_lines else b"" if data else b"\4"
            os.write(self._ours, data)

        def read(self, timeout: float) -> bytes | None:
            if 0 < timeout < 0.001:  # A poll waits for whole milliseconds, and wakes us at each line of a reply.
                time.sleep(timeout)
                timeout = 0
            return os.read(self._ours, CHUNK) if self._output.poll(timeout * 1000) else b""

        def wanted(self, pid: int) -> waiting.Waiting:
            self._watcher = self._watcher or waiting.Watcher(pid, self._identity)
            # A poll first lets the kernel deliver what was typed, so no input is on its way while we look.
            answer = "no" if self._input.poll(0) else self._watcher.waits()
            if answer != "no" and (self._unsent or self._closed):
                self._press_keys()
                return "no"
            return answer

        def close(self) -> None:
            os.close(self.stdin)
            if self._watcher:
                self._watcher.close()


class AnnouncedPipes(Keyboard):
    """Where a wait cannot be seen from outside, our runtime announces each read."""

    last_output_seconds = 1

    def __init__(self) -> None:
        self._pipes = Pipes()
        self.stdin, self.stdout = self._pipes.host_stdin, self._pipes.host_stdout
        self._sent: int | None = 0

    def started(self) -> None:
        self._pipes.host_started()

    def type(self, line: Typed) -> None:
        if line is None or self._sent is None:
            self._sent = None
            self._pipes.end_input()
        else:
            self._pipes.send(data := f"{line}\n".encode(errors="replace"))
            self._sent += len(data)

    def read(self, timeout: float) -> bytes | None:
        return self._pipes.read(timeout)

    def wanted(self, pid: int) -> waiting.Waiting:
        return "yes" if self.read_at == self._sent else "no"

    def close(self) -> None:
        self._pipes.close()


class Redirection(AnnouncedPipes):
    """As with `< file` in a shell: all the input is there from the start, and nothing is typed."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._file = path.open("rb")
        self.stdin = self._file.fileno()
        super().type(None)

    def close(self) -> None:
        self._file.close()
        super().close()
