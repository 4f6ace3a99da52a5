"""Reads a graded class back, for an export. Nothing that a person has entered may be missing from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from grader.classroom.folder import ResultsFolder
from grader.classroom.markbook import Markbook
from grader.classroom.marks_sync import MarksSync
from grader.errors import UsageError
from grader.migrations.flags import with_flag_kinds
from grader.result import Result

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


def read_graded(root: Path, *, needs_marks: bool = True) -> GradedClass:
    """Refuses a folder whose Results are behind its sheets or its mended copies, or whose marks are in question."""
    folder = ResultsFolder(root)
    class_state = folder.graded_class_state()
    if not class_state.finished:
        raise UsageError(f"The last grading into {root} has not finished. {_REMEDY}")

    def versions(student: str) -> Sequence[str]:
        record = folder.record(next((line.file for line in class_state.lines if line.student == student), ""))
        return record.hand_in.versions if record else ("",)

    if class_state.version is None:
        # No run has taken the sheet into the history yet.
        Markbook(root).settle()
        class_state = folder.graded_class_state()
    sync = MarksSync(folder, class_state, class_state.members(), versions)
    if edited := sync.unread():
        raise UsageError(f"{edited} has changed since the class was graded. {_REMEDY}")
    if needs_marks and (questions := sync.question_notes()):
        raise UsageError("\n".join(questions))
    if sync.decisions.version != class_state.version:
        Markbook(root).settle()
        if (class_state := folder.graded_class_state()).version is None or not class_state.finished:
            raise UsageError(f"{root} is being graded. Export when that has ended.")
    students = []
    for line in class_state.lines:
        if line.has_ungraded_mend:
            raise UsageError(f"The mended copy of {line.student}'s work has not been graded. {_REMEDY}")
        try:
            result = with_flag_kinds(Result.from_json(folder.result(line.file).read_bytes()))
        except (FileNotFoundError, msgspec.DecodeError):
            raise UsageError(f"{folder.result(line.file)} is missing or damaged. {_REMEDY}") from None
        students.append(GradedStudent(result, line.lms_ids, folder.report(line.file)))
    return GradedClass(class_state.layout, class_state.title, tuple(students), tuple(sync.unused()))
