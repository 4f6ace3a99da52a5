"""A student's mark as every export sees it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from grader.intake.people.person import Person
from grader.intake.people.roster import UNSURE
from grader.phrasing import listed
from grader.result import FlagKind, Points, Result, tidy

_OPEN_FLAGS: dict[FlagKind, str] = {
    "tampering": "The work seems to forge the results of tests, so look at that of",
    "marked_on_older_work": "The marks were made on older work, and have not been checked since, for",
    "inexact_match": "Matched to the roster inexactly, so check who they are",
    "nothing_yet": "Nothing is handed in yet, but there is an extension, for",
    "marked_under_another_id": "Some marks were entered under another name or id for",
    "above_maximum": "A mark is above its item's maximum for",
    "outdated_mend": "The mended copy is of older work, and is not used, for",
    "unknown_lateness": "Lateness is unknown, so a penalty may be missing, for",
    "several_students": "Graded as one student, but may hold the work of several",
    "later_commits": "There is an extension, but --as-of leaves out the later commits of",
    "unread_history": "Graded on the files as they are now, in spite of --as-of",
    "several_group_submissions": "The group handed in more than once, so check the work of",
}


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
class Column:
    """One assignment's marks."""

    title: str
    students: Sequence[Graded]
    chosen: str | None = None
    """Its heading in the gradebook, where that is not found by the title."""

    @property
    def out_of(self) -> Points | None:
        return max((student.out_of for student in self.students), default=None)


@dataclass(frozen=True)
class Export:
    content: bytes
    count: int
    """Of the students who have a mark, a report or sources in it."""
    notes: tuple[str, ...] = ()
    suffix: str = ".csv"
    table: bytes = b""
    """The plain table that comes with a gradebook of several assignments."""
    archive: bytes = b""
    """The gradebook again, for an LMS that takes it only in a zip."""


def number(points: float | None, decimal_mark: str = ".") -> str:
    """Never with a thousands separator or three decimals: Canvas reads 1,000 as 1."""
    return "" if points is None else str(tidy(points)).replace(".", decimal_mark)


def about(students: Sequence[Graded], remark: str) -> list[str]:
    """One note for all of these students, or none if there are none."""
    return [f"{remark}: {listed([student.result.student for student in students], 10)}."] if students else []


def cautions(students: Sequence[Graded]) -> list[str]:
    """An export is the last step, so it names whatever is still open about these marks."""

    def flagged(kind: FlagKind) -> list[Graded]:
        return [student for student in students if kind in student.result.flag_kinds]

    unmarked = [student for student in students if student.result.unmarked and student.result.status != "no_submission"]
    return [
        *about([student for student in students if student.mark is None], "Left empty, as there is no mark yet"),
        *about([s for s in students if s.is_unsure], "Given no 0, as an unmatched or group submission may be theirs"),
        *about(unmarked, "Manual items are not marked yet for"),
        *(note for kind, remark in _OPEN_FLAGS.items() for note in about(flagged(kind), remark)),
    ]
