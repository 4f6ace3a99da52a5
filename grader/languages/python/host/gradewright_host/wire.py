"""The channel to the grader: printed bytes as they are, and between them frames that start with a NUL."""

from __future__ import annotations

import _thread
from _json import encode_basestring, encode_basestring_ascii, make_encoder, make_scanner
from os import _exit, close, dup, dup2, pipe, read, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

FLUSH_BYTES = 4000
_LONGEST_WRITE = 65536


class _Decoding:
    """The settings that `json` gives its scanner. It has no hooks."""

    strict, parse_int, parse_float, parse_constant = True, int, float, float

    def __getattr__(self, hook: str) -> None:
        return None


def _encoder(text: Any) -> Callable[[object], str]:
    def refuse(value: object) -> None:
        raise TypeError(f"{type(value).__name__} is not JSON")

    pieces = make_encoder(None, refuse, text, None, ":", ",", False, False, True)
    return lambda value: "".join(pieces(value, 0))


# These are the C parts of `json`. Its own imports would take a third of a host's start.
_decode = make_scanner(_Decoding())  # type: ignore[arg-type]
_encode, ascii_json = _encoder(encode_basestring), _encoder(encode_basestring_ascii)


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
        request: list[Any] = _decode(line.decode(), 0)[0]
        return request

    def send(self, *frame: object) -> None:
        self._outgoing += f"\0{_encode(frame)}\n".encode(errors="replace")
        if len(self._outgoing) > FLUSH_BYTES:
            self.flush()

    def print(self, data: bytes) -> None:
        self._outgoing += data.replace(b"\0", b"\0\n")  # An empty frame stands for a printed NUL.
        if len(self._outgoing) > FLUSH_BYTES:
            self.flush()

    def flush(self) -> None:
        with self._lock:
            try:
                while self._outgoing:
                    # Other threads add to it meanwhile, which they could not while `write` held it.
                    del self._outgoing[: write(1, self._outgoing[:_LONGEST_WRITE])]
            except OSError:
                _exit(0)

    def send_unless_busy(self, *frame: object) -> None:
        """Send what is waiting, and any frame. A signal may have come in the middle of a write, which then does so."""
        if not self._lock.locked():
            if frame:
                self.send(*frame)
            self.flush()
