"""What a host may say. It shares a process with student code, so all of it is untrusted, bounded and checked."""

import json
from typing import Annotated, Any, Literal

import msgspec

LONGEST_FRAME = 4 << 20
Millis = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


class Garbled(Exception):
    """Bytes that no host of ours would send."""


class _Frame(msgspec.Struct, array_like=True, frozen=True, tag=str.lower):
    pass


class Ready(_Frame, frozen=True):
    """The last run is over, and another may start."""


class Wait(_Frame, frozen=True):
    """The program is about to read a line."""

    millis: Millis


class Value(_Frame, frozen=True):
    value: Any
    millis: Millis


class ExceptionReport(msgspec.Struct, frozen=True):
    types: Annotated[list[str], msgspec.Meta(min_length=1, max_length=50)]
    message: str
    frames: list[tuple[str, int, str]]


class Raised(_Frame, frozen=True, tag="thrown"):
    exception: ExceptionReport
    millis: Millis


class Exit(_Frame, frozen=True):
    status: int
    millis: Millis


class Missing(_Frame, frozen=True):
    candidates: Annotated[list[str], msgspec.Meta(max_length=5000)]


class Limit(_Frame, frozen=True):
    limit: Literal["output_kb", "memory_mb", "disk_mb", "threads"]


class Callback(_Frame, frozen=True):
    listener: int
    method: str
    arguments: list[Any]
    millis: Millis
    waits: bool = True
    """False if the program has gone on without an answer."""


class Stderr(_Frame, frozen=True):
    text: str


class Log(_Frame, frozen=True):
    text: str


class At(_Frame, frozen=True):
    """Where the student's code is, innermost frame first: now and then in a slow step, and just before a Limit."""

    frames: Annotated[list[tuple[str, int, str]], msgspec.Meta(max_length=50)]
    waiting: bool = False
    """One of its threads is in a wait that will end by itself."""


class Died(_Frame, frozen=True):
    status: int


Frame = Ready | Wait | Value | Raised | Exit | Missing | Limit | Callback | Stderr | Log | At | Died
_DECODER: msgspec.json.Decoder[Frame] = msgspec.json.Decoder(Frame)
_ENCODER = json.JSONEncoder(check_circular=False, separators=(",", ":"))


def _decode(line: bytes) -> Frame:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise Garbled from error


class FrameReader:
    """Splits the host's bytes into printed text and frames. A frame runs from a NUL to the end of its line."""

    def __init__(self) -> None:
        self._pending = bytearray()
        self._searched = 0

    def feed(self, data: bytes) -> None:
        self._pending += data

    def take(self) -> bytes | Frame | None:
        """None until more has been fed."""
        pending = self._pending
        if not pending:
            return None
        if pending[0] != 0:
            end = pending.find(0)
            printed = bytes(pending if end < 0 else pending[:end])
            del pending[: len(printed)]
            return printed
        end = pending.find(b"\n", self._searched)
        if end < 0:
            self._searched = len(pending)
            if len(pending) > LONGEST_FRAME:
                raise Garbled
            return None
        line, self._searched = bytes(pending[1:end]), 0
        del pending[: end + 1]
        return _decode(line) if line else b"\0"


def encode(*request: object) -> bytes:
    return f"{_ENCODER.encode(request)}\n".encode()
