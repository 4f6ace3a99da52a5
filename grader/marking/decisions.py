"""What the history comes to for each student of the class as it is now."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

import msgspec

from grader.marking import fields
from grader.marking.fields import Deduction, LineComment, Question, Value
from grader.marking.history import CLASS, Change, Edit, History, Member
from grader.marking.student_matching import People
from grader.result import Flag


@dataclass(frozen=True)
class Entry:
    """One edit, as it reached one student."""

    change: Change
    student: str
    edit: Edit
    before: Value
    doubt: str
    subject: str
    """What people call the field, whose own name may hold only a key."""

    @property
    def field(self) -> str:
        return self.edit.field

    @property
    def after(self) -> Value:
        return self.edit.value

    @property
    def work(self) -> str:
        return self.edit.work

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

    def words(self, titles: Mapping[str, str]) -> str:
        """A line of the history. `titles` says what to call some fields."""
        if self.field == fields.CONFIRMED:
            return "checked the marks against the work" if self.after else "took back the check of the marks"
        subject = titles.get(fields.asked_about(self.field), self.subject)
        before, after = (fields.shown(self.field, value) for value in (self.before, self.after))
        if self.field.startswith(fields.QUESTION):
            if not isinstance(self.after, Question):
                return f"settled a conflict over {subject}"
            field = fields.asked_about(self.field)
            return f"not applied, as it conflicts: {fields.describe_edit(field, self.after.values[field], subject)}"
        if self.student != CLASS and self.field.startswith(fields.DEDUCTION):
            return fields.describe_edit(self.field, self.after, subject)
        return f"{subject}: {before or '(empty)'} -> {after or '(empty)'}"

    def sentence(self, titles: Mapping[str, str]) -> str:
        did = fields.describe_edit(self.field, self.after, titles.get(self.field, self.subject))
        if self.field.startswith(fields.QUESTION):
            did = self.words(titles) if self.after is None else "made another change that is not applied"
        return f"{self.by} {did} at {self.at.astimezone():%Y-%m-%d %H:%M} (change {self.number})."


class Decided(msgspec.Struct, frozen=True):
    """All that people have decided which bears on one student's Result."""

    values: dict[str, Value] = {}
    made_on: dict[str, str] = {}
    """For each field that judges the work: the version that it was set on."""
    confirmed_on: dict[str, str] = {}
    """Likewise, the version that it was last checked against."""
    deductions: dict[str, Deduction] = {}
    included: dict[str, dict[str, float]] = {}
    """For each item with a typed mark: the points of the deductions that it already includes, by their keys."""
    flags: tuple[Flag, ...] = ()
    has_question: bool = False
    applied_again: tuple[str, ...] = ()
    """The keys of included deductions that were removed since, and then applied anew."""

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

    def values(self, student: str, as_of: int | None = None) -> dict[str, Value]:
        """Now, or as they were after the change with that number."""
        latest = self._latest_entries(student, as_of)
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

    def deductions(self, as_of: int | None = None) -> dict[str, Deduction]:
        """In the order in which they were made."""
        made = self.values(CLASS, as_of).items()
        return {field.removeprefix(fields.DEDUCTION): value for field, value in made if isinstance(value, Deduction)}

    def holders(self, key: str) -> list[str]:
        return [student for student in self.people.members if key in _applied_deduction_keys(self.values(student))]

    def decided(self, student: str, as_of: int | None = None) -> Decided:
        if student not in self._latest:
            return Decided()
        latest = self._latest_entries(student, as_of)
        values = {f: v for f, v in self.values(student, as_of).items() if not f.startswith(fields.QUESTION)}
        values.pop(fields.MARKER, None)
        values.pop(fields.LOOKED, None)
        checked = values.pop(fields.CONFIRMED, 0)
        unchecked = [latest[field] for field in values if latest[field].number > float(str(checked))]
        judged = [field for field in values if fields.judges_the_work(field)]
        since = {entry.field for entry in unchecked}
        typed = {
            field.removeprefix(fields.MARK): latest[field].edit for field in values if field.startswith(fields.MARK)
        }
        included = {item: self._item_deductions(student, item, edit.deductions_as_of) for item, edit in typed.items()}
        return Decided(
            values,
            {field: latest[field].work for field in judged},
            {field: latest[fields.CONFIRMED].work for field in judged if field not in since},
            self._deductions_of(student, as_of),
            {item: points for item, points in included.items() if points},
            tuple(dict.fromkeys(Flag("marked_under_another_id", entry.doubt) for entry in unchecked if entry.doubt)),
            bool(self.questions(student)),
            tuple(
                key
                for item, keys in included.items()
                for key in keys
                if self._applied_since(student, key, as_of) > typed[item].deductions_as_of
            ),
        )

    def questions(self, student: str) -> list[tuple[Entry, Question]]:
        """Those that are open. Entering a question's values in the ordinary way answers it too."""
        found = []
        for entry in self._latest.get(student, {}).values():
            if isinstance(question := entry.after, Question) and not question.agreed:
                later = [(one.field, one.after) for one in self._entries[student] if one.number > entry.number]
                if not all(wanted in later for wanted in question.values.items()):
                    found.append((entry, question))
        return found

    def timeline(self, student: str) -> list[Entry]:
        """The student's entries, with those of the reusable deductions that they ever had. Oldest first."""
        own = self._entries.get(student, [])
        keys = {key for entry in own for key in _applied_deduction_keys({entry.field: entry.after})}
        if student == CLASS or not keys:
            return list(own)
        shared = (one for one in self._entries.get(CLASS, ()) if one.field.removeprefix(fields.DEDUCTION) in keys)
        return sorted((*own, *shared), key=lambda entry: entry.number)

    def state(self, student: str, field: str, as_of: int | None = None) -> tuple[Value, dict[str, float]]:
        """A field's value and, for an item's mark, the points of the deductions on that item."""
        item = field.removeprefix(fields.MARK)
        return self.values(student, as_of).get(field), self._item_deductions(
            student, item, as_of
        ) if item != field else {}

    def changes_to(self, student: str, field: str, since: int = 0) -> list[Entry]:
        """The entries that changed a field. An item's mark is also changed by its deductions."""

        def changed_it(entry: Entry) -> bool:
            if entry.field == field and entry.student == student:
                return True
            if not field.startswith(fields.MARK) or not entry.field.startswith((fields.DEDUCTION, fields.LINE)):
                return False
            return self.state(student, field, entry.number)[1] != self.state(student, field, entry.number - 1)[1]

        return [entry for entry in self.timeline(student) if entry.number > since and changed_it(entry)]

    def subject(self, edit: Edit) -> str:
        """What people call the edit's field."""
        field = fields.asked_about(edit.field)
        if field.startswith(fields.LINE):
            comment = edit.value.values[field] if isinstance(edit.value, Question) else edit.value
            key = comment.deduction if isinstance(comment, LineComment) else None
            named = f" with {self.subject(Edit(edit.student, fields.deduction(key), True))}" if key else ""
            return f"a comment on lines{named}"
        if field.startswith(fields.DEDUCTION):
            made = self.latest(CLASS, field)
            return fields.quoted(field, made.after or made.before) if edit.student and made else "a reusable deduction"
        return field

    def reached(self, change: Change, edit: Edit) -> tuple[Sequence[str], str]:
        """The students whom an edit is about now, and any doubt about that."""
        if edit.student == CLASS:
            return [CLASS], ""
        found = self.people.reached_by(edit.student, change.people.get(edit.student, Member()), edit.field)
        return found.students or [edit.student], found.doubt

    def _apply(self, change: Change, edit: Edit) -> Sequence[str]:
        students, doubt = self.reached(change, edit)
        subject = self.subject(edit)
        for student in students:
            before = latest.after if (latest := self.latest(student, edit.field)) else None
            entry = Entry(change, student, edit, before, doubt, subject)
            self._entries.setdefault(student, []).append(entry)
            self._latest.setdefault(student, {})[edit.field] = entry
        return students

    def _latest_entries(self, student: str, as_of: int | None) -> dict[str, Entry]:
        if as_of is None:
            return self._latest.get(student, {})
        return {entry.field: entry for entry in self._entries.get(student, ()) if entry.number <= as_of}

    def _deductions_of(self, student: str, as_of: int | None) -> dict[str, Deduction]:
        keys = _applied_deduction_keys(self.values(student, as_of))
        made = self.deductions(as_of) if keys else {}
        return {key: made[key] for key in keys if key in made}

    def _applied_since(self, student: str, key: str, as_of: int | None) -> int:
        """The number of the change since which a student has a deduction, or 0. A removal that was undone is none."""
        number = self.version if as_of is None else as_of
        if key not in _applied_deduction_keys(self.values(student, number)):
            return 0
        earlier = (entry for entry in reversed(self._entries[student]) if entry.number <= number)
        first = next(one for one in earlier if key not in _applied_deduction_keys(self.values(student, one.number - 1)))
        return self._applied_since(student, key, first.undoes - 1) if first.undoes else first.number

    def _item_deductions(self, student: str, item: str, as_of: int | None) -> dict[str, float]:
        return {key: one.points for key, one in self._deductions_of(student, as_of).items() if one.item == item}


def _applied_deduction_keys(values: Mapping[str, Value]) -> list[str]:
    direct = (field.removeprefix(fields.DEDUCTION) for field in values if field.startswith(fields.DEDUCTION))
    on_lines = (value.deduction for value in values.values() if isinstance(value, LineComment) and value.deduction)
    return list(dict.fromkeys((*direct, *on_lines)))
