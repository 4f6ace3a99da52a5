"""From results folders to the file that an LMS or a similarity checker takes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from grader.classroom.graded_class import GradedClass, read_graded
from grader.errors import UsageError
from grader.reports.gradebooks.blank import new_gradebook
from grader.reports.gradebooks.bundles import feedback_zip, sources_zip, with_sakai_zip
from grader.reports.gradebooks.filling import fill_gradebook
from grader.reports.gradebooks.marks import Column, Export, Graded, cautions
from grader.reports.gradebooks.term import term_table

GRADEBOOKS = ("canvas", "moodle", "blackboard", "brightspace", "sakai")
TABLE = "table"
ZIPS = ("feedback", "sources")


def export(
    folders: Sequence[Path],
    to: str,
    into: Path | None = None,
    column: str | Sequence[str] | None = None,
    scale: bool | None = None,
    encoding: str | None = None,
) -> Export:
    """`column` names the gradebook's column for each folder. For several folders, the plain table comes too."""
    chosen = [column] if isinstance(column, str) else list(column or ())
    if chosen and len(chosen) != len(folders):
        raise UsageError("Give --column once for each results folder, in the same order, or not at all.")
    if len({folder.resolve() for folder in folders}) < len(folders):
        raise UsageError("A results folder is given twice. Give each once.")
    if to in ZIPS and len(folders) > 1:
        raise UsageError(f"--to {to} takes one results folder. Export each by itself.")
    classes = [read_graded(folder, needs_marks=to != "sources") for folder in folders]
    titles = Counter(graded.assignment_title for graded in classes)
    columns = []
    for index, (folder, graded) in enumerate(zip(folders, classes, strict=True)):
        title = graded.assignment_title if titles[graded.assignment_title] == 1 else folder.resolve().name
        students = [Graded(student.result, student.lms_ids) for student in graded.students]
        columns.append(Column(title, students, chosen[index] if chosen else None))
    if to in ZIPS:
        made = _zip_export(to, classes[0], columns[0])
    elif to == TABLE:
        made = term_table(columns)
    else:
        made = fill_gradebook(to, columns, into, scale=scale, encoding=encoding) if into else new_gradebook(to, columns)
    made = with_sakai_zip(made, columns[0].title) if to == "sakai" else made
    notes = list(made.notes)
    for graded, one in zip(classes, columns, strict=True) if to != "sources" else ():
        notes += [f"{one.title}: " * (len(columns) > 1) + note for note in (*cautions(one.students), *graded.notes)]
    if len(columns) > 1 and to != TABLE:
        table = term_table([replace(one, chosen=None) for one in columns])
        made, notes = replace(made, table=table.content), [*notes, *table.notes]
    return replace(made, notes=tuple(dict.fromkeys(notes)))


def _zip_export(to: str, graded: GradedClass, column: Column) -> Export:
    with_reports = list(zip(column.students, (student.report for student in graded.students), strict=True))
    made = feedback_zip(graded.layout, with_reports) if to == "feedback" else sources_zip(with_reports)
    return replace(made, suffix=".zip")
