"""`grader mend`: keeps a copy of one student's work for the instructor to repair, with a deduction."""

import argparse
import difflib
from pathlib import Path

from grader.classroom.folder import ResultsFolder
from grader.classroom.markbook import Markbook
from grader.classroom.marks_sync import account_name
from grader.classroom.records import GradebookRow
from grader.errors import UsageError
from grader.intake.people.matching import any_id
from grader.intake.people.names import exact_key
from grader.intake.people.person import Person
from grader.marking.fields import MEND
from grader.marking.history import Edit
from grader.marking.mends import Mend, keep_copy, new_mend, read_mend, set_aside, work_digest
from grader.marking.policy import Amount
from grader.phrasing import listed
from grader.reports.escaping import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the results folder")
    parser.add_argument("student", metavar="STUDENT", help="the student's id in grades.csv, name, login or number")
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--deduct", metavar="AMOUNT", help="what the mend costs: points (5), or of full marks (10%%)")
    choice.add_argument("--undo", action="store_true", help="go back to the work as it was handed in")
    parser.add_argument("--reason", metavar="TEXT", help="shown to the student beside the diff")


def run(arguments: argparse.Namespace) -> int:
    book = Markbook(arguments.folder)
    with book.folder.locked():
        line = find_student(book.folder, arguments.student)
        lines = _undo(book, line) if arguments.undo else _keep_copy(book, line, arguments)
    for said in lines:
        print(printable(said))
    return 0


def _keep_copy(book: Markbook, line: GradebookRow, arguments: argparse.Namespace) -> list[str]:
    folder, record = book.folder, book.folder.record(line.file)
    try:
        deduction = Amount.parse(arguments.deduct)
    except ValueError as problem:
        raise UsageError(f"--deduct: {problem}.") from None
    if not record or not record.hand_in.submission.files:
        raise UsageError(f"{line.student} handed in no source to mend. To give a mark, override it in {folder.marks}.")
    work, texts, reason = record.hand_in.submission, {}, ""
    earlier = read_mend(folder.mended(line.file)) or book.values(line.student).get(MEND)
    if isinstance(earlier, Mend) and earlier.terms.work == work_digest(work):
        texts, reason = earlier.texts, earlier.terms.reason
    mend = new_mend(work, texts, deduction, reason if arguments.reason is None else arguments.reason)
    with folder.writing():
        copies = keep_copy(folder.mended(line.file), mend, folder.drafts)
    return [
        f"Edit this copy of {line.student}'s work:",
        *(f"  {copy}" for copy in copies),
        *(f"{error.where}: {error.message}" for error in record.grade.result.build_errors[:3]),
        f"Then run the same `grader grade` command again. It grades the copy, less {deduction}.",
    ]


def _undo(book: Markbook, line: GradebookRow) -> list[str]:
    removed = book.change([Edit(line.student, MEND, None)], by=account_name(), reason="grader mend --undo")
    kept = set_aside(book.folder.mended(line.file))
    if not kept and not removed:
        raise UsageError(f"{line.student} has no mended copy, so there is nothing to undo.")
    where = f"is set aside in {kept}" if kept else "is no longer used, and stays in the history"
    return [f"The mended copy {where}. Run the same `grader grade` command again."]


def find_student(folder: ResultsFolder, wanted: str) -> GradebookRow:
    lines = folder.graded_class_state().lines
    alike = [line for line in lines if line.student == wanted]
    alike = alike or [line for line in lines if _is_called(line, wanted)]
    if len(alike) == 1:
        return alike[0]
    near = [line.student for line in alike] or difflib.get_close_matches(wanted, [line.student for line in lines])
    remedy = f"Did you mean {listed(near, joiner='or')}?" if near else f"The ids are in {folder.grades}."
    raise UsageError(f'"{wanted}" is not the id of a student in {folder.root}. {remedy}')


def _is_called(line: GradebookRow, wanted: str) -> bool:
    ids = {line.student.casefold(), *any_id(Person(line.name, line.lms_ids))}
    return wanted.casefold() in ids or exact_key(wanted) == exact_key(line.name) != ""
