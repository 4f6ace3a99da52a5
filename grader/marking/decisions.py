"""What the history comes to for each student of the class as it is now."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec

from grader.errors import UsageError
from grader.marking import fields
from grader.marking.fields import Deduction, LineComment, Value
from grader.marking.history import CLASS, Change, Clash, Conflict, Edit, History, Member
from grader.marking.identity import People
from grader.result import Flag


@dataclass(frozen=True)
class Entry:
    """One edit, as it reached one student."""

    change: Change
    student: str
    field: str
    before: Value
    after: Value
    work: str
    doubt: str = ""
    subject: str = ""
    """What to call a field whose name holds only a key."""

    @property
    def number(self) -> int:
        return self.change.number

    @property
    def at(self) -> datetime:
        return self.change.at

    @property
    def by(self) -> str:
        return self.change.by

    @property
    def reason(self) -> str:
        return self.change.reason

    @property
    def undoes(self) -> int | None:
        return self.change.undoes

    @property
    def words(self) -> str:
        if self.field == fields.CONFIRMED:
            return "checked the marks against the work" if self.after else "took back the check of the marks"
        before, after = (fields.shown(self.field, value) for value in (self.before, self.after))
        if self.student != CLASS and self.field.startswith(fields.DEDUCTION):
            return f"{'applied' if after else 'removed'} {self.subject}"
        return f"{self.subject or self.field}: {before or '(empty)'} -> {after or '(empty)'}"


class Decided(msgspec.Struct, frozen=True):
    """All that people have decided which bears on one student's Result."""

    values: dict[str, Value] = {}
    made_on: dict[str, str] = {}
    """For each field that judges the work: the version that it was set on."""
    confirmed_on: dict[str, str] = {}
    """Likewise, the version that it was last checked against."""
    deductions: dict[str, Deduction] = {}
    flags: tuple[Flag, ...] = ()

    def stale(self, versions: Collection[str]) -> list[str]:
        """The fields that were set on other work than this."""
        return [
            field
            for field, work in self.made_on.items()
            if work and work not in versions and self.confirmed_on.get(field) not in versions
        ]


class Decisions:
    def __init__(self, history: History, members: Mapping[str, Member]) -> None:
        self.history = history
        self.people = People(members)
        self._restart()
        self.catch_up()

    def _restart(self) -> None:
        self._changes = self.history.changes
        self.version = 0
        self._entries: dict[str, list[Entry]] = {}
        self._latest: dict[str, dict[str, Entry]] = {}

    def catch_up(self) -> set[str]:
        """Reads the new changes, and gives the students whose Results they bear on."""
        self.history.read_on()
        touched: set[str] = set()
        if self._changes is not self.history.changes:
            touched |= self._latest.keys()
            self._restart()
        reworded = set()
        for change in self._changes[self.version :]:
            for edit in change.edits:
                reached = self._apply(change, edit)
                if edit.student == CLASS:
                    reworded.add(edit.field.removeprefix(fields.DEDUCTION))
                elif edit.field not in (fields.MARKER, fields.LOOKED):
                    touched.update(reached)
        self.version = len(self._changes)
        touched.update(student for key in reworded for student in self.holders(key))
        return touched & self.people.members.keys()

    def values(self, student: str) -> dict[str, Value]:
        latest = self._latest.get(student, {})
        return {field: entry.after for field, entry in latest.items() if entry.after is not None}

    def latest(self, student: str, field: str) -> Entry | None:
        return self._latest.get(student, {}).get(field)

    def entries(self, student: str | None = None) -> list[Entry]:
        """Oldest first."""
        if student is not None:
            return list(self._entries.get(student, ()))
        return sorted((entry for held in self._entries.values() for entry in held), key=lambda entry: entry.number)

    def strangers(self) -> list[str]:
        """The ids with decisions that reach nobody in the class."""
        return [s for s in self._latest if s != CLASS and s not in self.people.members and self.values(s)]

    def deductions(self) -> dict[str, Deduction]:
        """In the order in which they were made."""
        made = self.values(CLASS).items()
        return {field.removeprefix(fields.DEDUCTION): value for field, value in made if isinstance(value, Deduction)}

    def holders(self, key: str) -> list[str]:
        return [student for student in self.people.members if key in _applied(self.values(student))]

    def decided(self, student: str) -> Decided:
        if student not in self._latest:
            return Decided()
        latest = self._latest[student]
        values = self.values(student)
        values.pop(fields.MARKER, None)
        values.pop(fields.LOOKED, None)
        checked = values.pop(fields.CONFIRMED, 0)
        unchecked = [latest[field] for field in values if latest[field].number > float(str(checked))]
        judged = [field for field in values if fields.judges_the_work(field)]
        since = {entry.field for entry in unchecked}
        made = self.deductions()
        return Decided(
            {field: value for field, value in values.items() if not field.startswith(fields.UNAPPLIED)},
            {field: latest[field].work for field in judged},
            {field: latest[fields.CONFIRMED].work for field in judged if field not in since},
            {key: made[key] for key in _applied(values) if key in made},
            tuple(dict.fromkeys(filter(None, (self._flag(entry) for entry in unchecked)))),
        )

    def refuse_clashes(self, edits: Iterable[Edit], seen: int) -> None:
        clashes = [
            _clash(entry, edit.value)
            for edit in edits
            if (entry := self.latest(edit.student, edit.field))
            and entry.number > seen
            and entry.after != edit.value
            and edit.field not in (fields.CONFIRMED, fields.LOOKED)
        ]
        if clashes:
            raise Conflict(clashes)

    def undoing(self, number: int) -> tuple[list[Edit], dict[str, Member]]:
        """The edits that put back what a change replaced, and who they are about."""
        if not 1 <= number <= self.version:
            raise UsageError(f"There is no change {number}. `grader history` lists those that there are.")
        change = self._changes[number - 1]
        edits, clashes = [], []
        for edit in change.edits:
            student = self._reached(change, edit)[0][0]
            entries = [entry for entry in self._entries[student] if entry.field == edit.field]
            earlier = next((entry for entry in reversed(entries) if entry.number < number), None)
            edits.append(
                Edit(edit.student, edit.field, earlier.after if earlier else None, earlier.work if earlier else "")
            )
            if entries[-1].after != edit.value:
                clashes.append(_clash(entries[-1], edits[-1].value))
        if clashes:
            raise Conflict(clashes)
        return edits, change.people

    def _reached(self, change: Change, edit: Edit) -> tuple[Sequence[str], str]:
        if edit.student == CLASS:
            return [CLASS], ""
        found = self.people.reached_by(edit.student, change.people.get(edit.student, Member()), edit.field)
        return found.students or [edit.student], found.doubt

    def _apply(self, change: Change, edit: Edit) -> Sequence[str]:
        students, doubt = self._reached(change, edit)
        subject = "comment on lines" if edit.field.startswith(fields.LINE) else ""
        if edit.field.startswith(fields.DEDUCTION):
            made = self.latest(CLASS, edit.field)
            named = edit.student != CLASS and made and fields.shown(edit.field, made.after or made.before)
            subject = f'"{named}"' if named else "reusable deduction"
        for student in students:
            before = latest.after if (latest := self.latest(student, edit.field)) else None
            entry = Entry(change, student, edit.field, before, edit.value, edit.work, doubt, subject)
            self._entries.setdefault(student, []).append(entry)
            self._latest.setdefault(student, {})[edit.field] = entry
        return students

    def _flag(self, entry: Entry) -> Flag | None:
        if not entry.field.startswith(fields.UNAPPLIED):
            return Flag("marked_under_another_id", entry.doubt) if entry.doubt else None
        field = entry.field.removeprefix(fields.UNAPPLIED)
        kept = self.latest(entry.student, field)
        if kept is None or kept.number > entry.number:
            return None
        return Flag(
            "stale_sheet",
            f'An older copy of {entry.change.sheet} has "{entry.after}" under "{field}". That is not used, as '
            f"{_clash(kept, None)} Enter it again if it is right.",
        )


def _applied(values: Mapping[str, Value]) -> list[str]:
    direct = (field.removeprefix(fields.DEDUCTION) for field in values if field.startswith(fields.DEDUCTION))
    on_lines = (value.deduction for value in values.values() if isinstance(value, LineComment) and value.deduction)
    return list(dict.fromkeys((*direct, *on_lines)))


def _clash(entry: Entry, yours: Value) -> Clash:
    return Clash(entry.student, entry.field, yours, entry.after, entry.by, entry.at, entry.number)
