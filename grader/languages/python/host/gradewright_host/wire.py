"""The channel to the grader: printed bytes as they are, and between them frames that start with a NUL."""

from __future__ import annotations

import _thread
import json
from os import _exit, close, dup, dup2, pipe, read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FLUSH_BYTES = 4000


_encode = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode


class Wire:
    def __init__(self) -> None:
        # Descriptor 0 becomes an empty pipe. Were it a terminal, `input` would read from it, and not from `sys.stdin`.
        self._requests = dup(0)
        reader, writer = pipe()
        dup2(reader, 0)
        close(reader)
        close(writer)
        self._incoming = b""
        self._outgoing = bytearray()
        self._lock = _thread.allocate_lock()

    def receive(self) -> list[Any]:
        """Return the next request. The end of input ends the process, since the grader is then gone."""
        self.flush()
        chunks = [self._incoming]
        while b"\n" not in chunks[-1]:
            try:
                chunk = read(self._requests, 65536)
            except OSError:
                chunk = b""
            if not chunk:
                _exit(0)
            chunks.append(chunk)
        line, _, self._incoming = b"".join(chunks).partition(b"\n")
        request: list[Any] = json.loads(line)
        return request

    def send(self, *frame: object) -> None:
        self._put(f"\0{_encode(frame)}\n".encode(errors="replace"))

    def print(self, data: bytes) -> None:
        self._put(data.replace(b"\0", b"\0\n"))  # An empty frame stands for a printed NUL.

    def _put(self, data: bytes) -> None:
        with self._lock:
            self._outgoing += data
        if len(self._outgoing) > FLUSH_BYTES:
            self.flush()

    def flush(self) -> None:
        with self._lock:
            try:
                while self._outgoing:
                    del self._outgoing[: write(1, self._outgoing)]
            except OSError:
                _exit(0)

    def send_unless_busy(self, *frame: object) -> None:
        """Send what is waiting, and any frame. A signal may have come in the middle of a write, which then does so."""
        if not self._lock.locked():
            if frame:
                self.send(*frame)
            self.flush()
