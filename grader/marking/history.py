"""Every decision about marks, as a file that only grows: one line of JSON for each change. This is a stored format."""

import contextlib
import os
from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Protocol

import msgspec

from grader.errors import UsageError
from grader.marking.fields import Deduction, LineComment, Value
from grader.migrations.history import HistoryUpgrade
from grader.storage import digest

__all__ = ["CLASS", "Change", "Conflict", "Deduction", "Edit", "History", "LineComment", "Member"]

FORMAT = 2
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
    deductions_as_of: int = 0
    """A typed mark includes the item's deductions as they stood after this change. Later ones move it."""
    row_stamp: str | None = None
    """The `as of` cell of the row that it was read from, which tells the copies of a sheet apart. None if unknown."""


class Change(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    number: int
    at: datetime
    by: str
    reason: str = ""
    sheet: str = ""
    """The name of the marks sheet that it was read from."""
    undoes: int | None = None
    request: str = ""
    """Names the desk's request, so that sending it again changes nothing."""
    edits: tuple[Edit, ...]
    people: dict[str, Member] = {}
    """Who each id stood for then. An id can change; the decision stays with the person."""


class Clash(Protocol):
    """Something that has changed since a marker's page showed it."""

    @property
    def student(self) -> str: ...

    def sentence(self, titles: Mapping[str, str]) -> str: ...


class ChangedWork(msgspec.Struct, frozen=True):
    student: str

    def sentence(self, titles: Mapping[str, str]) -> str:
        return "The work has changed since you opened it."


class Conflict(UsageError):
    """No mark was changed, because the view that it was decided on is out of date."""

    def __init__(self, clashes: Sequence[Clash], question: int | None = None) -> None:
        self.clashes = tuple(clashes)
        self.question = question
        """The number under which the change is kept until somebody chooses, if it is."""
        super().__init__(self.describe({}, {}))

    def describe(self, titles: Mapping[str, str], names: Mapping[str, str]) -> str:
        """With these words for fields and for students, in place of their ids."""
        sentences = [
            (f"For {names.get(clash.student, clash.student)}: " if clash.student else "") + clash.sentence(titles)
            for clash in self.clashes[:3]
        ]
        more = f" There are {len(self.clashes) - 3} more such." if len(self.clashes) > 3 else ""
        return f"Nothing was changed. {' '.join(sentences)}{more}"


class History:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.changes: list[Change] = []
        """Grows, unless the file was put back to an earlier state. Then it is a new list."""
        self._end = 0
        self._last_line = b""
        self._upgrade = HistoryUpgrade()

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
            self._upgrade = HistoryUpgrade()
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
            stored = msgspec.json.decode(line)
            if stored["format"] > FORMAT:
                raise UsageError(f"{where} was written by a newer Gradewright. Upgrade this one to use it.")
            if stored["format"] < FORMAT:
                self._upgrade.apply(stored)
            change = msgspec.convert(stored, Change)
        except (msgspec.DecodeError, ValueError, LookupError, TypeError, AttributeError) as error:
            raise UsageError(f"{where} is damaged ({error}). Put the file back from a backup.") from None
        if change.number != len(self.changes) + 1:
            raise UsageError(f"{where} is out of order. Put the file back from a backup.")
        return change
