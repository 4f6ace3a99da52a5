"""One reader for CSV files and workbooks, as people and spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from grader.errors import UsageError
from grader.intake.files.encoding import decode, is_text, unix_lines
from grader.intake.tables.workbooks import MAGIC, Worksheet, read_workbook
from grader.phrasing import listed

_DELIMITERS = (",", ";", "\t", "|")
_HEADER_WITHIN = 30


@dataclass(frozen=True)
class Row:
    number: int
    """As a spreadsheet numbers it, from 1."""
    cells: tuple[str, ...]
    """Exactly as saved, and at least as many as the header has."""

    def text(self, column: int | None) -> str:
        """The cell without the spaces around it or the marks that keep it text (`'=x`, `="007"`). "" for None."""
        if column is None:
            return ""
        cell = unicodedata.normalize("NFC", self.cells[column]).strip().strip("\ufeff\u200b")
        if quoted := re.fullmatch(r'="([^"]*)"', cell):
            return quoted[1]
        return cell[1:] if re.match(r"'(\s*[=+\-@＝＋－＠]|\d+$)", cell) else cell


@dataclass(frozen=True)
class Table:
    path: Path
    header: Row
    rows: tuple[Row, ...]
    """The rows below the header, without the blank ones."""
    encoding: str
    delimiter: str
    newline: str = "\r\n"
    quote_all: bool = False
    guess: str = ""
    """The note for the user, where the encoding was guessed."""
    above: tuple[Row, ...] = ()
    """The title rows."""
    is_workbook: bool = False
    """It is then written as CSV in UTF-8."""
    percentages: frozenset[str] = frozenset()
    """The numbers that a workbook shows as percentages."""

    def column(self, *names: str) -> int | None:
        """The column with the first of these headings that is present. Case, spaces and punctuation do not count."""
        keys = [heading_key(cell) for cell in self.header.cells]
        for name in names:
            found = [index for index, key in enumerate(keys) if key == heading_key(name)]
            if any(row.text(index) != row.text(found[0]) for index in found[1:] for row in self.rows):
                raise self.error(self.header, f'two columns are headed "{name}". Rename or remove one.')
            if found:
                return found[0]
        return None

    def require(self, *names: str) -> int:
        column = self.column(*names)
        if column is None:
            present = listed([cell for cell in self.header.cells if cell.strip()], 8)
            raise self.error(self.header, f'no column is headed "{names[0]}". The headings are: {present}.')
        return column

    def error(self, row: Row, message: str) -> UsageError:
        return UsageError(f"{self.path}, row {row.number}: {message}")

    def encode(self, rows: Iterable[Sequence[str]]) -> bytes:
        """These rows, untouched, in this table's own encoding, delimiter and quoting. May raise UnicodeError."""
        text = io.StringIO(newline="")
        for row in rows:
            line = io.StringIO(newline="")
            csv.writer(line, delimiter=self.delimiter, quoting=1 if self.quote_all else 0).writerow(row)
            text.write(line.getvalue().removesuffix("\r\n") + self.newline)
        return text.getvalue().encode(self.encoding)


def heading_key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", heading).casefold())


def read_table(path: Path, expect: Collection[str] = (), encoding: str | None = None) -> Table:
    """The header is the early row with most of the headings in `expect`, or else the first that is as wide as most."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    expected = {heading_key(name) for name in expect}
    if not data.startswith(MAGIC):
        return _read_csv(path, data, expected, encoding)
    workbook = read_workbook(path, data)

    def headings_found(sheet: Worksheet) -> int:
        return max(
            (_count_known_headings(row.cells, expected) for row in _numbered_rows(sheet.rows)[:_HEADER_WITHIN]),
            default=-1,
        )

    sheet = max(workbook.sheets, key=headings_found, default=Worksheet([], []))
    table = _table(path, _numbered_rows(sheet.rows), expected, ",")
    return replace(table, rows=_fill_merged_cells(table, sheet), is_workbook=True, percentages=workbook.percentages)


def _fill_merged_cells(table: Table, sheet: Worksheet) -> tuple[Row, ...]:
    """Below the headings, a cell that is merged over several rows counts for each of them."""
    rows = {row.number - 1: list(row.cells) for row in table.rows}
    for cell in sheet.merged:
        if cell.first_row in rows and cell.column < len(table.header.cells):
            for covered in rows.keys() & range(cell.first_row, min(cell.last_row + 1, len(sheet.rows))):
                rows[covered][cell.column] = rows[cell.first_row][cell.column]
    return tuple(Row(index + 1, tuple(cells)) for index, cells in rows.items())


def _read_csv(path: Path, data: bytes, expected: set[str], encoding: str | None) -> Table:
    # Moodle puts a student's whole online text in one cell.
    csv.field_size_limit(max(csv.field_size_limit(), len(data)))
    decoded = decode(data, encoding)
    text = unix_lines(decoded.text).lstrip("\ufeff").rstrip("\0\x1a")
    if not is_text(text):
        raise UsageError(f"{path} is neither text nor a workbook. Save it as CSV or .xlsx, and give that.")
    try:
        data.decode(decoded.codec)
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not {decoded.label}. Save it as UTF-8, or name its --encoding.") from None
    text = text.replace("\0", "")
    delimiters: Sequence[str] = _DELIMITERS
    if stated := re.match(r'(?i)"?sep=(.)"?[,;\t ]*\n', text):
        delimiters, text = [stated[1]], text[stated.end() :]
    delimiter = max(delimiters, key=lambda delimiter: _delimiter_score(text, delimiter, expected))
    table = _table(path, _parse_rows(path, text, delimiter), expected, delimiter)
    return replace(
        table,
        encoding=decoded.codec,
        newline="\r\n" if "\r\n" in decoded.text else "\n",
        quote_all=delimiter.join(f'"{cell}"' for cell in table.header.cells) in text,
        guess=decoded.note(path.name) if decoded.guessed else "",
    )


def _table(path: Path, rows: Sequence[Row], expected: set[str], delimiter: str) -> Table:
    if not rows:
        raise UsageError(f"{path} is empty. It needs a row of headings, then a row for each student.")
    header = _find_header(rows, expected)
    width = len(header.cells)
    body = [row for row in rows if row.number > header.number and row.cells != header.cells]
    for row in body:
        if any(cell.strip() for cell in row.cells[width:]):
            raise UsageError(
                f"{path}, row {row.number}: {len(row.cells)} cells under {width} headings. "
                f"Put double quotes around any cell that holds {delimiter!r}."
            )
    padded = tuple(Row(row.number, (row.cells + ("",) * width)[:width]) for row in body)
    above = tuple(row for row in rows if row.number < header.number)
    return Table(path, header, padded, "utf-8-sig", delimiter, above=above)


def _parse_rows(path: Path, text: str, delimiter: str) -> list[Row]:
    records: list[list[str]] = []
    spaced = f'{delimiter} "' in text
    try:
        for record in csv.reader(io.StringIO(text), delimiter=delimiter, strict=True, skipinitialspace=spaced):
            records.append(record)
    except csv.Error as error:
        raise UsageError(
            f"{path}, row {len(records) + 1}: a double quote is not closed where its cell ends. "
            "Put it right before the next delimiter, or save the file again from a spreadsheet."
        ) from error
    return _numbered_rows(records)


def _numbered_rows(records: Iterable[Sequence[str]]) -> list[Row]:
    """Without the rows that are blank or only a rule."""
    rows = (Row(number, tuple(cells)) for number, cells in enumerate(records, 1))
    return [row for row in rows if any(map(str.isalnum, "".join(row.cells)))]


def _delimiter_score(text: str, delimiter: str, expected: set[str]) -> tuple[int, int, int]:
    """How well a delimiter does: headings found, then rows of one width, then that width."""
    try:
        records = [cells for cells in csv.reader(io.StringIO(text[:20_000]), delimiter=delimiter) if any(cells)]
    except csv.Error:
        return 0, 0, 0
    known = max((_count_known_headings(cells, expected) for cells in records[:_HEADER_WITHIN]), default=0)
    width, count = next(iter(Counter(len(cells) for cells in records).most_common(1)), (0, 0))
    if known and any(len(cells) == 1 and _count_known_headings(cells, expected) == known for cells in records[:1]):
        # One column of "Quill, Ada": the commas are part of the names.
        return known, len(records) * (width == 1), 0
    return known, count * (width > 1), width


def _count_known_headings(cells: Sequence[str], expected: set[str]) -> int:
    return len(expected & {heading_key(cell) for cell in cells})


def _find_header(rows: Sequence[Row], expected: set[str]) -> Row:
    def filled(row: Row) -> int:
        return sum(bool(cell.strip()) for cell in row.cells)

    early = rows[:_HEADER_WITHIN]
    usual = Counter(map(filled, rows)).most_common(1)[0][0]
    return max(early, key=lambda row: (_count_known_headings(row.cells, expected), filled(row) >= usual))
