"""The two spreadsheets of a results folder: grades.csv, and the rows of marks.csv that the instructor fills in."""

from collections.abc import Mapping, Sequence

from grader.classroom.records import GradebookRow, HandIn
from grader.marking.sheet import NAME, ROW_KEY, STUDENT, VERSION, Rubric, Sheet, row_key
from grader.reports.spreadsheet import CellValue, text_cell, write_csv
from grader.result import tidy
from grader.storage import digest

_STEPS = ("manual", "override", "mercy", "late")


def grades_csv(lines: Sequence[GradebookRow], rubric: Rubric) -> bytes:
    max_score = tidy(sum(rubric.checks.values()))
    own = ["student", "status", "score", "max_score", "name", "language", "total", "max_total", *_STEPS]
    own += ["unmarked", "submitted_at", "flags"]
    rows: list[Sequence[CellValue]] = [
        [*own, *(f"check: {check}" if check in own else check for check in rubric.checks)]
    ]
    for line in lines:
        row: list[CellValue] = [line.student, line.status, line.score, max_score, line.name, line.language]
        row += [line.total, rubric.full_marks, *(line.adjustments.get(step) for step in _STEPS)]
        row += [line.unmarked or None, line.submitted_at, " ".join(line.flags)]
        rows.append([*row, *(None if line.score is None else line.checks.get(check, 0) for check in rubric.checks)])
    return write_csv(rows)


def work_version(hand_in: HandIn) -> str:
    """Changes with the source, and with a new attempt in the LMS, which may hold a new diagram or report."""
    found = hand_in.found
    attempt = found and (found.submitted_at, found.late, found.lms_ids)
    return "v" + digest(sorted(file.text for file in hand_in.submission.files), attempt)[:8]


def refreshed_marks(
    sheet: Sheet, rubric: Rubric, lines: Sequence[GradebookRow], versions: Mapping[str, str]
) -> bytes | None:
    """The sheet with a row for everybody and all the instructor's cells as they were. None if it needs no change."""
    header = list(sheet.table.header.cells) if sheet.table else []
    columns = dict(sheet.columns)
    for name, heading in rubric.headings().items():
        if name not in columns:
            columns[name] = len(header)
            header.append(heading)
        elif "(out of" in heading and "(out of" in header[columns[name]]:
            header[columns[name]] = heading
    names = {line.student: line.name for line in lines}
    changed = not sheet.table or header != list(sheet.table.header.cells)

    def filled(cells: Sequence[str], student: str | None, version: str = "") -> list[str]:
        row = [*cells, *[""] * (len(header) - len(cells))]
        if student:
            row[columns[STUDENT]], row[columns[ROW_KEY]] = student, row_key(student)
            row[columns[NAME]] = names[student] or row[columns[NAME]]
            row[columns[VERSION]] = version or versions[student]
        return row

    rows = []
    for old in sheet.rows:
        # A marked row goes on naming the version that was marked, until the instructor empties that cell.
        rows.append(filled(old.row.cells, old.student, old.version if old.entered.judges_the_work else ""))
        changed |= old.student is not None and (
            rows[-1][columns[VERSION]] != old.version
            or bool(names[old.student] and not old.row.text(sheet.columns.get(NAME)))
        )
    present = {row.student for row in sheet.rows}
    new = [filled((), student) for student in names if student not in present]
    if not changed and not new:
        return None
    everything = [header, *rows, *new]
    if sheet.table and sheet.table.guess:
        # In the encoding that it was read in, the instructor's cells keep their bytes even if the guess is wrong.
        return sheet.table.encode([text_cell(cell) for cell in row] for row in everything)
    accents = not all(cell.isascii() for row in everything for cell in row)
    return write_csv(everything, delimiter=sheet.table.delimiter if sheet.table else ",", bom=accents)
