"""The two ways to be connected to a host: a pseudo-terminal through pexpect, and pipes where there is none."""

import os
import queue
import select
import sys
import threading
from collections.abc import Callable
from typing import Protocol

from grader.errors import UsageError

CHUNK = 65536


class Transport(Protocol):
    host_stdin: int
    host_stdout: int

    def host_started(self) -> None:
        """Let go of the host's ends, so that its death reads as the end of the stream."""

    def send(self, data: bytes) -> None:
        """Never blocks: what the host is not ready for goes out during later reads."""

    def read(self, timeout: float) -> bytes | None:
        """Empty after the timeout; None at the end of the stream."""

    def close(self) -> None: ...


def open_transport() -> Transport:
    return Terminal() if has_terminal() else Pipes()


def has_terminal() -> bool:
    chosen = os.environ.get("GRADER_TRANSPORT") or ("pipes" if sys.platform == "win32" else "pty")
    if chosen not in ("pty", "pipes"):
        raise UsageError(f"GRADER_TRANSPORT is {chosen!r}. Set it to pty or pipes, or unset it.")
    return chosen == "pty"


class Terminal:
    """Raw mode: no echo, no translation of line ends, and no limit on the length of a line."""

    def __init__(self) -> None:
        import tty

        from pexpect import EOF
        from pexpect.fdpexpect import fdspawn
        from pexpect.spawnbase import SpawnBase

        self._ours, self.host_stdin = os.openpty()
        self.host_stdout = self.host_stdin
        tty.setraw(self.host_stdin)
        os.set_blocking(self._ours, False)
        self._terminal: fdspawn[bytes] = fdspawn(self._ours)
        # fdspawn sets up a new poll for each read. One kept for all of them, then the base class's read, is quicker.
        self._await_bytes = _byte_waiter(self._ours)
        self._read, self._ended = SpawnBase.read_nonblocking, EOF
        self._unsent = b""

    def host_started(self) -> None:
        os.close(self.host_stdin)

    def send(self, data: bytes) -> None:
        self._unsent += data
        try:
            self._unsent = self._unsent[self._terminal.send(self._unsent) :]
        except BlockingIOError:
            pass
        except OSError:
            self._unsent = b""  # The next read finds the end of the stream.

    def read(self, timeout: float) -> bytes | None:
        while self._unsent:
            readable, writable, _ = select.select([self._ours], [self._ours], [], timeout)
            if readable:
                break
            if not writable:
                return b""
            self.send(b"")
        if not self._await_bytes(timeout * 1000):
            return b""
        try:
            data: bytes = self._read(self._terminal, CHUNK)
        except BlockingIOError:
            return b""
        except self._ended:
            return None
        return data

    def close(self) -> None:
        self._terminal.close()


def _byte_waiter(terminal: int) -> Callable[[float], object]:
    """A function that waits so many milliseconds for something to read. On macOS a terminal cannot be polled."""
    if sys.platform != "linux":
        return lambda millis: select.select([terminal], [], [], millis / 1000)[0]
    poll = select.poll()
    poll.register(terminal, select.POLLIN)
    return poll.poll


class Pipes:
    """Windows cannot wait on a pipe with a timeout, so a thread serves each direction."""

    def __init__(self) -> None:
        self.host_stdin, to_host = os.pipe()
        from_host, self.host_stdout = os.pipe()
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._incoming: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._room = threading.Semaphore(16)
        self._closed = False
        threading.Thread(target=self._write, args=(to_host,), daemon=True).start()
        threading.Thread(target=self._read, args=(from_host,), daemon=True).start()

    def host_started(self) -> None:
        os.close(self.host_stdin)
        os.close(self.host_stdout)

    def send(self, data: bytes) -> None:
        self._outgoing.put(data)

    def end_input(self) -> None:
        self._outgoing.put(None)

    def read(self, timeout: float) -> bytes | None:
        try:
            data = self._incoming.get(timeout=timeout)
        except queue.Empty:
            return b""
        self._room.release()
        if not data:
            self._incoming.put(b"")
        return data or None

    def close(self) -> None:
        self._closed = True
        self._outgoing.put(None)
        self._room.release()

    def _write(self, descriptor: int) -> None:
        try:
            while data := self._outgoing.get():
                while data:
                    data = data[os.write(descriptor, data) :]
        except OSError:
            pass  # The next read finds the end of the stream.
        finally:
            os.close(descriptor)

    def _read(self, descriptor: int) -> None:
        with open(descriptor, "rb", buffering=0) as pipe:
            while self._room.acquire() and not self._closed and (data := pipe.read(CHUNK)):
                self._incoming.put(data)
        self._incoming.put(b"")
