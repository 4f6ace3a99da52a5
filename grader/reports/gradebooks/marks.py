"""A student's mark as every export sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.intake.people import Person
from grader.intake.roster import UNSURE
from grader.phrasing import listed
from grader.result import Points, Result, tidy


@dataclass(frozen=True)
class Graded:
    result: Result
    lms_ids: Mapping[str, str]

    @property
    def mark(self) -> Points | None:
        """None where the grader failed: that is never a 0."""
        return self.result.marking.total if self.result.marking else self.result.score

    @property
    def out_of(self) -> Points:
        return self.result.marking.max_total if self.result.marking else self.result.max_score

    @property
    def is_unsure(self) -> bool:
        """Has nothing only because their work may be under another name."""
        return UNSURE in self.lms_ids and not self.mark

    @property
    def person(self) -> Person:
        return Person(self.result.name, {**self.lms_ids, "submission": self.result.student})


@dataclass(frozen=True)
class Export:
    content: bytes
    count: int
    """Of the students who have a mark, a report or sources in it."""
    notes: tuple[str, ...] = ()


def number(points: float | None, decimal_mark: str = ".") -> str:
    """Never with a thousands separator or three decimals: Canvas reads 1,000 as 1."""
    return "" if points is None else str(tidy(points)).replace(".", decimal_mark)


def about(students: Sequence[Graded], remark: str) -> list[str]:
    """One note for all of these students, or none if there are none."""
    return [f"{remark}: {listed([student.result.student for student in students], 10)}."] if students else []


def gaps(students: Sequence[Graded]) -> list[str]:
    unmarked = [
        student
        for student in students
        if student.result.marking
        and student.result.status != "no_submission"
        and any(step.points is None for step in student.result.marking.adjustments)
    ]
    return [
        *about([student for student in students if student.mark is None], "Left empty, as there is no mark yet"),
        *about([s for s in students if s.is_unsure], "Given no 0, as an unmatched or group submission may be theirs"),
        *about(unmarked, "Manual items are not marked yet for"),
    ]
