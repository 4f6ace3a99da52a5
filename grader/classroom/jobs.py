"""One student's turn at a worker: grade what is new, apply the marks, and render the report."""

import contextlib
import dataclasses
import zlib
from dataclasses import dataclass
from urllib.parse import quote

import msgspec

from grader.assignment.model import Assignment
from grader.classroom.folder import mend_digest
from grader.classroom.records import Grade, GradebookRow, GradeKey, HandIn, Record
from grader.errors import UsageError
from grader.grading.engine import Engine, Options, blank_result
from grader.intake.submission import Submission
from grader.marking.marks import Marks, Mercy, mark
from grader.marking.mends import Mend, work_digest
from grader.marking.policy import Policy, Timing
from grader.reports.student_page import student_page
from grader.reports.summary import summarise
from grader.result import Points, Result, tidy
from grader.storage import digest


@dataclass(frozen=True)
class Job:
    file: str
    hand_in: HandIn
    key: GradeKey
    marks: Marks
    policy: Policy
    timing: Timing
    mend: Mend | None
    flags: tuple[str, ...]
    show_hidden: bool
    earlier: tuple[Grade, ...] = ()
    """Stored grades, which are used if their keys still fit."""
    fault: str = ""
    """Set once the job has ended its workers: what needs grading is then an `error` with this message."""

    @property
    def made_from(self) -> str:
        return digest(dataclasses.replace(self, earlier=(), fault=""))


@dataclass(frozen=True)
class Finished:
    """Ready to be written, so that the one process which writes has little to do."""

    line: GradebookRow
    summary: bytes
    result: bytes
    report: bytes
    record: bytes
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
        work = job.hand_in.submission
        grade = self._grade(job, work)
        mended, mercy, flags = None, None, job.flags
        if job.mend and job.mend.terms.work != job.key.work:
            flags += ("The work has changed since it was mended, so the mended copy is not used.",)
        elif job.mend and not job.mend.changes(work):
            flags += ("The copy to mend has not been edited yet, so nothing is deducted.",)
        elif job.mend:
            mended = self._grade(job, job.mend.applied_to(work))
            diff = job.mend.diff(work, grade.result, mended.result)
            mercy = Mercy(_introduced(mended.result, job), job.mend.terms.deduction, job.mend.terms.reason, diff)
        automatic = mended.result if mended and mended.result.status == "error" else grade.result
        result = mark(_introduced(automatic, job), job.marks, job.policy, job.timing, mercy)
        result = msgspec.structs.replace(result, flags=(*result.flags, *flags))
        stored, report = result.to_json(), student_page(result, show_hidden=job.show_hidden).encode()
        summary = msgspec.json.encode(summarise(result, f"reports/{quote(job.file)}.html"))
        record = Record(
            hand_in=job.hand_in,
            grade=grade,
            mended=mended,
            made_from=job.made_from,
            checksums=(zlib.crc32(stored), zlib.crc32(report)),
            line=_line(result, job),
            summary=msgspec.Raw(summary),
        )
        graded = any(made and made not in job.earlier for made in (grade, mended)) or result.status == "error"
        return Finished(record.line, summary, stored, report, msgspec.json.encode(record), graded, self._missing_tool)

    def _grade(self, job: Job, work: Submission) -> Grade:
        key = msgspec.structs.replace(job.key, work=work_digest(work))
        for grade in job.earlier:
            if grade.key == key and grade.result.status != "error":
                return grade
        # Intake's remarks are added afterwards, so that a change in them alone runs nobody's code again.
        work = dataclasses.replace(work, notes=(), flags=())
        if job.fault:
            return Grade(key, self._error(work, job.fault))
        try:
            if self._engine is None:
                self._engine = self._open.enter_context(Engine(self._assignment, self._options))
            return Grade(key, self._engine.grade(work))
        except UsageError as missing:
            self._missing_tool = str(missing)
            return Grade(key, self._error(work, str(missing)))

    def _error(self, work: Submission, message: str) -> Result:
        return msgspec.structs.replace(blank_result(self._assignment, self._options, work), message=message)


def _introduced(result: Result, job: Job) -> Result:
    known, work = job.hand_in.known, job.hand_in.submission
    notes, flags = (*known.notes, *work.notes, *result.notes), (*known.flags, *work.flags, *result.flags)
    return msgspec.structs.replace(result, student=known.student, name=known.name, notes=notes, flags=flags)


def _line(result: Result, job: Job) -> GradebookRow:
    steps = result.marking.adjustments if result.marking else ()
    sums: dict[str, Points] = {}
    for step in steps:
        if step.points is not None:
            sums[step.kind] = tidy(sums.get(step.kind, 0) + step.points)
    return GradebookRow(
        student=result.student,
        file=job.file,
        name=result.name,
        lms_ids=job.hand_in.known.lms_ids,
        status=result.status,
        language=result.language,
        score=result.score,
        total=result.marking.total if result.marking else result.score,
        checks={check.id: check.points for check in result.checks},
        adjustments=sums,
        unmarked=sum(step.points is None for step in steps),
        submitted_at=result.marking.submitted_at if result.marking else None,
        flags=result.flags,
        message=result.message if result.status == "error" else "",
        key=job.key,
        mend=mend_digest(job.mend),
    )
