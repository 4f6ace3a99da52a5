"""The files about the whole class: grades.csv and the dashboard."""

from collections.abc import Sequence
from pathlib import Path

from grader.classroom.folder import ResultsFolder
from grader.classroom.records import ClassState, GradebookRow
from grader.marking.fields import Rubric, mark
from grader.reports.dashboard import dashboard
from grader.reports.similar_pairs import FOLDER, read_alike
from grader.reports.spreadsheet import CellValue, write_csv
from grader.reports.summary import Summary
from grader.result import tidy

_STEPS = ("manual", "override", "mercy", "late")
_MORE_STEPS = ("deduction", "extra", "adjustment")


def grades_csv(lines: Sequence[GradebookRow], rubric: Rubric) -> bytes:
    max_score = tidy(sum(rubric.checks.values()))
    own = ["student", "status", "score", "max_score", "name", "language", "total", "max_total", *_STEPS]
    own += ["unmarked", "submitted_at", "flags", *_MORE_STEPS, "group", *map(mark, rubric.manual)]
    rows: list[Sequence[CellValue]] = [
        [*own, *(f"check: {check}" if check in own else check for check in rubric.checks)]
    ]
    for line in lines:
        row: list[CellValue] = [line.student, line.status, line.score, max_score, line.name, line.language]
        row += [line.total, rubric.full_marks, *(line.adjustments.get(step) for step in _STEPS)]
        row += [line.unmarked or None, line.submitted_at, " ".join(flag.text for flag in line.flags)]
        row += [
            *(line.adjustments.get(step) for step in _MORE_STEPS),
            line.group,
            *map(line.item_marks.get, rubric.manual),
        ]
        rows.append([*row, *(None if line.score is None else line.checks.get(check, 0) for check in rubric.checks)])
    return write_csv(rows)


def class_files(folder: ResultsFolder, class_state: ClassState, summaries: Sequence[Summary]) -> dict[Path, bytes]:
    page = dashboard(summaries, notes=class_state.notes, alike=read_alike(folder.root / FOLDER))
    return {folder.grades: grades_csv(class_state.lines, class_state.rubric), folder.dashboard: page.encode()}
