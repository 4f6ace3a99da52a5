"""Finds where the marks go in an LMS's own file, and what that column is out of."""

import re
from dataclasses import dataclass

from grader.errors import UsageError
from grader.intake.people.person import HEADINGS, is_moodle_worksheet, named_in_brackets, people_in, worksheet_grades
from grader.intake.tables.table import Table, heading_key
from grader.phrasing import listed

_GRADE_HEADINGS = {
    "canvas": re.compile(r"(?P<title>.+) \(\d+\)", re.DOTALL),
    "blackboard": re.compile(r"(?P<title>.+?)\s*(?:\[[^\[\d]*(?P<most>\d[\d.,]*)?[^\[]*\])?\s*\|\d+"),
    "brightspace": re.compile(r"(?P<title>.+) Points Grade(?: <.*?MaxPoints:(?P<most>[\d.,]+).*>| <.*>)?"),
    "moodle": re.compile(r"[^:]+: (?P<title>.+) \(\D+\)"),
}
_KEY_HEADINGS: dict[str, tuple[str, ...]] = {
    "canvas": ("ID",),
    "blackboard": ("Username",),
    "brightspace": ("OrgDefinedId", "Username"),
    "moodle": HEADINGS,
}


@dataclass(frozen=True)
class GradeColumn:
    index: int
    out_of: float | None
    decimal_mark: str


def grade_column(lms: str, table: Table, chosen: str | None, title: str, *, alone: bool = True) -> GradeColumn:
    """`chosen` is --column. Without it, the column has the assignment's title, or if `alone` is the only, empty one."""
    headings = {index: table.header.text(index) for index in range(len(table.header.cells))}
    if lms == "sakai" or (lms == "moodle" and is_moodle_worksheet(table)):
        if not alone:
            raise UsageError(
                f"{table.path} is for one assignment. Give the course's gradebook, or export each by itself."
            )
        if lms == "moodle":
            return _worksheet(table, chosen)
        return GradeColumn(table.require(chosen or "grade"), None, _decimal_mark(table))
    graded = grade_headings(lms, table)
    if lms == "moodle" and not graded:
        rows = "whose rows start with Participant and a number"
        raise table.error(table.header, f"this is not Moodle's grading worksheet, {rows}, nor its gradebook.")
    table.require(*_KEY_HEADINGS[lms])
    wanted = chosen or title
    fitting = [index for index, text in headings.items() if text == wanted]
    fitting = fitting or [index for index, found in graded.items() if found["title"] == wanted]
    fitting = fitting or [
        index for index, found in graded.items() if heading_key(wanted) in map(heading_key, (found["title"], found[0]))
    ]
    if not fitting and not chosen and alone and len(graded) == 1:
        # Marks under another title may be another assignment's.
        fitting = [index for index in graded if not any(is_mark(row.text(index)) for row, _ in people_in(table))]
    if len(fitting) != 1:
        choices = listed([f'"{headings[index]}"' for index in fitting or graded], 12, "or")
        remedy = f"Choose with --column: {choices}." if choices else "Make it in the LMS, then download the file again."
        raise table.error(table.header, f'{len(fitting) or "no"} grade columns are called "{wanted}". {remedy}')
    index, decimal = fitting[0], _decimal_mark(table)
    if lms == "canvas":
        most = next((row.text(index) for row in table.rows if row.text(0).lower() == "points possible"), "")
    else:
        most = graded[index].groupdict().get("most") or "" if index in graded else ""
    return GradeColumn(index, _amount(most, decimal), decimal)


def grade_headings(lms: str, table: Table) -> dict[int, re.Match[str]]:
    """The assignments' columns in a course's gradebook. A file for one assignment has none."""
    if lms == "sakai" or (lms == "moodle" and is_moodle_worksheet(table)):
        return {}
    found = (_GRADE_HEADINGS[lms].fullmatch(cell.strip()) for cell in table.header.cells)
    return {index: heading for index, heading in enumerate(found) if heading}


def is_mark(cell: str) -> bool:
    return bool(re.fullmatch(r"\d+([.,]\d+)?", cell))


def moodle_comments(table: Table) -> int | None:
    """In any language, comments come last, straight after "Last modified (grade)"."""
    if (named := table.column("Feedback comments")) is not None:
        return named
    last = len(table.header.cells) - 1
    translated = table.column("Identifier") is None
    return last if translated and last > 1 and named_in_brackets(table, last - 1) is not None else None


def _decimal_mark(table: Table) -> str:
    """The one that the file's own numbers use."""
    text = "\n".join(cell.strip() for row in table.rows for cell in row.cells)
    commas, points = (len(re.findall(rf"(?m)^-?\d+[{mark}]\d\d?$", text)) for mark in ",.")
    return "," if commas > points or re.search(r"(?:Pts|MaxPoints): ?\d+,\d\d?\b", str(table.header.cells)) else "."


def _worksheet(table: Table, chosen: str | None) -> GradeColumn:
    index = table.require(chosen) if chosen else worksheet_grades(table)
    if index is None:
        raise table.error(table.header, "cannot tell which column holds the grade. Name it with --column.")
    # In every language the maximum comes next, or else the scale's steps, one on each line.
    beside = table.rows[0].text(index + 1) if index + 1 < len(table.header.cells) else ""
    if table.column("Scale") is not None or ("\n" in beside and index + 1 != moodle_comments(table)):
        raise table.error(table.header, "this assignment is graded on a scale. Set it to points in Moodle.")
    # Moodle writes no thousands separator, and as many decimals as the grade item has.
    most = re.fullmatch(r"(\d+)(?:([.,])(\d+))?", table.rows[0].text(table.column("Maximum Grade")) or beside)
    out_of = float(f"{most[1]}.{most[3] or 0}") if most else None
    return GradeColumn(index, out_of, most[2] if most and most[2] else _decimal_mark(table))


def _amount(text: str, decimal_mark: str) -> float | None:
    thousands = re.escape("," if decimal_mark == "." else ".")
    found = re.fullmatch(rf"(\d{{1,3}}(?:{thousands}\d{{3}})+|\d+)(?:[.,](\d+))?", text)
    return float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found else None
