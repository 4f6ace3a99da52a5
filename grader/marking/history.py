"""Every decision about marks, as a file that only grows: one line of JSON for each change. This is a stored format."""

import contextlib
import os
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import msgspec

from grader.errors import UsageError
from grader.marking.fields import Deduction, LineComment, Value, shown
from grader.storage import FORMAT, digest

__all__ = ["CLASS", "Change", "Clash", "Conflict", "Deduction", "Edit", "History", "LineComment", "Member"]

CLASS = ""
"""In place of a student, for what belongs to everybody: the reusable deductions."""


class Member(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who a student's id stands for."""

    name: str = ""
    ids: dict[str, str] = {}
    group: str = ""
    """The id of the work, where a group handed it in."""


class Edit(msgspec.Struct, frozen=True, omit_defaults=True):
    student: str
    field: str
    value: Value
    """None removes."""
    work: str = ""
    """The version of the work that it was made on."""


class Change(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    number: int
    at: datetime
    by: str
    reason: str = ""
    sheet: str = ""
    """The name of the marks sheet that it was read from."""
    undoes: int | None = None
    edits: tuple[Edit, ...]
    people: dict[str, Member] = {}
    """Who each id stood for then. An id can change; the decision stays with the person."""


@dataclass(frozen=True)
class Clash:
    student: str
    field: str
    yours: Value
    theirs: Value
    by: str
    at: datetime | None
    """None where it is the work that changed."""
    number: int

    def __str__(self) -> str:
        if self.at is None:
            return f"The work of {self.student} has changed since you opened it."
        whose, now = f" for {self.student}" if self.student else "", shown(self.field, self.theirs)
        did = f'set "{self.field}"{whose} to "{now}"' if now else f'removed "{self.field}"{whose}'
        return f"{self.by} {did} at {self.at.astimezone():%Y-%m-%d %H:%M} (change {self.number})."


class Conflict(UsageError):
    """Nothing was changed, because the view that it was decided on is out of date."""

    def __init__(self, clashes: Sequence[Clash]) -> None:
        more = f" There are {len(clashes) - 3} more such." if len(clashes) > 3 else ""
        super().__init__(f"Nothing was changed. {' '.join(map(str, clashes[:3]))}{more}")
        self.clashes = tuple(clashes)


class History:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.changes: list[Change] = []
        """Grows, unless the file was put back to an earlier state. Then it is a new list."""
        self._end = 0
        self._last_line = b""

    @property
    def identity(self) -> str:
        """Tells this history from another folder's."""
        return digest(self.changes[0].at) if self.changes else ""

    def read_on(self) -> None:
        """Takes in what others have added. A last line without its end was cut off by a crash, and never counted."""
        data = b""
        with contextlib.suppress(FileNotFoundError), self._path.open("rb") as file:
            file.seek(self._end - len(self._last_line))
            data = file.read()
        if not data.startswith(self._last_line):
            self.changes, self._end, self._last_line = [], 0, b""
            self.read_on()
            return
        for line in data[len(self._last_line) :].split(b"\n")[:-1]:
            self.changes.append(self._decoded(line))
            self._end, self._last_line = self._end + len(line) + 1, line + b"\n"

    def append(self, change: Change) -> None:
        """Whole and on the disk, or not at all. The caller holds the lock, and has read on under it."""
        line = msgspec.json.encode(change) + b"\n"
        with self._path.open("ab", buffering=0) as file:
            try:
                file.truncate(self._end)
                while line:
                    line = line[file.write(line) :]
                os.fsync(file.fileno())
            except OSError as error:
                with contextlib.suppress(OSError):
                    file.truncate(self._end)
                raise OSError(error.errno, error.strerror, str(self._path)) from error

    def _decoded(self, line: bytes) -> Change:
        where = f"{self._path}, line {len(self.changes) + 1}"
        try:
            change = msgspec.json.decode(line, type=Change)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise UsageError(f"{where} is damaged ({error}). Put the file back from a backup.") from None
        if change.format > FORMAT:
            raise UsageError(f"{where} was written by a newer Gradewright. Upgrade this one to use it.")
        if change.number != len(self.changes) + 1:
            raise UsageError(f"{where} is out of order. Put the file back from a backup.")
        return change
