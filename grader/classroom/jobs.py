"""One student's turn at a worker: grade what is new, apply the marks, and render the report."""

import contextlib
import dataclasses
from dataclasses import dataclass

import msgspec

from grader.assignment.model import Assignment
from grader.classroom.best_attempt import index_of_best
from grader.classroom.records import Grade, GradedAttempt, GradeKey
from grader.classroom.student_reports import RenderedFiles, ReportInputs, render_files
from grader.errors import UsageError
from grader.grading.engine import Engine, Options, blank_result
from grader.intake.submission import Submission
from grader.result import Result


@dataclass(frozen=True)
class Job:
    attempts: tuple[tuple[ReportInputs, GradeKey], ...]
    """Of several, the first with the best total counts."""
    earlier: tuple[Grade, ...] = ()
    """Stored grades, which are used if their keys still fit."""
    fault: str = ""
    """Set once the job has ended its workers: what needs grading is then an `error` with this message."""


@dataclass(frozen=True)
class Finished:
    published: RenderedFiles
    chosen: int
    """Which attempt it is of."""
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
        attempts = [(inputs, *self._grades(job, inputs, key)) for inputs, key in job.attempts]
        grades = (grade for _, *made in attempts for grade in made if grade)
        graded = any(grade not in job.earlier or grade.result.status == "error" for grade in grades)
        chosen = index_of_best(attempts)
        others = [GradedAttempt(inputs.hand_in, grade, mended) for inputs, grade, mended in attempts]
        del others[chosen]
        return Finished(render_files(*attempts[chosen], tuple(others)), chosen, graded, self._missing_tool)

    def _grades(self, job: Job, inputs: ReportInputs, key: GradeKey) -> tuple[Grade, Grade | None]:
        """Gives the grade of the work, and that of its mended copy."""
        work, mend, mended_key = inputs.hand_in.submission, inputs.mend, inputs.mended_key(key)
        grade = self._grade(job, key, work)
        return grade, self._grade(job, mended_key, mend.applied_to(work)) if mend and mended_key else None

    def grade(self, key: GradeKey, work: Submission) -> Grade:
        if self._engine is None:
            self._engine = self._open.enter_context(Engine(self._assignment, self._options))
        with self._assignment.inputs.watching(self._assignment.folder):
            # Intake's remarks are added afterwards, so that a change in them alone runs nobody's code again.
            result = self._engine.grade(dataclasses.replace(work, notes=(), flags=()))
        return Grade(key, result, dict(self._assignment.inputs.digests))

    def _grade(self, job: Job, key: GradeKey, work: Submission) -> Grade:
        if work.unopened:
            return Grade(key, self._error(work, work.unopened))
        for grade in job.earlier:
            if grade.key == key and grade.result.status != "error":
                return grade
        if job.fault:
            return Grade(key, self._error(work, job.fault))
        try:
            return self.grade(key, work)
        except UsageError as missing:
            self._missing_tool = str(missing)
            return Grade(key, self._error(work, str(missing)))

    def _error(self, work: Submission, message: str) -> Result:
        blank = blank_result(self._assignment, self._options, work)
        return msgspec.structs.replace(blank, message=message, notes=()).with_flags(())
