"""The marks sheet as a view of the history: which cells are new decisions, and what the sheet should show next.

Each row says which state of the history it was written from. A cell counts only if it differs from that state, so an
older copy of the sheet erases nothing and brings nothing back.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from grader.marking import fields
from grader.marking.decisions import Decisions, Entry
from grader.marking.fields import Rubric, Value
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
    entries = _column_entries(decisions, student, rubric)
    values = _state(entries)
    work = next((decided.made_on[name] for name in decided.stale(versions)), versions[0])
    as_of = f"s{entries[-1].number if entries else 0}-{_seal(decisions, values)}"
    return RowView(decisions.people.members[student].name, values, work, as_of)


@dataclass
class SheetEdits:
    sheet: Sheet
    decisions: Decisions
    rubric: Rubric
    known: Mapping[str, Member]
    """Who each id in the sheet stands for."""
    versions: Callable[[str], Sequence[str]]
    """Of a student's work, as the instructor last saw it."""
    by_reason: dict[str, list[Edit]] = field(default_factory=dict)
    _kept: dict[tuple[str, str], str] = field(default_factory=dict)
    _shown: set[tuple[str, str]] = field(default_factory=set)
    """What some row has right. One member's row is enough for a group."""
    _replaced: list[str] = field(default_factory=list)
    _rows: dict[tuple[str, str], tuple[int, Value]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for row in self.sheet.rows:
            if row.student:
                self._read(row, row.student)

    @property
    def notes(self) -> list[str]:
        name = self.sheet.table.path.name if self.sheet.table else ""
        notes = []
        if kept := [what for cell, what in self._kept.items() if cell not in self._shown]:
            notes.append(
                f"{name} was saved from an older copy, so these newer entries are kept: {listed(kept)}. "
                "To change them, open marks.csv afresh."
            )
        if self._replaced:
            notes.append(f"{name} replaces {listed(self._replaced)}. If it is an older copy, see `grader history`.")
        return notes

    def _read(self, row: SheetRow, student: str) -> None:
        stamp = re.fullmatch(r"s(\d{1,9})-(\w+)", self.sheet.cell(row, AS_OF).lower())
        as_of, seal = (int(stamp[1]), stamp[2]) if stamp else (0, "")
        reached = self.decisions.people.reached_by(student, self.known[student], fields.TOTAL).students
        if not reached:
            return
        version = self.sheet.cell(row, VERSION).lower()
        entries = _column_entries(self.decisions, reached[0], self.rubric)
        base = _state([entry for entry in entries if entry.number <= as_of])
        if seal != _seal(self.decisions, base):
            as_of, base = 0, {}
        untouched = seal == _seal(self.decisions, row.values)
        edits = []
        for name in self.sheet.columns:
            if fields.is_column(name, self.rubric):
                value = base.get(name) if untouched else row.values.get(name)
                edits += self._cell(row, reached[0], name, value, base.get(name), as_of)
        if (
            stamp
            and VERSION in self.sheet.columns
            and not version
            and self._needs_confirming(reached[0], student, as_of)
        ):
            edits.append((fields.CONFIRMED, float(self.decisions.version)))
        for name, value in edits:
            edit = Edit(student, name, value, version or self.versions(student)[0])
            self.by_reason.setdefault(self.sheet.cell(row, REASON), []).append(edit)

    def _cell(
        self, row: SheetRow, student: str, name: str, value: Value, base: Value, as_of: int
    ) -> list[tuple[str, Value]]:
        assert self.sheet.table
        latest = self.decisions.latest(student, name)
        group = "" if fields.is_personal(name) else self.decisions.people.members[student].group
        cell = group or student, name
        if value == (latest and latest.after):
            self._shown.add(cell)
            return []
        if latest and latest.number > as_of:
            what = f'"{fields.shown(name, latest.after)}" under "{name}" for {student}'
            ours = latest.change.sheet == self.sheet.table.path.name
            text = fields.shown(name, value) or "nothing"
            since = [(e.field, e.after) for e in self.decisions.entries(student) if e.number > as_of]
            # A sheet that somebody wrote from nothing is no copy of ours, so it may go back to an earlier value.
            seen = (name, value) in since and (ROW_KEY in self.sheet.columns or not ours or value is None)
            if value == base or seen or (fields.UNAPPLIED + name, text) in since:
                self._kept |= {cell: what} if ours else {}
                return []
            if not ours:
                return [(fields.UNAPPLIED + name, text)]
            self._replaced.append(what)
        elif value == base:
            return []
        other_row, other = self._rows.setdefault(cell, (row.row.number, value))
        if other != value:
            same = f'group. Give both one value, and use "{fields.ADJUSTMENT}"' if group else "student. Keep one"
            raise self.sheet.table.error(row.row, f'row {other_row} has another "{name}" for the same {same}.')
        return [(name, value)] if other_row == row.row.number else []

    def _needs_confirming(self, student: str, row_student: str, as_of: int) -> bool:
        """An emptied cell counts once: a copy that is read again confirms no later work."""
        assert self.sheet.table
        decided = self.decisions.decided(student)
        before = self.decisions.latest(student, fields.CONFIRMED)
        if before and before.number > as_of and before.change.sheet == self.sheet.table.path.name:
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


def _column_entries(decisions: Decisions, student: str, rubric: Rubric) -> list[Entry]:
    """With the confirmations, so that a row which was written after one is told from a row written before."""
    entries = decisions.entries(student)
    return [entry for entry in entries if fields.is_column(entry.field, rubric) or entry.field == fields.CONFIRMED]


def _state(entries: Sequence[Entry]) -> dict[str, Value]:
    values = {entry.field: entry.after for entry in entries if entry.field != fields.CONFIRMED}
    return {name: value for name, value in values.items() if value is not None}


def _seal(decisions: Decisions, values: Mapping[str, Value]) -> str:
    return digest(decisions.history.identity, values)[:8] if values else "0"
