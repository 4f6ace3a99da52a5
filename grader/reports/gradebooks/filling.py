"""Fills in the LMS's own file, which keeps its encoding, its delimiter and every mark that is not ours."""

import html
import re
from collections.abc import Sequence
from pathlib import Path

from grader.errors import UsageError
from grader.intake.matching import pair, same_name
from grader.intake.people import HEADINGS, people_in
from grader.intake.tables import Row, Table, read_table
from grader.reports.gradebooks.columns import GradeColumn, decimal_mark, grade_column, moodle_comments
from grader.reports.gradebooks.marks import Export, Graded, about, gaps, number
from grader.reports.spreadsheet import text_cell

_EXCUSED = ("EX", "N/A", "EXEMPT", "EXEMPTED")
_BRIGHTSPACE_REJECTS = ("Last Name", "First Name", "Email")
_END_OF_LINE = "End-of-Line Indicator"


def fill_gradebook(
    lms: str,
    students: Sequence[Graded],
    own_file: Path,
    title: str,
    column: str | None = None,
    *,
    scale: bool = False,
    encoding: str | None = None,
) -> Export:
    """With `scale`, marks are converted to the column's own maximum."""
    table = read_table(own_file, HEADINGS, encoding)
    target = grade_column(lms, table, column, title)
    if scale and not target.out_of:
        raise UsageError(f"{own_file} does not say what the column is out of, so --scale cannot be used.")
    placed, notes = _place([student for student in students if not student.is_unsure], table, lms)
    rows = {row.number: list(row.cells) for row in (table.header, *table.rows)}
    decimal = decimal_mark(table)
    comments = moodle_comments(table) if lms == "moodle" else None
    excused, above, count = [], [], 0
    for row, student in placed:
        if row.text(target.index).upper() in _EXCUSED:
            excused.append(student)
            continue
        mark = student.mark
        if scale and mark and target.out_of and student.out_of:
            mark *= target.out_of / student.out_of
        if mark and target.out_of is not None and round(mark, 2) > target.out_of:
            above.append(student)
        count += mark is not None
        rows[row.number][target.index] = number(mark, decimal)
        if comments is not None and student.result.marking and student.result.marking.comment:
            # Moodle's old comment stays where we have none: a blank would erase it.
            markup = html.escape(student.result.marking.comment).replace("\n", "<br>")
            fitting = "ascii" if table.guess else table.encoding
            rows[row.number][comments] = markup.encode(fitting, "xmlcharrefreplace").decode(fitting)
    notes = [f'Filled in the column "{table.header.text(target.index)}".', *gaps(students), *notes]
    notes += [table.guess] if table.guess else []
    notes += about(excused, "Left as excused or not assigned")
    notes += _maximum_notes(students, target, scale)
    notes += about(above, "Above the column's maximum, which Moodle skips and Brightspace caps")
    if lms == "moodle" and (changeable := table.column("Grade can be changed")) is not None:
        notes += about([s for row, s in placed if row.text(changeable) == "No"], "Locked, so Moodle will skip")
    safe = [[_as_text(cell, index == comments) for index, cell in enumerate(cells)] for cells in rows.values()]
    return Export(table.encode(_for_import(lms, table, safe, decimal)), count, tuple(notes))


def _place(students: Sequence[Graded], table: Table, lms: str) -> tuple[list[tuple[Row, Graded]], list[str]]:
    """The row of each student, and a note about those who have none."""
    listed = people_in(table)
    pairing = pair([student.person for student in students], [person for _, person in listed])
    places = {place: own for own, place in pairing.pairs.items()}
    if lms == "moodle":
        # A group hands in once, and the worksheet names each member's group.
        for own, student in enumerate(students):
            if own not in pairing.pairs and student.result.name:
                members = [place for place, (_, p) in enumerate(listed) if same_name(p.group, student.result.name)]
                places |= {place: own for place in members if place not in places}
    if students and not places:
        raise UsageError(
            f"Nobody in {table.path} matches the graded students, such as {students[0].result.student}. Check that it "
            "is this course's file, or grade with a --roster that links the two (see docs/lms.md)."
        )
    unplaced = sorted(set(range(len(students))) - set(places.values()))
    notes = about([students[own] for own in unplaced if own in pairing.doubts], "Enter by hand, as the name is shared")
    notes += about([students[own] for own in unplaced if own not in pairing.doubts], "Not found in the LMS's file")
    if untouched := len(listed) - len(places):
        notes.append(f"Rows left as they were, having no result here: {untouched}.")
    return [(listed[place][0], students[own]) for place, own in sorted(places.items())], notes


def _maximum_notes(students: Sequence[Graded], target: GradeColumn, scale: bool) -> list[str]:
    ours = max((student.out_of for student in students), default=None)
    if target.out_of is None or ours in (None, target.out_of):
        return []
    if scale:
        return [f"Scaled the marks from {number(ours)} points to {number(target.out_of)}."]
    return [f"Take care: marks are out of {number(ours)}, but the column of {number(target.out_of)}. See --scale."]


def _as_text(cell: str, is_html: bool) -> str:
    """The LMS's file holds what students typed, too. A lone dash is Moodle's "never", and no formula."""
    safe = cell if cell.strip() == "-" else text_cell(cell)
    if is_html and safe.startswith("'") and not cell.startswith("'"):
        # An apostrophe would show in the comment. A character reference does not.
        return f"&#{ord(safe[1])};{safe[2:]}"
    return safe


def _for_import(lms: str, table: Table, rows: list[list[str]], decimal: str) -> list[list[str]]:
    """Undo what the LMS writes but cannot read back."""
    if lms == "canvas" and decimal == ".":
        thousands = re.compile(r"\d{1,3}(,\d{3})+(\.\d+)?")
        return [[cell.replace(",", "") if thousands.fullmatch(cell) else cell for cell in cells] for cells in rows]
    if lms == "brightspace":
        dropped = {table.column(heading) for heading in (*_BRIGHTSPACE_REJECTS, _END_OF_LINE)}
        kept = [[cell for index, cell in enumerate(cells) if index not in dropped] for cells in rows]
        return [[*kept[0], _END_OF_LINE], *([*cells, "#"] for cells in kept[1:])]
    return rows
