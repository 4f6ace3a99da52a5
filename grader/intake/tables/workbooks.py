"""Excel and OpenDocument workbooks, as rows of text."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from pathlib import Path

from grader.errors import UsageError
from grader.intake.files.size_limits import MB

MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_UNPACKED, _MOST_CELLS = 200 * MB, 5_000_000
_PERCENT_FORMAT = re.compile(rb'<xf [^>]*numFmtId="(9|10)"|formatCode="[^"]*%')
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_PERCENTAGE = re.compile(rb'office:value-type="percentage"[^>]*? office:value="([^"]+)"')


@dataclass(frozen=True)
class MergedCell:
    """A cell that reaches down over several rows. Rows and columns count from 0."""

    column: int
    first_row: int
    last_row: int


@dataclass(frozen=True)
class Worksheet:
    rows: list[list[str]]
    merged: list[MergedCell]


@dataclass(frozen=True)
class Workbook:
    sheets: list[Worksheet]
    """The visible ones."""
    percentages: frozenset[str]
    """A cell that shows 85% is read as 0.85. These are the texts of all such cells."""


def read_workbook(path: Path, data: bytes) -> Workbook:
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    too_large = UsageError(f"{path} is too large a workbook. Save the one sheet as CSV, and give that.")
    try:
        percentages: frozenset[str] = frozenset()
        ods_merged: dict[str, list[MergedCell]] = {}
        is_ods = False
        if data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(data)) as parts:
                if sum(part.file_size for part in parts.infolist()) > _MOST_UNPACKED:
                    raise too_large
                is_ods = "content.xml" in parts.namelist()
                percentages = frozenset(map(_text, _percentage_values(parts, data)))
                for name, cell in _ods_merged_cells(parts):
                    ods_merged.setdefault(name, []).append(cell)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        shown = [book.get_sheet_by_name(name, load_merged_cells=not is_ods) for name in names]
        if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in shown if sheet.end) > _MOST_CELLS:
            raise too_large
        sheets = [
            Worksheet(
                [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)],
                ods_merged.get(sheet.name, [])
                if is_ods
                else [MergedCell(left, top, bottom) for (top, left), (bottom, _) in sheet.merged_cell_ranges],
            )
            for sheet in shown
        ]
    except (CalamineError, zipfile.BadZipFile, OSError, RuntimeError, ValueError, KeyError, SyntaxError) as error:
        remedy = "Save it as CSV, or as .xlsx or .ods without a password, and give that."
        raise UsageError(f"{path} is not a workbook that can be read ({error}). {remedy}") from None
    return Workbook(sheets, percentages)


def _ods_merged_cells(parts: zipfile.ZipFile) -> Iterator[tuple[str, MergedCell]]:
    """With their sheets' names. calamine gives those of Excel's formats only."""
    if "content.xml" not in parts.namelist() or b"number-rows-spanned" not in (content := parts.read("content.xml")):
        return
    from xml.etree import ElementTree

    for table in ElementTree.fromstring(content).iter(f"{_ODS_TABLE}table"):
        top = 0
        for row in table.iter(f"{_ODS_TABLE}table-row"):
            left = 0
            for cell in row:
                if (height := int(cell.get(f"{_ODS_TABLE}number-rows-spanned", 1))) > 1:
                    yield table.get(f"{_ODS_TABLE}name", ""), MergedCell(left, top, top + height - 1)
                left += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
            top += int(row.get(f"{_ODS_TABLE}number-rows-repeated", 1))


def _percentage_values(parts: zipfile.ZipFile, data: bytes) -> list[float]:
    """calamine gives no cell's format."""
    if "content.xml" in parts.namelist():
        return [float(value) for value in _ODS_PERCENTAGE.findall(parts.read("content.xml"))]
    if "xl/styles.xml" not in parts.namelist() or not _PERCENT_FORMAT.search(parts.read("xl/styles.xml")):
        return []
    import openpyxl

    with warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        cells = (cell for sheet in book.worksheets for row in sheet.iter_rows() for cell in row)
        return [float(c.value) for c in cells if isinstance(c.value, int | float) and "%" in (c.number_format or "")]


def _text(cell: object) -> str:
    match cell:
        case float():
            # As a spreadsheet shows it: 0.1 + 0.2 is 0.3, and a student number has no exponent.
            return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
        case datetime():
            whole = (cell + timedelta(milliseconds=500)).replace(microsecond=0)
            return whole.isoformat(" ").removesuffix(":00")
        case time():
            return cell.isoformat("seconds")
        case timedelta():
            return f"{cell / timedelta(hours=1):g} hours"
    return str(cell)
