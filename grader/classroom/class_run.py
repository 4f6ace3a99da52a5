"""One run of `grader grade`: from a download to a finished results folder, redoing only what changed.

Every step can be repeated, and the class_state is closed last. So a run that is stopped anywhere is simply run again.
"""

import contextlib
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from grader.assignment.language_tools import ready_libraries
from grader.assignment.loading import KIT_FOLDER, shipped_files
from grader.assignment.model import Assignment
from grader.classroom.class_members import ClassMembers
from grader.classroom.class_reports import class_files, grades_csv
from grader.classroom.class_work import ClassWork
from grader.classroom.folder import ResultsFolder
from grader.classroom.jobs import Finished, Job, JobRunner
from grader.classroom.mark_changes import MarkChange, mark_changes
from grader.classroom.marks_sync import MarksSync
from grader.classroom.progress import Progress
from grader.classroom.records import ClassState, Grade, GradebookRow, GradeKey, HandIn
from grader.classroom.similarity_step import compare_graded
from grader.classroom.student_reports import RenderedFiles, render_files, summary_if_current
from grader.errors import UsageError
from grader.grading.engine import Options
from grader.intake.files.git_clones import is_clone
from grader.intake.files.subfolders import find_subfolder
from grader.intake.lms.attempt_reading import AttemptReader
from grader.intake.lms.download import Download, read_class
from grader.intake.people.person import Person
from grader.intake.submission import Submission
from grader.languages.registry import files_in, prepare, suffixes, toolchain_versions
from grader.marking.fields import DAYS_LATE, Rubric
from grader.marking.mends import work_digest
from grader.marking.times_file import Time
from grader.reports.class_groups import concerns_of
from grader.reports.similar_pairs import Alike
from grader.reports.summary import Summary
from grader.storage import digest, stamp
from grader.version import VERSION
from grader.workers.contract import LostJob, ToolsRecipe, Workers
from grader.workers.pool import Pool


@dataclass(frozen=True)
class ClassRequest:
    source: Path
    out: Path
    options: Options
    jobs: int = 1
    scheduler: str | None = None
    show_hidden: bool = False
    drop_absent: bool = False
    forget_attempts: tuple[str, ...] = ()
    """The students who keep only the attempts that are in this download."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The remembered fields of ClassState to change, apart from those of `options` and those below."""
    policy: Mapping[str, Any] = field(default_factory=dict)
    """The fields of the remembered Policy to change."""
    roster: tuple[Person, ...] | None = None
    groups: tuple[Person, ...] | None = None
    times: tuple[Time, ...] | None = None
    """For this, the roster and the groups, None keeps what is remembered."""
    encoding: str | None = None
    notes: tuple[str, ...] = ()
    """From reading the roster and the times."""


@dataclass(frozen=True)
class ClassReport:
    class_state: ClassState
    graded: int
    """How many went to the engine in this run."""
    notes: tuple[str, ...]
    moves: tuple[MarkChange, ...]
    newcomers: tuple[str, ...]
    missing_tool: str
    alike: Alike | None
    needing_a_look: int
    """How many students the dashboard lists under that heading."""


def grade_class(assignment: Assignment, request: ClassRequest) -> ClassReport:
    # A cluster's workers have copies of their own.
    stamps = {} if request.scheduler else {path: stamp(path) for path in shipped_files(assignment.folder)}
    folder = ResultsFolder(request.out)
    folder.refuse_unless_for(assignment.slug)
    # A wrong call leaves no folder behind. But one inside the source must be there, to be told from a student's.
    settings = _with_settings(folder.class_state() or ClassState(assignment=assignment.slug), assignment, request)
    download = None if _lies_in_source(folder, request.source) else _read(assignment, request, settings)
    if not request.scheduler:
        ready_libraries(assignment)
    with contextlib.closing(_open_workers(assignment, request)) as workers, folder.locked():
        folder.refuse_unless_for(assignment.slug)
        before = folder.class_state() or ClassState(assignment=assignment.slug)
        if not before.finished:
            folder.save_class_state(before)
        run = _ClassRun(assignment, request, folder, before, download or _read(assignment, request, settings))
        run.grade(workers, stamps)
        return run.finish()


class _ClassRun:
    def __init__(
        self,
        assignment: Assignment,
        request: ClassRequest,
        folder: ResultsFolder,
        before: ClassState,
        download: Download,
    ) -> None:
        self._assignment, self._request, self._folder = assignment, request, folder
        self._class_state = msgspec.structs.replace(_with_settings(before, assignment, request), layout=download.layout)
        self._members = ClassMembers(download, self._class_state, folder, request.drop_absent)
        source = digest(os.fsencode(os.path.relpath(request.source.resolve(), folder.root.resolve())))
        wanted = suffixes(assignment.languages, assignment.known_languages)
        reader = AttemptReader(wanted, self._class_state.read_options, [KIT_FOLDER], source)
        self._work = ClassWork(
            self._members,
            self._class_state,
            folder,
            reader,
            new_times=request.times is not None,
            forget=request.forget_attempts,
        )
        self._marks = MarksSync(folder, self._class_state, self._members.members(), self._work.last_versions)
        self._sheet_notes = self._marks.read_edits()
        self._marks.touched.clear()
        self._tools: dict[str, str | None] = {}
        self._rows: dict[str, tuple[GradebookRow, Summary]] = {}
        self._versions: dict[str, Sequence[str]] = {}
        self._waiting: dict[str, tuple[list[HandIn], tuple[str, ...]]] = {}
        """While a student is graded: their attempts, and the names of the written work that was kept before."""
        self._first_of_group: dict[str, str] = {}
        """The file of the member for whom a group's work is run."""
        self._graded = 0
        self._missing_tool = ""

    def grade(self, workers: Workers, stamps: Mapping[Path, object]) -> None:
        """Grades and publishes every student. `stamps` are those of the assignment's files when it was loaded."""
        self._folder.save_class_state(self._class_state)
        members = self._marks.members
        firsts = {member.group or student: student for student, member in reversed(list(members.items()))}
        leading = set(firsts.values())
        # A group's work is run for one member, and the others then find its grade stored.
        rounds = [s for s in members if s in leading], [s for s in members if s not in leading]
        with contextlib.closing(Progress(len(members))) as progress:
            for students in filter(None, rounds):
                jobs = self._needed_jobs(students, progress)
                jobs = jobs if self._request.scheduler else self._with_caches_filled(jobs)
                with contextlib.closing(workers.answers(JobRunner.do, jobs)) as answers:
                    for job, answer in answers:
                        finished = self._as_error(job, answer) if isinstance(answer, LostJob) else answer
                        if finished.graded:
                            _refuse_if_changed(stamps)
                        self._store_grade(finished.published.line.student, finished.chosen)
                        self._publish(finished.published)
                        self._graded += finished.graded
                        self._missing_tool = self._missing_tool or finished.missing_tool
                        progress.advance()

    def _as_error(self, job: Job, lost: LostJob) -> Finished:
        fault = f"The grader's workers failed on this submission: {lost.error}"
        return JobRunner(self._assignment, self._request.options).do(replace(job, fault=fault))

    def finish(self) -> ClassReport:
        folder, earlier = self._folder, self._class_state.lines
        for file in self._members.files_to_remove:
            folder.remove(file)
        self._work.remove_unused()
        sheet_is_sound = self._take_in_later_changes()
        lines, summaries = zip(*(self._rows[student] for student in self._members.students), strict=True)
        folder.write(folder.grades, grades_csv(lines, self._class_state.rubric))
        alike, not_compared = compare_graded(folder, self._assignment, lines)
        notes = [*self._notes(), *not_compared]
        # The first only says how the download was read.
        class_state = msgspec.structs.replace(
            self._class_state, finished=True, lines=lines, version=self._marks.decisions.version, notes=tuple(notes[1:])
        )
        for path, content in class_files(folder, class_state, summaries).items():
            folder.write(path, content)
        if sheet_is_sound:
            notes += self._marks.write_sheet(
                self._marks.row_views({s: self._versions[s] for s in self._members.students})
            )
        folder.save_class_state(class_state)
        notes += self._marks.question_notes()
        known = {line.student for line in earlier}
        newcomers = tuple(student for student in self._members.students if earlier and student not in known)
        return ClassReport(
            class_state,
            self._graded,
            tuple(notes),
            tuple(mark_changes(earlier, lines, self._work.known_attempts)),
            newcomers,
            self._missing_tool,
            alike,
            sum(any(concerns_of(summary)) for summary in summaries),
        )

    def _take_in_later_changes(self) -> bool:
        """Applies what people marked while the class was graded. False if the sheet can no longer be read."""
        sound = True
        try:
            self._sheet_notes = list(dict.fromkeys((*self._sheet_notes, *self._marks.read_edits())))
        except UsageError as problem:
            self._sheet_notes.append(f"An edit that was saved during this run is not applied: {problem}")
            sound = False
        self._marks.catch_up()
        for student in sorted(self._marks.touched):
            if stored := self._folder.record(self._rows[student][0].file):
                record = self._marks.current(stored)
                self._keep_written(student, record.hand_in, stored.hand_in.written)
                inputs = self._marks.report_inputs(record.line.file, record.hand_in)
                mended = self._marks.mended_grade(inputs, record)
                self._publish(render_files(inputs, record.grade, mended, record.others))
        return sound

    def _needed_jobs(self, students: Sequence[str], progress: Progress) -> Iterator[Job]:
        """Gives a job for each student who needs one. A student whose files are already right is only counted."""
        for student in students:
            file, hand_ins = self._members.files[student], self._work.hand_ins(student)
            record, group = self._folder.record(file), hand_ins[0].known.group
            first = self._first_of_group.setdefault(group, file) if group else file
            attempts = [(self._marks.report_inputs(file, one), self._key(one.submission)) for one in hand_ins]
            self._waiting[student] = hand_ins, tuple(record.hand_in.written if record else ())
            inputs, key = attempts[0]
            single = record and len(hand_ins) == 1 and not record.others
            single = single and record and all(map(self._is_grade_current, filter(None, (record.grade, record.mended))))
            summary = summary_if_current(record, inputs.made_from(key)) if record and single else None
            if record and summary and record.line.status != "error" and self._folder.is_published(record):
                self._store_grade(student, 0)
                self._rows[student] = record.line, summary
                progress.advance()
                continue
            records = filter(None, [record, self._folder.record(first) if first != file else None])
            grades = [grade for kept in records for one in kept.attempts for grade in (one.grade, one.mended)]
            mended_keys = filter(None, (inputs.mended_key(key) for inputs, key in attempts))
            stored = filter(None, (*grades, *map(self._folder.mend_grade, mended_keys)))
            yield Job(tuple(attempts), tuple(filter(self._is_grade_current, stored)))

    def _is_grade_current(self, grade: Grade) -> bool:
        """Whether all that the checks imported or read for this grade is as it was then."""
        return self._assignment.inputs.are_unchanged(self._assignment.folder, grade.inputs)

    def _store_grade(self, student: str, chosen: int) -> None:
        hand_ins, written_before = self._waiting.pop(student)
        self._keep_written(student, hand_ins[chosen], written_before)

    def _keep_written(self, student: str, hand_in: HandIn, before: Collection[str]) -> None:
        self._versions[student] = hand_in.versions
        self._folder.keep_written(self._members.files[student], hand_in, before)

    def _key(self, work: Submission) -> GradeKey:
        options = self._request.options
        used = [
            name for name in self._assignment.languages if files_in(self._assignment.known_languages[name], work.files)
        ]
        self._tools |= toolchain_versions(set(used) - self._tools.keys(), self._assignment.known_languages)
        return GradeKey(
            work_digest(work),
            self._assignment.fingerprint,
            options.seed,
            options.language,
            options.isolation.name,
            VERSION,
            ", ".join(f"{name} {self._tools[name]}" for name in used),
            digest(work.data) if work.data else "",
        )

    def _with_caches_filled(self, jobs: Iterator[Job]) -> Iterator[Job]:
        """Fills the user's cache for each language before any worker needs it, so that they do not all do so."""
        language = self._request.options.language
        waiting = set(suffixes(self._assignment.chosen_languages(language), self._assignment.known_languages))
        for job in jobs:
            inputs, key = job.attempts[0]
            if all(grade.key != key for grade in job.earlier):
                files = inputs.hand_in.submission.files
                for suffix in waiting & {PurePosixPath(file.path).suffix for file in files}:
                    waiting.remove(suffix)
                    # The engine says so again for the students whom it concerns, and the others are graded.
                    with contextlib.suppress(UsageError):
                        prepare([suffix])
            yield job

    def _publish(self, made: RenderedFiles) -> None:
        self._folder.publish(made.line.file, made.result, made.report, made.record)
        self._rows[made.line.student] = made.line, made.summary

    def _notes(self) -> list[str]:
        notes = [*self._members.notes, *self._work.notes(), *self._request.notes, *self._sheet_notes]
        if self._class_state.seed or self._class_state.language:
            language = f" --language {self._class_state.language}" if self._class_state.language else ""
            notes.append(f"Graded with --seed {self._class_state.seed}{language}.")
        if self._class_state.policy.due:
            notes.append(f"Late policy: {self._class_state.policy}.")
        elif any(self._marks.decisions.values(student).get(DAYS_LATE) for student in self._members.students):
            notes.append("marks.csv counts days late, but they cost nothing without --due and --late-penalty.")
        return notes


def _refuse_if_changed(stamps: Mapping[Path, object]) -> None:
    """Checks read their data as they go, so a grade made after a change would be stored under the wrong key."""
    if changed := next((path for path, then in stamps.items() if stamp(path) != then), None):
        raise UsageError(f"{changed} changed while the class was being graded. Run the same command again.")


def _with_settings(class_state: ClassState, assignment: Assignment, request: ClassRequest) -> ClassState:
    policy = msgspec.structs.replace(class_state.policy, **request.policy)
    policy.validate()
    checks = {check.id: check.points for check in assignment.checks}
    class_state = msgspec.structs.replace(
        class_state,
        **request.settings,
        title=assignment.title,
        finished=False,
        location=str(assignment.folder),
        show_hidden=request.show_hidden,
        seed=request.options.seed,
        language=request.options.language,
        policy=policy,
        times=class_state.times if request.times is None else request.times,
        roster=class_state.roster if request.roster is None else request.roster,
        groups=class_state.groups if request.groups is None else request.groups,
        encoding=request.encoding,
        rubric=Rubric(checks, {item.id: item.max_points for item in assignment.manual}, assignment.extra_credit),
    )
    if (as_of := class_state.read_options.as_of) and not as_of.tzinfo:
        raise UsageError("--as-of needs a time zone. Add one, such as --time-zone America/New_York.")
    return class_state


def _read(assignment: Assignment, request: ClassRequest, settings: ClassState) -> Download:
    """Refuses a new --subfolder or --as-of that fits nobody's work."""
    download = read_class(request.source, slug=assignment.slug, subfolder=settings.subfolder)
    works = [attempt.nodes for entry in download.entries for attempt in entry.attempts]
    before = ResultsFolder(request.out).class_state() or ClassState(assignment=assignment.slug)
    if settings.as_of and not before.as_of and not any(map(is_clone, works)):
        raise UsageError(f"--as-of is for git clones, and {request.source} holds none. Leave it out.")
    is_new = settings.subfolder not in ("", before.subfolder)
    if is_new and all(find_subfolder(nodes, settings.subfolder) is None for nodes in works):
        remedy = "Give the path from the top of a student's work, such as hw1."
        raise UsageError(f"Nobody's work in {request.source} has a folder {settings.subfolder}. {remedy}")
    return download


def _lies_in_source(folder: ResultsFolder, source: Path) -> bool:
    out = folder.root.resolve()
    if not source.is_dir() or not out.is_relative_to(source.resolve()):
        return False
    parts = out.relative_to(source.resolve()).parts
    if parts and parts[0].startswith("."):
        return False
    holds_work = (
        out.exists() and not folder.class_state() and any(not path.name.startswith(".") for path in out.iterdir())
    )
    if len(parts) != 1 or holds_work:
        remedy = f"Give --out a new folder, either outside {source} or directly in it."
        raise UsageError(f"In {folder.root}, the results would be mixed up with the students' work. {remedy}")
    return True


def _open_workers(assignment: Assignment, request: ClassRequest) -> Workers:
    if request.scheduler is None:
        return Pool(ToolsRecipe(JobRunner, assignment, request.options), request.jobs)
    from grader.workers.cluster import Cluster

    return Cluster(request.scheduler, JobRunner, assignment, request.options)
