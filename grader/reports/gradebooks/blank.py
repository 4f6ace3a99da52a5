"""A gradebook made from nothing, for when the LMS's own file is not at hand. It is in English."""

from collections.abc import Callable, Sequence

from grader.errors import UsageError
from grader.phrasing import listed
from grader.reports.gradebooks.marks import Column, Export, number
from grader.reports.gradebooks.term import TermRow, term_rows
from grader.reports.spreadsheet import CellValue, write_csv

_Sheet = tuple[list[list[CellValue]], list[str]]
_USE_INTO = "Give the LMS's own file with --into, or grade with a --roster that has the ids"


def new_gradebook(lms: str, columns: Sequence[Column]) -> Export:
    if lms not in _WRITERS:
        raise UsageError(f"{lms.title()} takes only its own file back. Give that with --into.")
    everybody, doubts = term_rows(columns)
    people = [row for row in everybody if any(graded and not graded.is_unsure for graded in row.marks)]
    rows, notes = _WRITERS[lms](people, columns)
    count = sum(any(_marks(person)) for person in people)
    return Export(write_csv(rows, quote_all=lms == "blackboard"), count, (*doubts, *notes))


def _canvas(people: Sequence[TermRow], columns: Sequence[Column]) -> _Sheet:
    rows: list[list[CellValue]] = [["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *_titles(columns)]]
    rows.append(["    Points Possible", "", "", "", "", *(number(column.out_of) for column in columns)])
    for person in people:
        ids = person.ids
        login = ids.get("username") or ("" if _has_any_id(person, "canvas_user_id", "student_id") else person.student)
        name = person.name or person.student
        rows.append([name, ids.get("canvas_user_id"), ids.get("student_id"), login, "", *_marks(person)])
    notes = _without_id(people, "canvas_user_id", "student_id", "username")
    if new := listed([f'"{title}"' for title in _titles(columns) if not title.endswith(")")]):
        notes.append(f"Canvas offers {new} as a new assignment, unless one has just that name. See --column.")
    return rows, notes


def _moodle(people: Sequence[TermRow], columns: Sequence[Column]) -> _Sheet:
    if len(columns) > 1:
        return _moodle_gradebook(people, columns)
    # There is no comment column, since a blank comment erases the one in Moodle.
    rows: list[list[CellValue]] = [["Identifier", "Full name", "Grade", "Last modified (grade)"]]
    for person in people:
        known = person.ids.get("moodle_id")
        rows.append([f"Participant {known}" if known else person.student, person.name, *_marks(person), ""])
    return rows, [
        *_without_id(people, "moodle_id"),
        "Use --into with Moodle's own worksheet for group work, for comments, or if your Moodle is not in English.",
        "Moodle skips students who have a grade already, unless you allow it to update more recent records.",
    ]


def _moodle_gradebook(people: Sequence[TermRow], columns: Sequence[Column]) -> _Sheet:
    keys = ("email", "student_id", "username")
    rows: list[list[CellValue]] = [["Full name", "Email address", "ID number", "Username", *_titles(columns)]]
    rows += [[person.name or person.student, *map(person.ids.get, keys), *_marks(person)] for person in people]
    advice = "A worksheet holds one assignment. Upload this under Grades, Import, and choose there what each column is."
    return rows, [*_without_id(people, *keys), advice]


def _blackboard(people: Sequence[TermRow], columns: Sequence[Column]) -> _Sheet:
    headings = [
        title if "|" in title else f"{title} [Total Pts: {number(column.out_of)} Score]"
        for title, column in zip(_titles(columns), columns, strict=True)
    ]
    rows: list[list[CellValue]] = [["Username", *headings]]
    rows += [[person.ids.get("username", person.student), *_marks(person)] for person in people]
    notes = _without_id(people, "username")
    if any("|" not in title for title in _titles(columns)):
        notes.append("Without the column's id, Blackboard makes a new text column worth 0 points. Use --into.")
    return rows, notes


def _brightspace(people: Sequence[TermRow], columns: Sequence[Column]) -> _Sheet:
    headings = [title if " Points Grade" in title else f"{title} Points Grade" for title in _titles(columns)]
    numbered = sum(_has_any_id(person, "student_id") for person in people)
    key = "student_id" if numbered > sum(_has_any_id(person, "username") for person in people) else "username"
    rows: list[list[CellValue]] = [
        ["OrgDefinedId" if key == "student_id" else "Username", *headings, "End-of-Line Indicator"]
    ]
    rows += [[person.ids.get(key, person.student), *_marks(person), "#"] for person in people]
    return rows, _without_id(people, key)


def _titles(columns: Sequence[Column]) -> list[str]:
    return [column.chosen or column.title for column in columns]


def _marks(person: TermRow) -> list[str]:
    return [number(person.mark(index)) for index in range(len(person.marks))]


def _has_any_id(person: TermRow, *keys: str) -> bool:
    return any(key in person.ids for key in keys)


def _without_id(people: Sequence[TermRow], *keys: str) -> list[str]:
    unknown = listed([person.student for person in people if not _has_any_id(person, *keys)], 10)
    return [f"The LMS's id is not known, so it may not recognise: {unknown}. {_USE_INTO}."] if unknown else []


_WRITERS: dict[str, Callable[[Sequence[TermRow], Sequence[Column]], _Sheet]] = {
    "canvas": _canvas,
    "moodle": _moodle,
    "blackboard": _blackboard,
    "brightspace": _brightspace,
}
