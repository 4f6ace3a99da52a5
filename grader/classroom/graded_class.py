"""Reads a graded class back, for an export. Nothing that a person has entered may be missing from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.classroom.folder import ResultsFolder
from grader.classroom.markbook import Markbook
from grader.classroom.marks_sync import MarksSync
from grader.classroom.records import ClassState
from grader.errors import UsageError
from grader.marking import fields
from grader.marking.applying import marks_of, timing_of
from grader.marking.decisions import Decided
from grader.marking.mends import mend_digest, read_mend
from grader.marking.sheet import read_sheet
from grader.migrations.flags import with_flag_kinds
from grader.result import Result
from grader.storage import digest

_REMEDY = "Run the same `grader grade` command again first: it redoes only what changed."


@dataclass(frozen=True)
class GradedStudent:
    result: Result
    """With the marks and the policy applied. Its `marking` is None where they add nothing to `score`."""
    lms_ids: Mapping[str, str]
    report: Path


@dataclass(frozen=True)
class GradedClass:
    layout: str
    assignment_title: str
    students: tuple[GradedStudent, ...]
    notes: tuple[str, ...] = ()
    """About marks that were entered somewhere, and are not used."""


def read_graded(root: Path) -> GradedClass:
    """Refuses a folder whose Results are behind its sheets or its mended copies."""
    folder = ResultsFolder(root)
    ledger = folder.graded_ledger()
    if not ledger.finished:
        raise UsageError(f"The last grading into {root} has not finished. {_REMEDY}")

    def versions(student: str) -> Sequence[str]:
        record = folder.record(next((line.file for line in ledger.lines if line.student == student), ""))
        return record.hand_in.versions if record else ("",)

    register = MarksSync(folder, ledger, ledger.members(), versions)
    before_history = ledger.version is None and not register.decisions.version
    if edited := _edited_before_history(folder, ledger) if before_history else register.unread():
        raise UsageError(f"{edited} has changed since the class was graded. {_REMEDY}")
    if not before_history and register.decisions.version != ledger.version:
        Markbook(root).settle()
        if (ledger := folder.graded_ledger()).version is None or not ledger.finished:
            raise UsageError(f"{root} is being graded. Export when that has ended.")
    students = []
    for line in ledger.lines:
        if line.has_ungraded_mend:
            raise UsageError(f"The mended copy of {line.student}'s work has not been graded. {_REMEDY}")
        try:
            result = with_flag_kinds(Result.from_json(folder.result(line.file).read_bytes()))
        except (FileNotFoundError, msgspec.DecodeError):
            raise UsageError(f"{folder.result(line.file)} is missing or damaged. {_REMEDY}") from None
        students.append(GradedStudent(result, line.lms_ids, folder.report(line.file)))
    return GradedClass(ledger.layout, ledger.title, tuple(students), tuple(register.unused()))


def _edited_before_history(folder: ResultsFolder, ledger: ClassState) -> Path | None:
    """Up to 0.1.1, the ledger held a digest of the sheet's marks in the shape that is rebuilt here."""
    sheet = read_sheet(folder.marks, ledger.rubric, ledger.members())
    entered = {}
    for student, values in sheet.filled_in().items():
        marks, timing = marks_of(Decided(dict(values)), ledger.rubric), timing_of(Decided(dict(values)), None, None)
        if fields.EXTRA_CREDIT in values or fields.ADJUSTMENT in values:
            return folder.marks
        points = _Marks(marks.manual, marks.overrides, marks.total, marks.comment)
        entered[student] = _Entered(points, timing.days_late, timing.extension_days, timing.extended_to)
    if digest(entered) != ledger.marks:
        return folder.marks
    copies = ((folder.mended(line.file), line.mend) for line in ledger.lines)
    edited = (copy for copy, applied in copies if mend_digest(read_mend(copy)) != applied)
    return next(edited, None) or next(iter(folder.sheets()[1:]), None)


_Marks = msgspec.defstruct("_Marks", ["manual", "overrides", "total", "comment"])
_Entered = msgspec.defstruct("_Entered", ["marks", "days_late", "extension_days", "extended_to"])
