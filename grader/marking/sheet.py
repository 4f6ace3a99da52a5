"""marks.csv, the one file that the instructor edits, read as any spreadsheet may have saved it."""

import hashlib
import re
import unicodedata
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import TypeVar

import msgspec

from grader.intake.tables import Row, Table, heading_key, read_table
from grader.marking.marks import Marks
from grader.marking.times import DateOrder, date_order, parse_deadline
from grader.phrasing import listed
from grader.result import Points, tidy

STUDENT, NAME, TOTAL, EXTENSION, DAYS_LATE = "student", "name", "total override", "extension", "days late"
COMMENT, VERSION, ROW_KEY = "comment", "work version", "row key"
_ALSO_HEADED = {TOTAL: ("override", "override total"), COMMENT: ("comments", "feedback")}
_BLANK = ("", "-", "–", "—", "n/a")

Parsed = TypeVar("Parsed")


class Rubric(msgspec.Struct, frozen=True):
    """The most that each check and each manual item is worth."""

    checks: dict[str, Points] = {}
    manual: dict[str, Points] = {}

    @property
    def full_marks(self) -> Points:
        return tidy(sum(self.checks.values()) + sum(self.manual.values()))

    def headings(self) -> dict[str, str]:
        """The columns of every sheet, and how a new sheet heads them."""
        marks = {f"mark: {item}": f"mark: {item} (out of {most})" for item, most in self.manual.items()}
        others = (TOTAL, EXTENSION, DAYS_LATE, COMMENT, VERSION, ROW_KEY)
        return {STUDENT: STUDENT, NAME: NAME, **marks, **{name: name for name in others}}


class Entered(msgspec.Struct, frozen=True):
    """What one row holds."""

    marks: Marks = Marks()
    days_late: int | None = None
    extension_days: float | None = None
    extended_to: datetime | None = None

    @property
    def judges_the_work(self) -> bool:
        """An extension is granted to a student; the rest is said of one version of their work."""
        return self.marks != Marks() or self.days_late is not None


@dataclass(frozen=True)
class SheetRow:
    row: Row
    student: str | None
    """None for somebody who is not in the class."""
    entered: Entered
    version: str


@dataclass(frozen=True)
class Sheet:
    table: Table | None = None
    columns: Mapping[str, int] = field(default_factory=dict)
    rows: tuple[SheetRow, ...] = ()
    warnings: tuple[str, ...] = ()

    def filled_in(self) -> dict[str, Entered]:
        return {row.student: row.entered for row in self.rows if row.student and row.entered != Entered()}


def row_key(student: str) -> str:
    """A spreadsheet turns ids such as 007, 1e5 and 3-4 into numbers and dates, but it leaves this alone."""
    return "k" + hashlib.sha256(student.encode()).hexdigest()[:10]


def read_sheet(path: Path, rubric: Rubric, students: Collection[str], encoding: str | None = None) -> Sheet:
    if not path.exists():
        return Sheet()
    table = read_table(path, [*rubric.headings(), *rubric.headings().values()], encoding)
    columns, unused = _columns(table, rubric)
    order = date_order(row.text(columns.get(EXTENSION)) for row in table.rows)
    names = _Names(students)
    entries = [index for name, index in columns.items() if name not in (STUDENT, NAME, VERSION, ROW_KEY)]
    rows, strays = [], []
    filled: dict[str, SheetRow] = {}
    for row in table.rows:
        student = names.find(table, row, row.text(columns[STUDENT]), row.text(columns.get(ROW_KEY)).lower())
        marked = any(row.cells[index].strip() for index in entries)
        # A row for nobody, such as a sum, is kept and named, but never read.
        entered = _entered(table, row, columns, rubric, order) if student and marked else Entered()
        if marked and not student:
            strays.append(row)
        rows.append(SheetRow(row, student, entered, row.text(columns.get(VERSION)).lower()))
        if student and entered != Entered() and filled.setdefault(student, rows[-1]).entered != entered:
            raise table.error(row, f"{student} is also marked in row {filled[student].row.number}. Keep one row.")
    warnings = [table.guess] if table.guess else []
    if strays:
        who = listed([f'"{row.text(columns[STUDENT])}" (row {row.number})' for row in strays])
        warnings.append(f"These marks in {path.name} are kept but not used, as nobody in the class has that id: {who}.")
    if unused:
        warnings.append(f"These columns of {path.name} are kept but not used: {listed(unused)}.")
    return Sheet(table, columns, tuple(rows), tuple(warnings))


class _Names:
    def __init__(self, students: Collection[str]) -> None:
        self._exact = set(students)
        self._by_key = {row_key(student): student for student in students}
        self._alike: dict[str, list[str]] = {}
        for student in students:
            self._alike.setdefault(_loosely(student), []).append(student)

    def find(self, table: Table, row: Row, cell: str, key: str) -> str | None:
        alike = self._alike.get(_loosely(cell), [])
        if keyed := self._by_key.get(key):
            if alike and keyed not in alike:
                raise table.error(row, f"this names {cell}, but its {ROW_KEY} is {keyed}'s. Empty the wrong cell.")
            return keyed
        if len(alike) > 1 and cell not in self._exact:
            raise table.error(row, f'"{cell}" could be {listed(alike, joiner="or")}. Write the id in full.')
        return cell if cell in self._exact else next(iter(alike), None)


def _loosely(student: str) -> str:
    return re.sub(r"^0+(?=\d+$)", "", " ".join(unicodedata.normalize("NFC", student).casefold().split()))


def _columns(table: Table, rubric: Rubric) -> tuple[dict[str, int], list[str]]:
    """Where each known column is, and the headings of the others that hold something."""
    overrides = [f"override: {check}" for check in rubric.checks]
    known = {heading_key(name.partition(": ")[2]): name for name in (*overrides, *rubric.headings()) if ": " in name}
    known |= {heading_key(other): name for name, others in _ALSO_HEADED.items() for other in others}
    known |= {heading_key(name): name for name in (*overrides, *rubric.headings())}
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


def _entered(table: Table, row: Row, columns: Mapping[str, int], rubric: Rubric, order: DateOrder | None) -> Entered:
    def read(name: str, parse: Callable[..., Parsed], *more: object) -> Parsed | None:
        text = row.text(columns.get(name))
        try:
            return None if text.lower() in _BLANK else parse(text, *more)
        except ValueError as problem:
            raise table.error(row, f'under "{name}", {problem}.') from None

    def points(kind: str, limits: Mapping[str, Points]) -> dict[str, float]:
        found = {item: read(f"{kind}: {item}", _points, most) for item, most in limits.items()}
        return {item: value for item, value in found.items() if value is not None}

    # Without the characters that writing the sheet again would spell out, so that doing so changes no comment.
    comment = "".join(
        c for c in row.text(columns.get(COMMENT)) if c.isprintable() or c.isspace() or c in "\u200c\u200d"
    )
    total = read(TOTAL, _points, rubric.full_marks)
    marks = Marks(points("mark", rubric.manual), points("override", rubric.checks), total, comment)
    extension = read(EXTENSION, _extension, order)
    if isinstance(extension, datetime):
        return Entered(marks, read(DAYS_LATE, _whole_days), extended_to=extension)
    return Entered(marks, read(DAYS_LATE, _whole_days), extension_days=extension)


def _number(text: str) -> float | None:
    """With a decimal point or a decimal comma. "1,000" could mean two things, so it is no number."""
    plain = unicodedata.normalize("NFKC", text).replace("−", "-").strip()
    if not re.fullmatch(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(E[+-]\d\d)?", plain) or re.fullmatch(
        r"[1-9]\d{0,2},\d{3}", plain
    ):
        return None
    return float(plain.replace(",", "."))


def _points(text: str, most: Points) -> float:
    earned, slash, out_of = re.sub(r"(?i)\s*(points?|pts?)$", "", text).partition("/")
    number = _number(earned)
    if number is None or (slash and _number(out_of) != most) or not 0 <= number <= most:
        raise ValueError(f'"{text}" is not a mark. Write a number from 0 to {most}, or leave the cell empty')
    return number


def _whole_days(text: str) -> int:
    number = _number(re.sub(r"(?i)\s*d(ays?)?$", "", text))
    if number is None or not 0 <= number <= 999 or number != int(number):
        raise ValueError(f'"{text}" is not a number of days. Write a whole number: 0 takes no penalty')
    return int(number)


def _extension(text: str, order: DateOrder | None) -> float | datetime:
    length = re.fullmatch(r"(?i)(.+?)\s*(?:(h)(?:ours?)?|d(?:ays?)?|(w)(?:eeks?)?)?", text)
    if not length or (number := _number(length[1])) is None:
        try:
            return parse_deadline(text, order)
        except ValueError as problem:
            raise ValueError(f'{problem}. Or write how long, such as "3 days"') from None
    days = number / 24 if length[2] else number * 7 if length[3] else number
    if not 0 <= days <= 999:
        raise ValueError(f'"{text}" is not an extension. Write how long, such as "3 days", or the new due date')
    return days
