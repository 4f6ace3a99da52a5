"""Several assignments side by side, with one row for each person, whatever their work was called in each."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.intake.people.matching import pair
from grader.intake.people.person import Person
from grader.phrasing import listed
from grader.reports.gradebooks.marks import Column, Export, Graded, number
from grader.reports.spreadsheet import CellValue, write_csv
from grader.result import Points, tidy


@dataclass
class TermRow:
    student: str
    name: str
    ids: dict[str, str]
    marks: list[Graded | None]
    """For each column."""

    def mark(self, column: int) -> Points | None:
        graded = self.marks[column]
        return None if graded is None or graded.is_unsure else graded.mark


def term_rows(columns: Sequence[Column]) -> tuple[list[TermRow], list[str]]:
    """With notes on whoever could not be followed exactly from one assignment to the next."""
    rows: list[TermRow] = []
    notes = []
    for index, column in enumerate(columns):
        known = [_with_lasting_ids(Person(row.name, {**row.ids, "submission": row.student})) for row in rows]
        pairing = pair([_with_lasting_ids(student.person) for student in column.students], known)
        unclear = []
        for own, student in enumerate(column.students):
            result = student.result
            if own in pairing.pairs:
                row = rows[pairing.pairs[own]]
                row.name, row.ids = row.name or result.name, {**student.lms_ids, **row.ids}
            else:
                rows.append(row := TermRow(result.student, result.name, dict(student.lms_ids), [None] * len(columns)))
            row.marks[index] = student
            if own in pairing.inexact:
                unclear.append(f"{result.student} (taken for {row.student})")
            elif own in pairing.doubts:
                unclear.append(f"{result.student} (given another row)")
        if unclear:
            notes.append(f"{column.title}: check who these are, or grade with one roster: {listed(unclear, 10)}.")
    return rows, notes


def term_table(columns: Sequence[Column]) -> Export:
    """An empty cell is no mark yet, and adds nothing to the total."""
    people, notes = term_rows(columns)
    headings = [f"{column.chosen or column.title} (out of {number(column.out_of)})" for column in columns]
    full_marks = sum(column.out_of or 0 for column in columns)
    rows: list[Sequence[CellValue]] = [["student", "name", *headings, f"total (out of {number(full_marks)})"]]
    count = 0
    for person in people:
        marks = [person.mark(index) for index in range(len(columns))]
        given = [mark for mark in marks if mark is not None]
        count += bool(given)
        rows.append([person.student, person.name, *marks, tidy(sum(given)) if given else None])
    accents = not all(str(cell).isascii() for row in rows for cell in row)
    return Export(write_csv(rows, bom=accents), count, tuple(notes))


def _with_lasting_ids(person: Person) -> Person:
    """Moodle numbers the participants afresh in each assignment."""
    return Person(person.name, {key: value for key, value in person.ids.items() if not key.startswith("moodle_")})
