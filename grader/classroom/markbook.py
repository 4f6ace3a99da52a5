"""A graded class, open for marking: what the desk and `grader history` work with.

A change is safe once it is in the history. Results, reports and the class's files are made from that, now or later.
"""

import contextlib
import dataclasses
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.class_reports import class_files
from grader.classroom.folder import ResultsFolder
from grader.classroom.marks_sync import MarksSync
from grader.classroom.mend_trials import MendTrials
from grader.classroom.records import ClassState, GradebookRow, Record
from grader.classroom.student_reports import MarkedResult, apply_marks, render_files, summary_if_current
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.marking import fields
from grader.marking.applying import column_values
from grader.marking.conflicts import (
    OpenQuestion,
    conflicting_entries,
    edits_closing_questions,
    open_questions,
    undo_edits,
)
from grader.marking.decisions import Entry
from grader.marking.edit_validation import checked_value
from grader.marking.fields import Deduction, LineComment, Question, Value
from grader.marking.history import CLASS, Change, ChangedWork, Conflict, Edit
from grader.marking.line_comments import with_context
from grader.marking.mends import Mend, new_mend
from grader.marking.policy import Amount
from grader.reports.summary import Summary
from grader.result import Result
from grader.storage import stamp

_PUBLISHED_AT_ONCE = 20


@dataclass(frozen=True)
class StudentView:
    result: Result
    values: Mapping[str, Value]
    """As they were entered, but with each item's net mark."""
    work: str
    """The version of the work, for `Edit.work`."""
    files: tuple[SourceFile, ...]
    stale: tuple[str, ...]
    """The fields that were set on other work."""
    version: int
    """Of the history."""


class Markbook:
    """Threads may share one. Each call first takes in what other processes have written."""

    _class_state: ClassState
    _class_state_stamp: object
    _sync: MarksSync

    def __init__(self, root: Path) -> None:
        self.folder = ResultsFolder(root)
        self._lock = threading.RLock()
        self._settling = threading.Lock()
        self._trials = MendTrials()
        self._load()
        if self._class_state.version is None:
            # No run has taken the sheet and the mended copies into the history yet.
            self._sync.read_edits()

    def close(self) -> None:
        self._trials.close()

    @property
    def class_state(self) -> ClassState:
        with self._up_to_date():
            return self._class_state

    @property
    def version(self) -> int:
        with self._up_to_date():
            return self._sync.decisions.version

    def rows(self) -> list[GradebookRow]:
        with self._up_to_date():
            return [line for line, _ in self._cached_rows()]

    def summaries(self) -> list[Summary]:
        with self._up_to_date():
            return [summary for _, summary in self._cached_rows()]

    def values(self, student: str) -> dict[str, Value]:
        with self._up_to_date():
            return self._sync.decisions.values(student)

    def decided(self, field: str) -> dict[str, Value]:
        with self._up_to_date():
            latest = ((student, self._sync.decisions.latest(student, field)) for student in self._files)
            return {student: entry.after for student, entry in latest if entry and entry.after is not None}

    def deductions(self) -> dict[str, Deduction]:
        with self._up_to_date():
            return self._sync.decisions.deductions()

    def holders(self, key: str) -> list[str]:
        with self._up_to_date():
            return self._sync.decisions.holders(key)

    def totals_changed_by_deleting(self, key: str) -> int:
        """How many students would have another total without this reusable deduction."""
        with self._up_to_date():
            count = 0
            for record in map(self._record, self.holders(key)):
                inputs = self._sync.report_inputs(record.line.file, record.hand_in)
                others = {name: one for name, one in inputs.decided.deductions.items() if name != key}
                without = dataclasses.replace(inputs, decided=replace(inputs.decided, deductions=others))
                mended = self._sync.mended_grade(inputs, record)
                count += len({apply_marks(each, record.grade, mended).line.total for each in (inputs, without)}) - 1
            return count

    def made_by_request(self, request: str) -> Change | None:
        """The change that a request of the desk has made already, if it is sent again."""
        with self._up_to_date():
            changes = self._sync.decisions.history.changes if request else ()
            return next((change for change in reversed(changes) if change.request == request), None)

    def changes(self, student: str | None = None) -> list[Entry]:
        with self._up_to_date():
            entries = self._sync.decisions.entries(student)
            return [entry for entry in entries if not (isinstance(entry.after, Question) and entry.after.agreed)]

    def questions(self, student: str | None = None) -> list[OpenQuestion]:
        with self._up_to_date():
            students = self._files if student is None else [student]
            return open_questions(self._sync.decisions, self._class_state.rubric, students)

    def work(self, student: str) -> str:
        """The version of the student's work, for `Edit.work`."""
        with self._up_to_date():
            return self._versions_of(student)[0]

    def student(self, student: str) -> StudentView:
        with self._up_to_date():
            record, decisions = self._record(student), self._sync.decisions
            versions, files = record.hand_in.versions, record.hand_in.submission.files
            decided = decisions.decided(student)
            values = decisions.values(student) | column_values(decided, self._class_state.rubric)
            result = self._apply_marks(record).result
            return StudentView(result, values, versions[0], files, tuple(decided.stale(versions)), decisions.version)

    def change(
        self, edits: Sequence[Edit], *, by: str, reason: str = "", seen: int | None = None, request: str = ""
    ) -> Change | None:
        """All or nothing. `seen` is the version that the edits were decided on. None if they change nothing.

        Edits of one student's marks that raise Conflict are kept as a question, unless it is the work that changed.
        """
        with self._lock, self.folder.writing(), self._up_to_date():
            if done := self.made_by_request(request):
                return done
            decisions = self._sync.decisions
            made = {*decisions.deductions(), *(e.field.removeprefix(fields.DEDUCTION) for e in edits if not e.student)}
            last = {(edit.student, edit.field): self._validated_edit(edit, made, seen) for edit in edits}
            new = [edit for edit in last.values() if self._changes_a_value(edit)]
            if seen is not None and (missed := conflicting_entries(decisions, new, by, seen)):
                raise Conflict(missed, self._keep_as_question(new, by, reason))
            new += edits_closing_questions(decisions, list(last.values()), by)
            return self._after_saving(self._sync.record(new, by, reason, request=request)) if new else None

    def answer(
        self, number: int, *, use: bool, by: str, reason: str = "", seen: int | None = None, request: str = ""
    ) -> Change:
        """Ends a question: `use` applies the change that was held back, and otherwise that is dropped."""
        with self._lock, self.folder.writing(), self._up_to_date():
            if done := self.made_by_request(request):
                return done
            decisions = self._sync.decisions
            if not (asked := next((one for one in self.questions() if one.number == number), None)):
                raise UsageError(f"There is no open question {number}. Somebody may have answered it already.")
            edits = [Edit(asked.student, *wanted, asked.entry.work) for wanted in asked.question.values.items()]
            if seen is not None and (missed := conflicting_entries(decisions, edits, by, seen)):
                raise Conflict(missed)
            for edit in edits if use else ():
                checked_value(edit, self._class_state.rubric, decisions.deductions())
            edits = [*(edits if use else ()), Edit(asked.student, asked.entry.field, None)]
            reason = reason or (asked.question.reason if use else "")
            return self._after_saving(self._sync.record(edits, by, reason, request=request))

    def undo(self, number: int, *, by: str, reason: str = "", request: str = "") -> Change:
        with self._lock, self.folder.writing(), self._up_to_date():
            if done := self.made_by_request(request):
                return done
            edits, people = undo_edits(self._sync.decisions, number, by)
            return self._after_saving(
                self._sync.record(edits, by, reason, people=people, undoes=number, request=request)
            )

    def try_mend(self, student: str, texts: Mapping[str, str]) -> Result:
        """The automatic Result of the student's work with these files changed. Other calls go on meanwhile."""
        with self._up_to_date():
            class_state, record = self._class_state, self._record(student)
        mend = new_mend(record.hand_in.submission, texts, Amount(0), "")
        return self._trials.grade(self.folder, class_state, record, mend)

    def mend(
        self,
        student: str,
        texts: Mapping[str, str],
        deduction: str,
        *,
        by: str,
        reason: str = "",
        seen: int | None = None,
        request: str = "",
    ) -> Change | None:
        with self._up_to_date():
            class_state, record = self._class_state, self._record(student)
        try:
            mend = new_mend(record.hand_in.submission, texts, Amount.parse(deduction), fields.clean_text(reason))
        except ValueError as problem:
            raise UsageError(f"The deduction {problem}.") from None
        if (result := self._trials.grade(self.folder, class_state, record, mend)).status == "error":
            raise UsageError(f"The mended copy could not be graded, so nothing was changed. {result.message}")
        edit = Edit(student, fields.MEND, mend, record.hand_in.versions[0])
        return self.change([edit], by=by, reason=reason, seen=seen, request=request)

    def settle(self) -> list[str]:
        """Reads the edits in the marks sheets, then brings every file up to date. A running `grade` does so itself."""
        with self._settling:
            with self._up_to_date():
                if not self._class_state.finished:
                    return ["The class is being graded, or its last grading was stopped."]
                sync = self._sync
                notes = sync.read_edits()
            while self._publish_one():
                pass
            with self._lock, self.folder.writing(), self._up_to_date():
                if sync is not self._sync:
                    return ["The class was graded again just now."]
                self._publish(self._unpublished)
                shown, views = self._cached_rows(), sync.row_views(self._versions)
                lines = tuple(line for line, _ in shown)
                for student in self._files.keys() - {line.student for line in lines}:
                    self._record(student)  # Refuses, for no row may go missing from the class's files.
                class_state = replace(self._class_state, lines=lines, version=sync.decisions.version)
            files = class_files(self.folder, class_state, [summary for _, summary in shown])
            notes += sync.write_sheet(views)
            with self._lock, self.folder.writing():
                if sync is self._sync and stamp(self.folder.class_state_file) == self._class_state_stamp:
                    for path, content in files.items():
                        self.folder.write(path, content)
                    self.folder.save_class_state(class_state)
                    self._class_state, self._class_state_stamp = class_state, stamp(self.folder.class_state_file)
            return notes

    def _load(self) -> None:
        class_state_stamp = stamp(self.folder.class_state_file)
        self._class_state = self.folder.graded_class_state()
        self._files = {line.student: line.file for line in self._class_state.lines}
        self._versions: dict[str, tuple[str, ...]] = {}
        self._sync = MarksSync(self.folder, self._class_state, self._class_state.members(), self._versions_of)
        self._cached: dict[str, tuple[GradebookRow, Summary] | None] = {}
        self._unpublished: set[str] = set()
        for student, file in self._files.items():
            if record := self.folder.record(file):
                self._versions[student] = record.hand_in.versions
                made_from = self._sync.report_inputs(file, record.hand_in).made_from(record.grade.key)
                summary = summary_if_current(record, made_from)
                self._cached[student] = (record.line, summary) if summary else None
                if not summary:
                    self._unpublished.add(student)
        self._class_state_stamp = class_state_stamp

    @contextlib.contextmanager
    def _up_to_date(self) -> Iterator[None]:
        with self._lock:
            if stamp(self.folder.class_state_file) != self._class_state_stamp:
                self._load()
            self._read_new_changes()
            yield

    def _read_new_changes(self) -> None:
        self._sync.catch_up()
        touched = self._sync.touched & self._cached.keys()
        self._cached |= dict.fromkeys(touched)
        self._unpublished |= touched
        self._sync.touched.clear()

    def _versions_of(self, student: str) -> Sequence[str]:
        return self._versions.get(student, ("",))

    def _record(self, student: str) -> Record:
        if student not in self._files:
            raise UsageError(f'"{student}" is not the id of a student in {self.folder.root}.')
        if record := self.folder.record(self._files[student]):
            return self._with_best_attempt(record)
        raise UsageError(f"What was stored for {student} is missing. Run the same `grader grade` command again.")

    def _with_best_attempt(self, stored: Record) -> Record:
        record = self._sync.current(stored)
        self._versions[record.hand_in.student] = record.hand_in.versions
        return record

    def _apply_marks(self, record: Record) -> MarkedResult:
        inputs = self._sync.report_inputs(record.line.file, record.hand_in)
        made = apply_marks(inputs, record.grade, self._sync.mended_grade(inputs, record))
        self._cached[record.hand_in.student] = made.line, made.summary
        return made

    def _cached_rows(self) -> list[tuple[GradebookRow, Summary]]:
        for student, cached in self._cached.items():
            if cached is None and (record := self.folder.record(self._files[student])):
                self._apply_marks(self._with_best_attempt(record))
        return [cached for cached in self._cached.values() if cached]

    def _validated_edit(self, edit: Edit, deductions: set[str], seen: int | None) -> Edit:
        value = checked_value(edit, self._class_state.rubric, deductions)
        if edit.student == CLASS:
            return Edit(CLASS, edit.field, value)
        if edit.field in (fields.MARKER, fields.LOOKED) and edit.student in self._files:
            return Edit(edit.student, edit.field, value)
        record = self._record(edit.student)
        if edit.work not in ("", *record.hand_in.versions) and edit.field != fields.EXTENSION:
            raise Conflict([ChangedWork(edit.student)])
        if isinstance(value, LineComment) and not (value.quoted or value.file_digest):
            texts = {file.path: file.text for file in record.hand_in.submission.files}
            texts |= {file.path: file.text for file in self._apply_marks(record).result.sources}
            lines = texts.get(value.path, "").split("\n")
            if lines == [""] or not 1 <= value.line <= value.last_line <= len(lines):
                raise UsageError(
                    f"{edit.student}'s work has no lines {value.line} to {value.last_line} in {value.path}."
                )
            value = with_context(value, texts[value.path])
        if isinstance(value, Mend) and value.terms.work != record.grade.key.work:
            raise Conflict([ChangedWork(edit.student)])
        if edit.field == fields.CONFIRMED and value:
            value = float(self._sync.decisions.version if seen is None else seen)
        return Edit(edit.student, edit.field, value, record.hand_in.versions[0])

    def _changes_a_value(self, edit: Edit) -> bool:
        """An item's mark is compared with its net mark. The same mark, given again on newer work, is a decision too."""
        decisions = self._sync.decisions
        latest = decisions.latest(edit.student, edit.field)
        current = latest and latest.after
        if edit.value is not None and edit.field.startswith(fields.MARK):
            current = column_values(decisions.decided(edit.student), self._class_state.rubric).get(edit.field)
        if latest is None or latest.after is None or edit.value is None:
            return edit.value != current
        return edit.value != current or (edit.work != latest.work and edit.field != fields.EXTENSION)

    def _keep_as_question(self, edits: Sequence[Edit], by: str, reason: str) -> int | None:
        """Keeps edits that conflict as a question, and gives its number. Those of several students are only refused."""
        first = edits[0]
        if first.student == CLASS or first.field == fields.MARKER or any(e.student != first.student for e in edits):
            return None
        question = Question(by, {edit.field: edit.value for edit in edits}, reason)
        asking = Edit(first.student, fields.question(first.field, by), question, first.work)
        return self._after_saving(self._sync.record([asking], by)).number

    def _after_saving(self, change: Change) -> Change:
        touched = set(self._sync.touched)
        self._read_new_changes()
        if len(touched) <= _PUBLISHED_AT_ONCE:
            # The change is safe already, and `settle` tries these again.
            with contextlib.suppress(OSError, UsageError):
                self._publish(touched)
        return change

    def _publish_one(self) -> bool:
        with self._lock, self.folder.writing(), self._up_to_date():
            self._publish({next(iter(self._unpublished))} if self._unpublished else set())
            return bool(self._unpublished)

    def _publish(self, students: set[str]) -> None:
        for student in sorted(students):
            if stored := self.folder.record(self._files[student]):
                if (record := self._with_best_attempt(stored)).hand_in != stored.hand_in:
                    self.folder.keep_written(record.line.file, record.hand_in, stored.hand_in.written)
                inputs = self._sync.report_inputs(record.line.file, record.hand_in)
                mended = self._sync.mended_grade(inputs, record)
                if record.mended and record.mended != mended:
                    self.folder.save_mend_grade(record.mended)
                made = render_files(inputs, record.grade, mended, record.others)
                self.folder.publish(made.line.file, made.result, made.report, made.record)
                self._cached[student] = made.line, made.summary
            self._unpublished.discard(student)
