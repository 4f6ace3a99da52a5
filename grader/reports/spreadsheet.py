"""CSV that a spreadsheet opens safely: no cell of ours is ever run as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

from grader.reports.escaping import printable

CellValue = str | int | float | None

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")


def text_cell(text: str) -> str:
    """Put an apostrophe before text that could act as a formula. A plain number such as -5 stays a number."""
    text = printable(text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def write_csv(
    rows: Iterable[Sequence[CellValue]], *, delimiter: str = ",", bom: bool = False, quote_all: bool = False
) -> bytes:
    """UTF-8, with every string passed through `text_cell` and None left empty. Excel needs the BOM for accents."""
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=delimiter, quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL)
    writer.writerows([text_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig" if bom else "utf-8")
