"""Finds where the marks go in an LMS's own file, and what that column is out of."""

import re
from dataclasses import dataclass

from grader.intake.people import is_moodle_worksheet
from grader.intake.tables import Table, heading_key
from grader.phrasing import listed

_GRADE_HEADINGS = {
    "canvas": re.compile(r"(?P<title>.+) \(\d+\)", re.DOTALL),
    "blackboard": re.compile(r"(?P<title>.+?)\s*(?:\[[^\[\d]*(?P<most>\d[\d.,]*)?[^\[]*\])?\s*\|\d+"),
    "brightspace": re.compile(r"(?P<title>.+) Points Grade(?: <.*?MaxPoints:(?P<most>[\d.,]+).*>| <.*>)?"),
}
_KEY_HEADINGS = {"canvas": ("ID",), "blackboard": ("Username",), "brightspace": ("OrgDefinedId", "Username")}


@dataclass(frozen=True)
class GradeColumn:
    index: int
    out_of: float | None


def grade_column(lms: str, table: Table, chosen: str | None, title: str) -> GradeColumn:
    """`chosen` is --column. Without it, the column is the one with the assignment's title, or the only one."""
    if lms == "moodle":
        return _moodle(table, chosen)
    table.require(*_KEY_HEADINGS[lms])
    headings = {index: table.header.text(index) for index in range(len(table.header.cells))}
    graded = {index: found for index, text in headings.items() if (found := _GRADE_HEADINGS[lms].fullmatch(text))}
    wanted = chosen or title
    fitting = [index for index, text in headings.items() if text == wanted]
    fitting = fitting or [index for index, found in graded.items() if found["title"] == wanted]
    fitting = fitting or [
        index for index, found in graded.items() if heading_key(wanted) in map(heading_key, (found["title"], found[0]))
    ]
    if not fitting and not chosen and len(graded) == 1:
        fitting = list(graded)
    if len(fitting) != 1:
        choices = listed([f'"{headings[index]}"' for index in fitting or graded], 12, "or")
        remedy = f"Choose with --column: {choices}." if choices else "Make it in the LMS, then download the file again."
        raise table.error(table.header, f'{len(fitting) or "no"} grade columns are called "{wanted}". {remedy}')
    index = fitting[0]
    if lms == "canvas":
        points = next((row.text(index) for row in table.rows if row.text(0).lower() == "points possible"), "")
        return GradeColumn(index, _amount(points))
    return GradeColumn(index, _amount(graded[index]["most"] or "") if index in graded else None)


def moodle_comments(table: Table) -> int | None:
    """In any language, comments come last, straight after "Last modified (grade)"."""
    if (named := table.column("Feedback comments")) is not None:
        return named
    last = len(table.header.cells) - 1
    translated = table.column("Identifier") is None
    return last if translated and last > 1 and _named_in_brackets(table, last - 1) is not None else None


def decimal_mark(table: Table) -> str:
    """The one that the file's own numbers use."""
    text = "\n".join(cell.strip() for row in table.rows for cell in row.cells)
    commas, points = (len(re.findall(rf"(?m)^-?\d+[{mark}]\d\d?$", text)) for mark in ",.")
    return "," if commas > points or re.search(r"(?:Pts|MaxPoints): ?\d+,\d\d?\b", str(table.header.cells)) else "."


def _moodle(table: Table, chosen: str | None) -> GradeColumn:
    if not is_moodle_worksheet(table):
        raise table.error(
            table.header, "this is not Moodle's grading worksheet, whose rows start with Participant and a number."
        )
    if table.column("Scale") is not None:
        raise table.error(table.header, "this assignment is graded on a scale. Set it to points in Moodle.")
    index = table.require(chosen) if chosen else table.column("Grade")
    if index is None:
        named = [_named_in_brackets(table, other) for other in range(len(table.header.cells))]
        index = next((other for other in reversed(named) if other is not None), None)
    if index is None:
        raise table.error(table.header, "cannot tell which column holds the grade. Name it with --column.")
    most = table.column("Maximum Grade")
    if most is None and index + 1 < len(table.header.cells):
        most = index + 1
    return GradeColumn(index, _amount(table.rows[0].text(most)))


def _named_in_brackets(table: Table, index: int) -> int | None:
    """From "Zuletzt geändert (Bewertung)" to the column "Bewertung"."""
    found = re.search(r"[(（](.+)[)）]$", table.header.text(index))
    return table.column(found[1]) if found else None


def _amount(text: str) -> float | None:
    found = re.fullmatch(r"(\d{1,3}(?:[.,]\d{3})+|\d+)(?:[.,](\d+))?", text)
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None
