"""The marks sheet, read as any spreadsheet may have saved it. What its cells change is in sheet_edits.py."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.intake.tables.table import Row, Table, heading_key, read_table
from grader.marking import fields
from grader.marking.fields import Rubric, Value
from grader.marking.times import DateOrder, date_order
from grader.phrasing import listed

STUDENT, NAME, REASON = "student", "name", "reason"
VERSION, ROW_KEY, AS_OF = "work version", "row key", "as of"
_ALSO_HEADED = {
    fields.TOTAL: ("override", "override total"),
    fields.COMMENT: ("comments", "feedback"),
    fields.EXTRA_CREDIT: ("bonus",),
}


@dataclass(frozen=True)
class SheetRow:
    row: Row
    student: str | None
    """None for somebody who is not in the class."""
    values: Mapping[str, Value]
    """By field, without the empty cells."""


@dataclass(frozen=True)
class Sheet:
    table: Table | None = None
    columns: Mapping[str, int] = field(default_factory=dict)
    rows: tuple[SheetRow, ...] = ()
    warnings: tuple[str, ...] = ()

    def cell(self, row: SheetRow, name: str) -> str:
        return row.row.text(self.columns.get(name))


def headings(rubric: Rubric) -> dict[str, str]:
    """The columns of every sheet, and how a new sheet heads them."""
    marks = {fields.mark(item): f"{fields.mark(item)} (out of {most})" for item, most in rubric.manual.items()}
    others = (*fields.PLAIN_COLUMNS, VERSION, ROW_KEY, AS_OF)
    return {STUDENT: STUDENT, NAME: NAME, **marks, **{name: name for name in others}}


def row_key(student: str) -> str:
    """A spreadsheet turns ids such as 007, 1e5 and 3-4 into numbers and dates, but it leaves this alone."""
    return "k" + hashlib.sha256(student.encode()).hexdigest()[:10]


def read_sheet(path: Path, rubric: Rubric, students: Collection[str], encoding: str | None = None) -> Sheet:
    if not path.exists():
        return Sheet()
    table = read_table(path, [*headings(rubric), *headings(rubric).values()], encoding)
    columns, unused = _find_columns(table, rubric)
    order = date_order(row.text(columns.get(fields.EXTENSION)) for row in table.rows)
    names = _Names(students)
    entries = {name: index for name, index in columns.items() if fields.is_column(name, rubric)}
    rows, strays = [], []
    filled: dict[str, SheetRow] = {}
    for row in table.rows:
        student = names.find(table, row, row.text(columns[STUDENT]), row.text(columns.get(ROW_KEY)).lower())
        used = {name: index for name, index in entries.items() if row.cells[index].strip()}
        # A row for nobody, such as a sum, is kept and named, but never read.
        rows.append(SheetRow(row, student, _row_values(table, row, used, rubric, order) if student else {}))
        if used and not student:
            strays.append(row)
        if student and rows[-1].values and filled.setdefault(student, rows[-1]).values != rows[-1].values:
            raise table.error(row, f"{student} is also marked in row {filled[student].row.number}. Keep one row.")
    warnings = [table.guess] if table.guess else []
    if strays:
        who = listed([f'"{row.text(columns[STUDENT])}" (row {row.number})' for row in strays])
        warnings.append(f"These marks in {path.name} are kept but not used, as nobody in the class has that id: {who}.")
    if unused:
        warnings.append(f"These columns of {path.name} are kept but not used: {listed(unused)}.")
    return Sheet(table, columns, tuple(rows), tuple(warnings))


def _row_values(
    table: Table, row: Row, columns: Mapping[str, int], rubric: Rubric, order: DateOrder | None
) -> dict[str, Value]:
    values: dict[str, Value] = {}
    for name, index in columns.items():
        try:
            if (value := fields.parse(name, row.text(index), rubric, order)) is not None:
                values[name] = value
            if rubric.most(name) and isinstance(value, float) and value and row.text(index) in table.percentages:
                raise ValueError(
                    f"{value:g} may be {value:.0%}. Write points, and show no cell with that number as a percentage"
                )
        except ValueError as problem:
            raise table.error(row, f'under "{name}", {problem}.') from None
    return values


class _Names:
    def __init__(self, students: Collection[str]) -> None:
        self._exact = set(students)
        self._by_key = {row_key(student): student for student in students}
        self._alike: dict[str, list[str]] = {}
        for student in students:
            self._alike.setdefault(_normalised_id(student), []).append(student)

    def find(self, table: Table, row: Row, cell: str, key: str) -> str | None:
        alike = self._alike.get(_normalised_id(cell), [])
        if keyed := self._by_key.get(key):
            if alike and keyed not in alike:
                raise table.error(row, f"this names {cell}, but its {ROW_KEY} is {keyed}'s. Empty the wrong cell.")
            return keyed
        if len(alike) > 1 and cell not in self._exact:
            raise table.error(row, f'"{cell}" could be {listed(alike, joiner="or")}. Write the id in full.')
        return cell if cell in self._exact else next(iter(alike), None)


def _normalised_id(student: str) -> str:
    return re.sub(r"^0+(?=\d+$)", "", " ".join(unicodedata.normalize("NFC", student).casefold().split()))


def _find_columns(table: Table, rubric: Rubric) -> tuple[dict[str, int], list[str]]:
    """Where each known column is, and the headings of the others that hold something."""
    overrides = [f"override: {check}" for check in rubric.checks]
    known = {heading_key(name.partition(": ")[2]): name for name in (*overrides, *headings(rubric)) if ": " in name}
    known |= {heading_key(other): name for name, others in _ALSO_HEADED.items() for other in others}
    known |= {heading_key(name): name for name in (*overrides, *headings(rubric), REASON)}
    columns: dict[str, int] = {}
    unused = []
    for index, heading in enumerate(table.header.cells):
        name = known.get(heading_key(heading)) or known.get(heading_key(re.sub(r"[(（].*[)）]\W*$", "", heading)))
        used = any(row.text(index) for row in table.rows)
        if name in columns and used:
            if any(row.text(columns[name]) not in ("", row.text(index)) for row in table.rows):
                raise table.error(table.header, f'two columns are headed "{name}". Keep one.')
            columns[name] = index
        elif name:
            columns.setdefault(name, index)
        elif used and re.match(r"(?i)\s*(mark:|override\b)", heading):
            choices = listed([*(f"mark: {item}" for item in rubric.manual), *overrides], 40, joiner="or")
            raise table.error(table.header, f'"{heading}" is not in this assignment. Delete it, or head it {choices}.')
        elif used:
            unused.append(heading.strip() or f"column {index + 1}")
    if STUDENT not in columns:
        table.require(STUDENT)
    return columns, unused
