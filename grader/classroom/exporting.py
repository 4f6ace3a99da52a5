"""From results folders to the file that an LMS or a similarity checker takes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.classroom.graded import read_graded
from grader.reports.gradebooks.blank import new_gradebook
from grader.reports.gradebooks.bundles import feedback_zip, sources_zip
from grader.reports.gradebooks.filling import fill_gradebook
from grader.reports.gradebooks.marks import Export, Graded


def export(
    folders: Sequence[Path],
    to: str,
    into: Path | None = None,
    column: str | None = None,
    scale: bool = False,
    encoding: str | None = None,
) -> Export:
    graded = read_graded(folders[0])
    with_reports = [(Graded(student.result, student.lms_ids), student.report) for student in graded.students]
    students = [student for student, _ in with_reports]
    if to == "feedback":
        made = feedback_zip(graded.layout, with_reports)
    elif to == "sources":
        made = sources_zip(with_reports)
    elif into:
        made = fill_gradebook(to, students, into, graded.assignment_title, column, scale=scale, encoding=encoding)
    else:
        made = new_gradebook(to, students, column or graded.assignment_title)
    return replace(made, notes=(*made.notes, *graded.notes))
