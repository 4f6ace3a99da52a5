"""Reads a host's frames. It shares a process with student code, so all of them are untrusted, bounded and checked."""

import json
import re

import msgspec

from grader.running import events
from grader.running.object_calls import ProtocolError

LONGEST_FRAME = 4 << 20


Frame = (
    events.Ready | events.Wait | events.Value | events.Raised | events.Exit | events.Missing | events.Limit
    | events.Callback | events.Stderr | events.Log | events.At | events.Statement | events.Drew | events.Skipped
    | events.Traced | events.Spent | events.Died
)  # fmt: skip
_DECODER: msgspec.json.Decoder[Frame] = msgspec.json.Decoder(Frame)
_TURN = re.compile(rb'([^\0]*+)\0\["wait",(0|[1-9][0-9]{0,15})\]\n')
_ENCODER = json.JSONEncoder(check_circular=False, separators=(",", ":"))


def _decode(line: bytes) -> Frame:
    try:
        return _DECODER.decode(line)
    except (ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise ProtocolError from error


class FrameReader:
    """Splits the host's bytes into printed text and frames. A frame runs from a NUL to the end of its line."""

    def __init__(self) -> None:
        self._pending = bytearray()
        self._searched = 0

    def feed(self, data: bytes) -> None:
        self._pending += data

    def take_turn(self, most_bytes: int) -> tuple[bytes, int] | None:
        """Some printed text and the `millis` of a wait, if just those come next. Most of a dialogue is so."""
        if not (turn := _TURN.match(self._pending, 0, most_bytes)):
            return None
        found = bytes(turn[1]), int(turn[2])
        del self._pending[: turn.end()]
        self._searched = 0
        return found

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
                raise ProtocolError
            return None
        line, self._searched = bytes(pending[1:end]), 0
        del pending[: end + 1]
        return _decode(line) if line else b"\0"


def encode(*request: object) -> bytes:
    return f"{_ENCODER.encode(request)}\n".encode()
