"""One student's turn at a worker: grade what is new, apply the marks, and render the report."""

import contextlib
import dataclasses
from dataclasses import dataclass

import msgspec

from grader.assignment.model import Assignment
from grader.classroom.publishing import Published, Standing, published
from grader.classroom.records import Grade, GradeKey
from grader.errors import UsageError
from grader.grading.engine import Engine, Options, blank_result
from grader.intake.submission import Submission
from grader.result import Result


@dataclass(frozen=True)
class Job:
    standing: Standing
    key: GradeKey
    earlier: tuple[Grade, ...] = ()
    """Stored grades, which are used if their keys still fit."""
    fault: str = ""
    """Set once the job has ended its workers: what needs grading is then an `error` with this message."""


@dataclass(frozen=True)
class Finished:
    published: Published
    graded: bool
    """The engine was asked, rather than a stored grade marked again."""
    missing_tool: str


class JobRunner:
    """Does jobs one at a time, with an engine that starts when first needed and then stays warm."""

    def __init__(self, assignment: Assignment, options: Options) -> None:
        self._assignment = assignment
        self._options = options
        self._open = contextlib.ExitStack()
        self._engine: Engine | None = None
        self._missing_tool = ""

    def close(self) -> None:
        self._engine = None
        self._open.close()

    def do(self, job: Job) -> Finished:
        self._missing_tool = ""
        work, mend = job.standing.hand_in.submission, job.standing.mend
        grade, mended = self._grade(job, job.key, work), None
        if mend and (key := job.standing.mended_key(job.key)):
            mended = self._grade(job, key, mend.applied_to(work))
        graded = any(made and (made not in job.earlier or made.result.status == "error") for made in (grade, mended))
        return Finished(published(job.standing, grade, mended), graded, self._missing_tool)

    def grade(self, work: Submission) -> Result:
        if self._engine is None:
            self._engine = self._open.enter_context(Engine(self._assignment, self._options))
        # Intake's remarks are added afterwards, so that a change in them alone runs nobody's code again.
        return self._engine.grade(dataclasses.replace(work, notes=(), flags=()))

    def _grade(self, job: Job, key: GradeKey, work: Submission) -> Grade:
        if work.unopened:
            return Grade(key, self._error(work, work.unopened))
        for grade in job.earlier:
            if grade.key == key and grade.result.status != "error":
                return grade
        if job.fault:
            return Grade(key, self._error(work, job.fault))
        try:
            return Grade(key, self.grade(work))
        except UsageError as missing:
            self._missing_tool = str(missing)
            return Grade(key, self._error(work, str(missing)))

    def _error(self, work: Submission, message: str) -> Result:
        blank = blank_result(self._assignment, self._options, work)
        return msgspec.structs.replace(blank, message=message, notes=(), flags=())
