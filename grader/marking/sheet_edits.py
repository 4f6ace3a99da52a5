"""The marks sheet as a view of the history: which cells are new decisions, and what the sheet should show next.

Each row says which state of the history it was written from, and the history keeps what each such row has said since.
A cell that differs from that is an edit. It counts if it started from the value that counts now, and could not be an
older copy. Otherwise it becomes a question.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.marking import fields
from grader.marking.applying import column_values
from grader.marking.decisions import Decisions
from grader.marking.fields import Question, Rubric, Value
from grader.marking.history import Edit, Member
from grader.marking.sheet import AS_OF, NAME, REASON, ROW_KEY, STUDENT, VERSION, Sheet, SheetRow, headings, row_key
from grader.phrasing import listed
from grader.storage import digest


@dataclass(frozen=True)
class RowView:
    """What one student's row should show."""

    name: str
    values: Mapping[str, Value]
    work: str
    as_of: str


def row_view(decisions: Decisions, student: str, rubric: Rubric, versions: Sequence[str]) -> RowView:
    """A row goes on naming the work that was marked, until the instructor empties that cell."""
    decided = decisions.decided(student)
    entries = [entry for entry in decisions.timeline(student) if entry.field not in (fields.MARKER, fields.LOOKED)]
    values = column_values(decided, rubric)
    work = next((decided.made_on[name] for name in decided.stale(versions)), versions[0])
    as_of = f"s{entries[-1].number if entries else 0}-{_row_checksum(decisions, values)}"
    return RowView(decisions.people.members[student].name, values, work, as_of)


@dataclass(frozen=True)
class _RowOrigin:
    """Whom a row is about, and what it was written from."""

    row: SheetRow
    student: str
    """As the row calls them."""
    now_called: str
    stamp: str
    as_of: int
    written: Mapping[str, Value] | None
    """None where the history no longer gives the values that the stamp stands for."""
    work: str


@dataclass
class SheetEdits:
    sheet: Sheet
    decisions: Decisions
    rubric: Rubric
    known: Mapping[str, Member]
    """Who each id in the sheet stands for."""
    versions: Callable[[str], Sequence[str]]
    """Of a student's work, as the instructor last saw it."""
    by: str
    by_reason: dict[str, list[Edit]] = field(default_factory=dict)
    questions: list[Edit] = field(default_factory=list)
    agreements: list[Edit] = field(default_factory=list)
    _kept: dict[tuple[str, str], str] = field(default_factory=dict)
    _shown: set[tuple[str, str]] = field(default_factory=set)
    """What some row has right. One member's row is enough for a group."""
    _replaced: list[str] = field(default_factory=list)
    _refilled: list[str] = field(default_factory=list)
    _rows: dict[tuple[str, str], tuple[int, Value]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for row in self.sheet.rows:
            if row.student:
                self._read(row, row.student)

    @property
    def name(self) -> str:
        return self.sheet.table.path.name if self.sheet.table else ""

    @property
    def notes(self) -> list[str]:
        notes = []
        if kept := [what for cell, what in self._kept.items() if cell not in self._shown]:
            notes.append(f"{self.name} was saved from an older copy, so these newer entries are kept: {listed(kept)}.")
        if self._replaced:
            notes.append(
                f"{self.name} replaces {listed(self._replaced)}. If it is an older copy, see `grader history`."
            )
        if self._refilled:
            notes.append(f"Deductions still give {listed(self._refilled)}. Type a mark, or remove them on the desk.")
        return notes

    def _read(self, row: SheetRow, student: str) -> None:
        stamp = re.fullmatch(r"s(\d{1,9})-(\w+)", self.sheet.cell(row, AS_OF).lower())
        as_of, seal = (int(stamp[1]), stamp[2]) if stamp else (0, "0")
        reached = self.decisions.people.reached_by(student, self.known[student], fields.TOTAL).students
        if not reached:
            return
        version = self.sheet.cell(row, VERSION).lower()
        work, written = version or self.versions(student)[0], self._values_for_checksum(reached[0], as_of, seal)
        origin = _RowOrigin(row, student, reached[0], stamp[0] if stamp else "", as_of, written, work)
        if written is not None or seal != _row_checksum(self.decisions, row.values):
            current = column_values(self.decisions.decided(reached[0]), self.rubric)
            for name in self.sheet.columns:
                if fields.is_column(name, self.rubric):
                    self._read_cell(origin, name, current.get(name))
        emptied = stamp and VERSION in self.sheet.columns and not version
        if emptied and self._needs_confirming(reached[0], student, 0 if written is None else as_of):
            self._apply(origin, fields.CONFIRMED, float(self.decisions.version))

    def _values_for_checksum(self, student: str, as_of: int, seal: str) -> Mapping[str, Value] | None:
        """The values that the seal stands for: the net marks of that time, or the marks as they were typed."""
        then = self.decisions.decided(student, as_of)
        typed = {name: value for name, value in then.values.items() if fields.is_column(name, self.rubric)}
        states: list[Mapping[str, Value]] = [column_values(then, self.rubric), typed, {}]
        return next((values for values in states if _row_checksum(self.decisions, values) == seal), None)

    def _read_cell(self, origin: _RowOrigin, name: str, current: Value) -> None:
        student, value = origin.now_called, origin.row.values.get(name)
        latest = self.decisions.latest(student, name)
        group = "" if fields.is_personal(name) else self.decisions.people.members[student].group
        cell, what = (group or student, name), f'"{fields.shown(name, current)}" under "{name}" for {student}'
        earlier = self._earlier_values(origin, name, value)
        if value == current:
            self._shown.add(cell)
        if earlier and value == earlier[-1]:
            if latest and latest.number > origin.as_of and latest.change.sheet == self.name:
                self._kept[cell] = what
            return
        if value == current or not self._is_first_row_with(cell, origin.row, value, group):
            if earlier:
                self.agreements.append(self._question_edit(origin, name, agreed=True))
        elif not earlier or earlier[-1] != current or (value in earlier and (origin.stamp or value is None)):
            # A sheet with no stamp was written from nothing, and is no older copy, so it may go back to a value.
            self.questions.append(self._question_edit(origin, name))
        elif value is None and (latest is None or latest.after is None):
            self._refilled.append(what)
        else:
            self._replaced += [what] if earlier[1:] else []
            self._apply(origin, name, value)

    def _earlier_values(self, origin: _RowOrigin, name: str, value: Value) -> list[Value]:
        """What this cell has held in this copy of the sheet, oldest first. Empty where that is not known."""
        values: list[Value] = []
        if origin.written is not None:
            values.append(origin.written.get(name))
        elif not self.decisions.changes_to(origin.now_called, name):
            values.append(None)
        for entry in self.decisions.entries(origin.now_called):
            if entry.change.sheet != self.name or fields.asked_about(entry.field) != name:
                continue
            if entry.edit.row_stamp is None or not (origin.stamp or value is None):
                same_copy = entry.number > origin.as_of
            else:
                same_copy = entry.edit.row_stamp == origin.stamp
            same_row = entry.edit.student == origin.student or not origin.stamp
            if same_copy and same_row and (entry.field == name or entry.after is not None):
                values.append(entry.after.values[name] if isinstance(entry.after, Question) else entry.after)
        return values

    def _is_first_row_with(self, cell: tuple[str, str], row: SheetRow, value: Value, group: str) -> bool:
        """Refuses two rows that give one student, or one group, different new values."""
        assert self.sheet.table
        other_row, other = self._rows.setdefault(cell, (row.row.number, value))
        if other != value:
            same = f'group. Give both one value, and use "{fields.ADJUSTMENT}"' if group else "student. Keep one"
            raise self.sheet.table.error(row.row, f'row {other_row} has another "{cell[1]}" for the same {same}.')
        return other_row == row.row.number

    def _apply(self, origin: _RowOrigin, name: str, value: Value) -> None:
        edit = Edit(origin.student, name, value, origin.work, row_stamp=origin.stamp)
        self.by_reason.setdefault(self.sheet.cell(origin.row, REASON), []).append(edit)

    def _question_edit(self, origin: _RowOrigin, name: str, *, agreed: bool = False) -> Edit:
        question = Question(self.by, {name: origin.row.values.get(name)}, self.sheet.cell(origin.row, REASON), agreed)
        asked = fields.question(name, self.name, origin.student, origin.stamp)
        return Edit(origin.student, asked, question, origin.work, row_stamp=origin.stamp)

    def _needs_confirming(self, student: str, row_student: str, as_of: int) -> bool:
        """An emptied cell counts once: a copy that is read again confirms no later work."""
        decided = self.decisions.decided(student)
        before = self.decisions.latest(student, fields.CONFIRMED)
        if before and before.number > as_of and before.change.sheet == self.name:
            return False
        stale = decided.made_on and decided.stale(self.versions(row_student))
        return bool(decided.flags or stale)


def refreshed_rows(
    sheet: Sheet, rubric: Rubric, views: Mapping[str, RowView], now_called: Callable[[str], str | None]
) -> list[list[str]] | None:
    """With a row for everybody, and the instructor's own cells as they were. None if the sheet needs no change."""
    header = list(sheet.table.header.cells) if sheet.table else []
    columns = dict(sheet.columns)
    in_use = {name: name for view in views.values() for name in view.values}
    for name, heading in (headings(rubric) | in_use | headings(rubric)).items():
        if name not in columns:
            columns[name] = len(header)
            header.append(heading)
        elif "(out of" in heading and "(out of" in header[columns[name]]:
            header[columns[name]] = heading
    decimal_mark = "," if sheet.table and sheet.table.delimiter == ";" else "."
    changed = not sheet.table or header != list(sheet.table.header.cells)

    def filled(student: str, old: SheetRow | None = None) -> list[str]:
        view, cells = views[student], old.row.cells if old else ()
        row = [*cells, *[""] * (len(header) - len(cells))]
        ours = {STUDENT: student, ROW_KEY: row_key(student), VERSION: view.work, AS_OF: view.as_of}
        ours[NAME] = view.name or row[columns[NAME]]
        for name in {*view.values, *(old.values if old else ())}:
            if not old or old.values.get(name) != view.values.get(name):
                ours[name] = fields.shown(name, view.values.get(name), decimal_mark)
        for name, text in ours.items():
            row[columns[name]] = text
        return row

    rows, present = [], set()
    foreign = [index for index in range(len(header)) if index not in columns.values()]
    for old in sheet.rows:
        student = old.student and now_called(old.student)
        if not student:
            rows.append([*old.row.cells, *[""] * (len(header) - len(old.row.cells))])
            continue
        if student in present and not any(old.row.text(index) for index in foreign):
            changed = True
            continue
        present.add(student)
        view = views[student]
        rows.append(filled(student, old))
        was = (old.student, old.values, sheet.cell(old, VERSION).lower(), sheet.cell(old, AS_OF).lower())
        changed |= was != (student, view.values, view.work, view.as_of) or bool(view.name and not sheet.cell(old, NAME))
    new = [filled(student) for student in views if student not in present]
    return [header, *rows, *new] if changed or new else None


def _row_checksum(decisions: Decisions, values: Mapping[str, Value]) -> str:
    return digest(decisions.history.identity, values)[:8] if values else "0"
