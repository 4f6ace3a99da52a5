"""The marks history of one class, kept in step with the two places where the instructor edits files.

Those are the marks sheets and the copies in mended/. What is new in them becomes a change, and then they follow it.
"""

import getpass
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from msgspec.structs import replace

from grader.classroom.best_attempt import with_best_attempt
from grader.classroom.folder import ResultsFolder
from grader.classroom.records import ClassState, Grade, GradedAttempt, HandIn, Record
from grader.classroom.student_reports import ReportInputs
from grader.marking import fields
from grader.marking.conflicts import open_questions, question_notes
from grader.marking.decisions import Decisions
from grader.marking.history import Change, Edit, History, Member
from grader.marking.mends import Mend, added_files, mend_digest, read_mend, set_aside
from grader.marking.sheet import Sheet, read_sheet
from grader.marking.sheet_edits import RowView, SheetEdits, refreshed_rows, row_view
from grader.marking.student_matching import former_ids
from grader.phrasing import listed
from grader.reports.spreadsheet import text_cell, write_csv
from grader.storage import stamp, write_through


def account_name() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return "the instructor"


class MarksSync:
    def __init__(
        self,
        folder: ResultsFolder,
        class_state: ClassState,
        members: Mapping[str, Member],
        versions: Callable[[str], Sequence[str]],
    ) -> None:
        """`class_state` has the class that the sheets were written for, and `members` the class as it is now.

        `versions` gives those of a student's work as it was last graded, which is what the instructor has seen.
        """
        self._folder, self._class_state, self._versions = folder, class_state, versions
        self.decisions = Decisions(History(folder.history), members)
        self.members = members
        known = {member.group: Member() for member in members.values() if member.group}
        known |= {former: Member() for member in members.values() for former in former_ids(member)}
        for change in self.decisions.history.changes:
            known |= change.people
        known |= {**members, **class_state.members()}
        self._now_called = {
            student: reached[0]
            for student, then in known.items()
            if (reached := self.decisions.people.reached_by(student, then, fields.TOTAL).students)
        }
        self._known = {student: known[student] for student in self._now_called}
        self._sheets: dict[Path, tuple[object, Sheet]] = {}
        self.touched: set[str] = set()
        """Whose decisions have changed since this was made. The caller takes them out."""

    def catch_up(self) -> None:
        self.touched |= self.decisions.catch_up()

    def report_inputs(self, file: str, hand_in: HandIn) -> ReportInputs:
        class_state, decided = self._class_state, self.decisions.decided(hand_in.student)
        return ReportInputs(
            file, hand_in, decided, class_state.policy, class_state.rubric, hand_in.time, class_state.show_hidden
        )

    def mended_grade(self, inputs: ReportInputs, record: Record | GradedAttempt) -> Grade | None:
        key = inputs.mended_key(record.grade.key)
        if key is None:
            return None
        return record.mended if record.mended and record.mended.key == key else self._folder.mend_grade(key)

    def current(self, record: Record) -> Record:
        """The record, with the attempt that is the best under the decisions as they are now."""
        if not record.others:
            return record
        inputs = [self.report_inputs(record.line.file, one.hand_in) for one in record.attempts]
        graded = [(i, one.grade, self.mended_grade(i, one)) for i, one in zip(inputs, record.attempts, strict=True)]
        return with_best_attempt(record, graded)

    def record(
        self,
        edits: Sequence[Edit],
        by: str,
        reason: str = "",
        *,
        people: Mapping[str, Member] | None = None,
        sheet: str = "",
        undoes: int | None = None,
        request: str = "",
    ) -> Change:
        """The caller is `writing` in the folder, and has caught up since."""
        everybody = self.members if people is None else people
        number = self.decisions.version + 1
        if undoes is None:
            edits = [replace(e, deductions_as_of=number) if e.field.startswith(fields.MARK) else e for e in edits]
        change = Change(
            number=number,
            at=datetime.now(UTC),
            by=by,
            reason=reason,
            sheet=sheet,
            undoes=undoes,
            request=request,
            edits=tuple(edits),
            people={edit.student: everybody[edit.student] for edit in edits if edit.student in everybody},
        )
        self.decisions.history.append(change)
        self.catch_up()
        return change

    def question_notes(self) -> list[str]:
        return question_notes(open_questions(self.decisions, self._class_state.rubric, self.members), self._folder.root)

    def unread(self) -> Path | None:
        """A file with an edit that is not in the history yet."""
        found = ((path, self._sheet_edits(path)) for path in self._folder.sheets())
        edited = (path for path, edits in found if edits.by_reason or edits.questions)
        return next(edited, None) or next((self._folder.mended(file) for file in self._edited_copies()), None)

    def read_edits(self) -> list[str]:
        """Raises UsageError for a cell that is unclear, before anything is recorded."""
        for path in self._folder.sheets():
            self._sheet_edits(path)
        notes = []
        with self._folder.writing():
            self.catch_up()
            for path in self._folder.sheets():
                found = self._sheet_edits(path)
                # Each question is a change of its own, so that its number names it.
                changes = [*found.by_reason.items(), *(("", [one]) for one in found.questions), ("", found.agreements)]
                for reason, edits in changes:
                    if edits:
                        self.record(edits, found.by, reason, people=self._known, sheet=path.name)
                notes += found.notes
            self._read_copies()
        return list(dict.fromkeys((*notes, *self.unused())))

    def unused(self) -> list[str]:
        """Notes on marks that were entered somewhere and count for nothing, among other doubts about the sheets."""
        notes = [note for path in self._folder.sheets() for note in self._sheet_edits(path).notes]
        notes += [note for _, sheet in self._sheets.values() for note in sheet.warnings]
        for path in self._folder.unread_sheets():
            notes.append(f"{path.name} is not read. To use its marks, save it as marks.csv, marks.xlsx or marks.ods.")
        for copy in map(self._folder.mended, sorted(self._folder.copies())):
            if added := added_files(copy):
                notes.append(f"A mend can only change the student's files, so {listed(added)} in {copy} is not read.")
        if strangers := self.decisions.strangers():
            notes.append(f"The history keeps marks that reach nobody who is now in the class: {listed(strangers)}.")
        return notes

    def row_views(self, versions: Mapping[str, Sequence[str]]) -> dict[str, RowView]:
        return {s: row_view(self.decisions, s, self._class_state.rubric, held) for s, held in versions.items()}

    def write_sheet(self, views: Mapping[str, RowView]) -> list[str]:
        """Only over the sheet whose edits were last read, for the instructor may save it at any moment."""
        path = self._folder.marks
        read_at, sheet = self._sheets[path]

        def now_called(student: str) -> str | None:
            return self._now_called[student] if self._now_called[student] in views else None

        try:
            if rows := refreshed_rows(sheet, self._class_state.rubric, views, now_called):
                content = _encode_sheet(sheet, rows)
                with self._folder.writing():
                    if stamp(path) != read_at:
                        return ["marks.csv was saved just now. Grade again to apply that."]
                    write_through(path, content, self._folder.drafts / "file")
        except UnicodeError:
            return ["marks.csv is left as it is, and may be out of date. Save it as UTF-8, or name its --encoding."]
        except PermissionError as problem:
            return [f"marks.csv is left as it is, and may be out of date. Close it, and grade again. ({problem})"]
        return []

    def _sheet_edits(self, path: Path) -> SheetEdits:
        now = stamp(path)
        if path not in self._sheets or self._sheets[path][0] != now:
            self._sheets[path] = (
                now,
                read_sheet(path, self._class_state.rubric, self._known, self._class_state.encoding),
            )
        sheet, by = self._sheets[path][1], f"{account_name()} ({path.name})"
        return SheetEdits(sheet, self.decisions, self._class_state.rubric, self._known, self._versions, by)

    def _students_by_file_name(self) -> dict[str, str]:
        """By the name of their files."""
        owners = {student: student for student in self._known} | {
            row.file: row.student for row in self._class_state.lines
        }
        return {file: student for file, student in owners.items() if student in self._known}

    def _current_mend(self, student: str) -> str:
        mend = self.decisions.values(self._now_called[student]).get(fields.MEND)
        return mend_digest(mend if isinstance(mend, Mend) else None)

    def _edited_copies(self) -> dict[str, Mend | None]:
        """None for a copy that the instructor has deleted."""
        seen, owners = self._folder.copies_seen(), self._students_by_file_name()
        edited = {}
        for file in sorted({*seen, *self._folder.copies()} & owners.keys()):
            mend, current = read_mend(self._folder.mended(file)), self._current_mend(owners[file])
            if mend_digest(mend) not in (seen.get(file, ""), current) and (mend or current == seen[file]):
                edited[file] = mend
        return edited

    def _read_copies(self) -> None:
        seen, owners = self._folder.copies_seen(), self._students_by_file_name()
        for file, mend in self._edited_copies().items():
            edit = Edit(owners[file], fields.MEND, mend)
            self.record([edit], account_name(), mend.terms.reason if mend else "", people=self._known)
        now = {file: mend for file, mend in seen.items() if file not in owners}
        for file in sorted(owners.keys() & self._folder.copies()):
            copy = mend_digest(read_mend(self._folder.mended(file)))
            if copy and copy == self._current_mend(owners[file]):
                now[file] = copy
            elif copy:
                # The mend was undone, or changed on the desk. Editing this copy would bring the old one back.
                set_aside(self._folder.mended(file))
        if now != seen:
            self._folder.save_copies_seen(now)


def _encode_sheet(sheet: Sheet, rows: Sequence[Sequence[str]]) -> bytes:
    rows = [*(row.cells for row in sheet.table.above), *rows] if sheet.table else rows
    if sheet.table and sheet.table.guess:
        # In the encoding that it was read in, the instructor's cells keep their bytes even if the guess is wrong.
        return sheet.table.encode([text_cell(cell) for cell in row] for row in rows)
    accents = not all(cell.isascii() for row in rows for cell in row)
    return write_csv(rows, delimiter=sheet.table.delimiter if sheet.table else ",", bom=accents)
