"""One run of `grader grade`: from a download to a finished results folder, redoing only what changed.

Every step can be repeated, and the ledger is closed last. So a run that is stopped anywhere is simply run again.
"""

import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any, Literal

import msgspec

from grader.assignment.model import Assignment
from grader.classroom.changes import Move, moves
from grader.classroom.enrolment import Enrolment
from grader.classroom.folder import ResultsFolder
from grader.classroom.jobs import Finished, Job, JobRunner
from grader.classroom.progress import Progress
from grader.classroom.records import GradebookRow, GradeKey, HandIn, Ledger, Record
from grader.classroom.sheets import grades_csv, refreshed_marks, work_version
from grader.errors import UsageError
from grader.grading.engine import Options
from grader.intake.download import Download, read_class
from grader.intake.people import Person
from grader.languages.registry import prepare, suffixes
from grader.marking.mends import read_mend, work_digest
from grader.marking.policy import Timing
from grader.marking.sheet import VERSION as VERSION_COLUMN
from grader.marking.sheet import Entered, Rubric, read_sheet
from grader.marking.times_file import Time, match_times
from grader.phrasing import listed
from grader.reports.dashboard import dashboard
from grader.reports.summary import Summary
from grader.storage import digest
from grader.version import VERSION
from grader.workers.contract import Lost, Workers
from grader.workers.pool import Pool

MARKED_EARLIER = (
    "The work has changed since it was marked. The marks still count: "
    f"check them, then empty the '{VERSION_COLUMN}' cell in marks.csv."
)


@dataclass(frozen=True)
class ClassRequest:
    source: Path
    out: Path
    options: Options
    jobs: int = 1
    scheduler: str | None = None
    attempt: Literal["latest", "first"] = "latest"
    show_hidden: bool = False
    drop_absent: bool = False
    policy: Mapping[str, Any] = field(default_factory=dict)
    """The fields of the remembered Policy to change."""
    roster: tuple[Person, ...] | None = None
    times: tuple[Time, ...] | None = None
    """For this and the roster, None keeps what is remembered."""
    encoding: str | None = None
    notes: tuple[str, ...] = ()
    """From reading the roster and the times."""


@dataclass(frozen=True)
class ClassReport:
    ledger: Ledger
    graded: int
    """How many went to the engine in this run."""
    notes: tuple[str, ...]
    moves: tuple[Move, ...]
    newcomers: tuple[str, ...]
    missing_tool: str


def grade_class(assignment: Assignment, request: ClassRequest) -> ClassReport:
    folder = ResultsFolder(request.out)
    folder.refuse_unless_for(assignment.slug)
    # A wrong call leaves no folder behind. But one inside the source must be there, to be told from a student's.
    _with_settings(folder.ledger() or Ledger(assignment=assignment.slug), assignment, request)
    download = None if _lies_in_source(folder, request.source) else _read(assignment, request)
    with contextlib.closing(_workers(assignment, request)) as workers, folder.locked():
        folder.refuse_unless_for(assignment.slug)
        before = folder.ledger() or Ledger(assignment=assignment.slug)
        if not before.finished:
            folder.save_ledger(before)
        run = _Run(assignment, request, folder, before, download or _read(assignment, request))
        run.grade(workers)
        return run.finish()


class _Run:
    def __init__(
        self, assignment: Assignment, request: ClassRequest, folder: ResultsFolder, before: Ledger, download: Download
    ) -> None:
        self._assignment, self._request, self._folder = assignment, request, folder
        self._ledger = msgspec.structs.replace(_with_settings(before, assignment, request), layout=download.layout)
        self._class = Enrolment(download, self._ledger.roster, folder, request.drop_absent)
        self._sheet = read_sheet(folder.marks, self._ledger.rubric, self._class.students, self._ledger.encoding)
        self._marked = {row.student: row for row in self._sheet.rows if row.entered != Entered()}
        self._times, self._strangers = match_times(self._ledger.times, self._class.people())
        self._lines: dict[str, GradebookRow] = {}
        self._summaries: list[Summary] = []
        self._versions: dict[str, str] = {}
        self._graded = 0
        self._missing_tool = ""

    def grade(self, workers: Workers) -> None:
        self._folder.save_ledger(self._ledger)
        with contextlib.closing(Progress(len(self._class.students))) as progress:
            jobs = self._jobs(progress)
            jobs = jobs if self._request.scheduler else self._prepared(jobs)
            with contextlib.closing(workers.answers(JobRunner.do, jobs)) as answers:
                for job, answer in answers:
                    finished = self._given_up(job, answer) if isinstance(answer, Lost) else answer
                    self._folder.publish(finished.line.file, finished.result, finished.report, finished.record)
                    self._count(finished.line, finished.summary)
                    self._graded += finished.graded
                    self._missing_tool = self._missing_tool or finished.missing_tool
                    progress.advance()

    def _given_up(self, job: Job, lost: Lost) -> Finished:
        fault = f"The grader's workers failed on this submission: {lost.error}"
        return JobRunner(self._assignment, self._request.options).do(replace(job, fault=fault))

    def finish(self) -> ClassReport:
        folder, earlier = self._folder, self._ledger.lines
        lines = tuple(self._lines[student] for student in self._class.students)
        for file in self._class.files_to_remove:
            folder.remove(file)
        notes = self._notes()
        concerns = notes[1:]  # The first only says how the download was read.
        folder.write(folder.grades, grades_csv(lines, self._ledger.rubric))
        folder.write(folder.dashboard, dashboard(self._summaries, notes=concerns).encode())
        notes += self._refresh_marks(lines)
        marks = digest(self._sheet.filled_in())
        ledger = msgspec.structs.replace(self._ledger, finished=True, lines=lines, marks=marks)
        folder.save_ledger(ledger)
        known = {line.student for line in earlier}
        newcomers = tuple(student for student in self._class.students if earlier and student not in known)
        return ClassReport(
            ledger, self._graded, tuple(notes), tuple(moves(earlier, lines)), newcomers, self._missing_tool
        )

    def _jobs(self, progress: Progress) -> Iterator[Job]:
        """Those that are needed. A student whose files are already right is only counted."""
        for file, hand_in, record in self._class.hand_ins(suffixes(self._assignment.languages), self._ledger.encoding):
            self._versions[hand_in.student] = work_version(hand_in)
            job = self._job(file, hand_in, record)
            if record and record.made_from == job.made_from and self._still_good(record):
                with contextlib.suppress(msgspec.DecodeError):
                    self._count(record.line, bytes(record.summary))
                    progress.advance()
                    continue
            yield job

    def _job(self, file: str, hand_in: HandIn, record: Record | None) -> Job:
        student, options = hand_in.student, self._request.options
        row = self._marked.get(student)
        entered = row.entered if row else Entered()
        stale = row and entered.judges_the_work and row.version not in ("", self._versions[student])
        work, isolation = work_digest(hand_in.submission), options.isolation.name
        submitted_at = self._times.get(student, hand_in.known.submitted_at)
        return Job(
            file=file,
            hand_in=hand_in,
            key=GradeKey(work, self._assignment.fingerprint, options.seed, options.language, isolation, VERSION),
            marks=entered.marks,
            policy=self._ledger.policy,
            timing=Timing(
                submitted_at, hand_in.known.late, entered.extension_days, entered.extended_to, entered.days_late
            ),
            mend=read_mend(self._folder.mended(file)),
            flags=(MARKED_EARLIER,) if stale else (),
            show_hidden=self._request.show_hidden,
            earlier=tuple(grade for grade in (record.grade, record.mended) if grade) if record else (),
        )

    def _prepared(self, jobs: Iterator[Job]) -> Iterator[Job]:
        """Fills the user's cache for each language before any worker needs it, so that they do not all do so."""
        language = self._request.options.language
        waiting = set(suffixes((language,) if language else self._assignment.languages))
        for job in jobs:
            if all(grade.key != job.key for grade in job.earlier):
                for suffix in waiting & {PurePosixPath(file.path).suffix for file in job.hand_in.submission.files}:
                    waiting.remove(suffix)
                    # The engine says so again for the students whom it concerns, and the others are graded.
                    with contextlib.suppress(UsageError):
                        prepare([suffix])
            yield job

    def _still_good(self, record: Record) -> bool:
        return record.line.status != "error" and self._folder.is_published(record)

    def _count(self, line: GradebookRow, summary: bytes) -> None:
        self._summaries.append(msgspec.json.decode(summary, type=Summary))
        self._lines[line.student] = line

    def _notes(self) -> list[str]:
        notes = [*self._class.notes, *self._request.notes, *self._sheet.warnings]
        if self._ledger.policy.due:
            notes.append(f"Late policy: {self._ledger.policy}.")
        elif any(row.entered.days_late for row in self._marked.values()):
            notes.append("marks.csv counts days late, but they cost nothing without --due and --late-penalty.")
        if self._strangers:
            notes.append(f"In the times file, but matched to nobody: {listed(self._strangers)}.")
        for workbook in (self._folder.marks.with_suffix(suffix) for suffix in (".xlsx", ".xls", ".ods", ".numbers")):
            if workbook.exists():
                notes.append(f"{workbook.name} is not read. To use its marks, save it as marks.csv.")
        return notes

    def _refresh_marks(self, lines: tuple[GradebookRow, ...]) -> list[str]:
        """From the sheet as it is now, for the instructor may have been marking while the class was graded."""
        rubric = self._ledger.rubric
        try:
            sheet = read_sheet(self._folder.marks, rubric, self._class.students, self._ledger.encoding)
            if content := refreshed_marks(sheet, rubric, lines, self._versions):
                self._folder.write(self._folder.marks, content, precious=True)
        except UnicodeError:
            return ["marks.csv is left as it is, and may lack rows. Save it as UTF-8, or name its --encoding."]
        except (UsageError, PermissionError) as problem:
            return [f"marks.csv is left as it is, and may lack rows. Close it, and grade again. ({problem})"]
        edited = sheet.filled_in() != self._sheet.filled_in()
        return ["marks.csv was edited during this run. Grade again to apply that."] if edited else []


def _with_settings(ledger: Ledger, assignment: Assignment, request: ClassRequest) -> Ledger:
    policy = msgspec.structs.replace(ledger.policy, **request.policy)
    policy.validate()
    checks = {check.id: check.points for check in assignment.checks}
    return msgspec.structs.replace(
        ledger,
        title=assignment.title,
        finished=False,
        policy=policy,
        times=ledger.times if request.times is None else request.times,
        roster=ledger.roster if request.roster is None else request.roster,
        encoding=request.encoding,
        rubric=Rubric(checks, {item.id: item.max_points for item in assignment.manual}),
    )


def _read(assignment: Assignment, request: ClassRequest) -> Download:
    return read_class(request.source, attempt=request.attempt, slug=assignment.slug)


def _lies_in_source(folder: ResultsFolder, source: Path) -> bool:
    out = folder.root.resolve()
    if not source.is_dir() or not out.is_relative_to(source.resolve()):
        return False
    parts = out.relative_to(source.resolve()).parts
    if parts and parts[0].startswith("."):
        return False
    holds_work = out.exists() and not folder.ledger() and any(not path.name.startswith(".") for path in out.iterdir())
    if len(parts) != 1 or holds_work:
        remedy = f"Give --out a new folder, either outside {source} or directly in it."
        raise UsageError(f"In {folder.root}, the results would be mixed up with the students' work. {remedy}")
    return True


def _workers(assignment: Assignment, request: ClassRequest) -> Workers:
    if request.scheduler is None:
        return Pool(JobRunner, assignment, request.options, request.jobs)
    from grader.workers.cluster import Cluster

    return Cluster(request.scheduler, JobRunner, assignment, request.options)
