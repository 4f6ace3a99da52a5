"""A gradebook made from nothing, for when the LMS's own file is not at hand. It is in English."""

from collections.abc import Callable, Sequence

from grader.reports.gradebooks.marks import Export, Graded, about, gaps, number
from grader.reports.spreadsheet import CellValue, write_csv

_Sheet = tuple[list[list[CellValue]], list[str]]
_USE_INTO = "Give the LMS's own file with --into, or grade with a --roster that has the ids"


def new_gradebook(lms: str, students: Sequence[Graded], column: str) -> Export:
    included = [student for student in students if not student.is_unsure]
    rows, notes = _WRITERS[lms](included, column)
    count = sum(student.mark is not None for student in included)
    return Export(write_csv(rows), count, (*gaps(students), *notes))


def _canvas(students: Sequence[Graded], column: str) -> _Sheet:
    rows: list[list[CellValue]] = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", column]]
    rows.append(["    Points Possible", "", "", "", "", number(_out_of(students))])
    for student in students:
        ids = student.lms_ids
        login = ids.get("username") or ("" if _has(student, "canvas_user_id", "student_id") else student.result.student)
        name = student.result.name or student.result.student
        rows.append([name, ids.get("canvas_user_id"), ids.get("student_id"), login, "", number(student.mark)])
    notes = _without_id(students, "canvas_user_id", "student_id", "username")
    if not column.endswith(")"):
        notes.append(f'Canvas offers "{column}" as a new assignment, unless one has just that name. See --column.')
    return rows, notes


def _moodle(students: Sequence[Graded], column: str) -> _Sheet:
    # There is no comment column, since a blank comment erases the one in Moodle.
    rows: list[list[CellValue]] = [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
    for student in students:
        known = student.lms_ids.get("moodle_id")
        identifier = f"Participant {known}" if known else student.result.student
        rows.append([identifier, student.result.name, number(student.mark), ""])
    return rows, [
        *_without_id(students, "moodle_id"),
        "Use --into with Moodle's own worksheet for group work, for comments, or if your Moodle is not in English.",
        "Moodle skips students who have a grade already, unless you allow it to update more recent records.",
    ]


def _blackboard(students: Sequence[Graded], column: str) -> _Sheet:
    heading = column if "|" in column else f"{column} [Total Pts: {number(_out_of(students))} Score]"
    rows: list[list[CellValue]] = [["Username", heading]]
    rows += [[student.lms_ids.get("username", student.result.student), number(student.mark)] for student in students]
    notes = _without_id(students, "username")
    if "|" not in column:
        notes.append("Without the column's id, Blackboard makes a new text column worth 0 points. Use --into.")
    return rows, notes


def _brightspace(students: Sequence[Graded], column: str) -> _Sheet:
    heading = column if " Points Grade" in column else f"{column} Points Grade"
    numbered = sum(_has(student, "student_id") for student in students)
    key = "student_id" if numbered > sum(_has(student, "username") for student in students) else "username"
    rows: list[list[CellValue]] = [
        ["OrgDefinedId" if key == "student_id" else "Username", heading, "End-of-Line Indicator"]
    ]
    rows += [[student.lms_ids.get(key, student.result.student), number(student.mark), "#"] for student in students]
    return rows, _without_id(students, key)


def _out_of(students: Sequence[Graded]) -> float | None:
    return max((student.out_of for student in students), default=None)


def _has(student: Graded, *keys: str) -> bool:
    return any(key in student.lms_ids for key in keys)


def _without_id(students: Sequence[Graded], *keys: str) -> list[str]:
    unknown = [student for student in students if not _has(student, *keys)]
    notes = about(unknown, "The LMS's id is not known, so it may not recognise")
    return [f"{note} {_USE_INTO}." for note in notes]


_WRITERS: dict[str, Callable[[Sequence[Graded], str], _Sheet]] = {
    "canvas": _canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
}
