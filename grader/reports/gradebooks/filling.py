"""Fills in the LMS's own file, in its own encoding and delimiter."""

import html
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.errors import UsageError
from grader.intake.people.matching import pair
from grader.intake.people.names import exact_key
from grader.intake.people.person import HEADINGS, is_moodle_worksheet, people_in
from grader.intake.tables.table import Row, Table, read_table
from grader.phrasing import listed
from grader.reports.gradebooks.columns import GradeColumn, grade_column, grade_headings, is_mark, moodle_comments
from grader.reports.gradebooks.marks import Column, Export, Graded, about, number
from grader.reports.spreadsheet import text_cell

_EXCUSED = ("EX", "N/A", "EXEMPT", "EXEMPTED")
_END_OF_LINE = "End-of-Line Indicator"
_BRIGHTSPACE_REJECTS = ("Last Name", "First Name", "Email", _END_OF_LINE)


def fill_gradebook(
    lms: str, columns: Sequence[Column], own_file: Path, *, scale: bool | None = None, encoding: str | None = None
) -> Export:
    """`scale` says whether to convert marks to a column's own maximum. It is needed where that differs from ours."""
    table = read_table(own_file, HEADINGS, encoding)
    targets = [grade_column(lms, table, one.chosen, one.title, alone=len(columns) == 1) for one in columns]
    if len({target.index for target in targets}) < len(targets):
        raise UsageError("Two results folders would fill the same column. Give --column once for each folder.")
    if scale and not all(target.out_of for target in targets):
        raise UsageError(f"{own_file} does not say what the column is out of, so --scale cannot be used.")
    rows = {row.number: list(row.cells) for row in (table.header, *table.rows)}
    comments = moodle_comments(table) if lms == "moodle" and is_moodle_worksheet(table) else None
    notes, marked = [], set()
    for column, target in zip(columns, targets, strict=True):
        placed, unplaced = _match_rows(column, table, lms)
        if scale is None and target.out_of and column.out_of not in (None, target.out_of):
            raise UsageError(
                f'The marks are out of {number(column.out_of)}, but the column "{table.header.text(target.index)}" is '
                f"out of {number(target.out_of)}. Choose whether to convert them (--scale) or not (--no-scale)."
            )
        excused = [student for row, student in placed if row.text(target.index).upper() in _EXCUSED]
        placed = [(row, student) for row, student in placed if row.text(target.index).upper() not in _EXCUSED]
        for row, student in placed:
            rows[row.number][target.index] = number(_mark(student, target, scale), target.decimal_mark)
            if comments is not None and student.result.marking and student.result.marking.comment:
                # Moodle's old comment stays where we have none: a blank would erase it.
                rows[row.number][comments] = _as_html(student.result.marking.comment, table)
        marked |= {row.number for row, student in placed if student.mark is not None}
        said = [f'Filled in the column "{table.header.text(target.index)}".', *unplaced]
        said += about(excused, "Left as excused or not assigned")
        said += _column_notes(table, column, target, placed, scale)
        notes += [f"{column.title}: " * (len(columns) > 1) + note for note in said]
    notes += [table.guess] if table.guess else []
    # The import would set other assignments' marks too, and so undo any that have changed since the download.
    dropped = grade_headings(lms, table).keys() - {target.index for target in targets}
    if lms == "brightspace":
        dropped |= {at for heading in _BRIGHTSPACE_REJECTS if (at := table.column(heading)) is not None}
    safe = [
        [_as_text(cell, index == comments) for index, cell in enumerate(cells) if index not in dropped]
        for cells in rows.values()
    ]
    if lms == "blackboard" and table.delimiter == ",":
        table = replace(table, quote_all=True)
    content = table.encode(_for_import(lms, table, safe, targets[0].decimal_mark))
    return Export(content, len(marked), tuple(notes), ".csv" if table.is_workbook else own_file.suffix)


def _mark(student: Graded, target: GradeColumn, scale: bool | None) -> float | None:
    if scale and student.mark and target.out_of and student.out_of:
        return student.mark * target.out_of / student.out_of
    return student.mark


def _as_html(comment: str, table: Table) -> str:
    fitting = "ascii" if table.guess else table.encoding
    return html.escape(comment).replace("\n", "<br>").encode(fitting, "xmlcharrefreplace").decode(fitting)


def _match_rows(column: Column, table: Table, lms: str) -> tuple[list[tuple[Row, Graded]], list[str]]:
    """The row of each student, and a note about those who have none."""
    students, people = [student for student in column.students if not student.is_unsure], people_in(table)
    pairing = pair([student.person for student in students], [person for _, person in people])
    places = {place: own for own, place in pairing.pairs.items()}
    if lms == "moodle":
        # A group hands in once, and the worksheet names each member's group.
        for own, student in enumerate(students):
            if own not in pairing.pairs and student.result.name:
                members = [
                    place for place, (_, p) in enumerate(people) if exact_key(p.group) == exact_key(student.result.name)
                ]
                places |= {place: own for place in members if place not in places}
    if students and not places:
        raise UsageError(
            f"Nobody in {table.path} matches the students of {column.title}, such as {students[0].result.student}. "
            "Check that it is this course's file, or grade with a --roster or --groups that links the two."
        )
    unplaced = sorted(set(range(len(students))) - set(places.values()))
    notes = about([students[own] for own in unplaced if own in pairing.doubts], "Enter by hand, as the name is shared")
    notes += about([students[own] for own in unplaced if own not in pairing.doubts], "Not found in the LMS's file")
    if inexact := [f"{students[o].result.student} as {people[pairing.pairs[o]][1].name}" for o in pairing.inexact]:
        notes.append(f"Matched to the LMS's file inexactly, so check who they are: {listed(inexact, 10)}.")
    numbers = [
        (students[own].lms_ids.get("moodle_id"), people[at][1].ids.get("moodle_id")) for at, own in places.items()
    ]
    if pairing.pairs and all(ours and theirs and ours != theirs for ours, theirs in numbers):
        notes.append("Take care: the participants have other numbers here. Is it the worksheet of another assignment?")
    notes += [f"Most students were found in the LMS's file {how}." for how in pairing.habits]
    if untouched := len(people) - len(places):
        notes.append(f"Rows left as they were, having no result here: {untouched}.")
    return [(people[place][0], students[own]) for place, own in sorted(places.items())], notes


def _column_notes(
    table: Table, column: Column, target: GradeColumn, placed: Sequence[tuple[Row, Graded]], scale: bool | None
) -> list[str]:
    changeable, most, ours = table.column("Grade can be changed"), target.out_of, number(column.out_of)
    notes = about([student for row, student in placed if row.text(changeable) == "No"], "Locked, so Moodle will skip")
    lowered = [
        student
        for row, student in placed
        if is_mark(before := row.text(target.index))
        and float(before.replace(",", ".")) > round(_mark(student, target, scale) or 0, 2)
    ]
    notes += about(lowered, "The LMS's file had a higher mark, which is replaced, for")
    if most is None:
        return notes
    if scale and column.out_of not in (None, most):
        notes.append(f"Scaled the marks from {ours} points to {number(most)}.")
    above = [student for _, student in placed if round(_mark(student, target, scale) or 0, 2) > most]
    return notes + about(above, "Above the column's maximum, which Moodle skips and Brightspace caps")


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
    if lms == "sakai":
        # Its import passes over three lines: the title, an empty one, and the headings.
        return [[*map(text_cell, table.above[0].cells)] if table.above else ["", ""], [""], *rows]
    if lms == "brightspace":
        return [[*rows[0], _END_OF_LINE], *([*cells, "#"] for cells in rows[1:])]
    return rows
