"""`grader mend`: mercy for a small slip that costs everything."""

import argparse
import difflib
from pathlib import Path

from grader.classroom.folder import ResultsFolder
from grader.classroom.records import Record
from grader.errors import UsageError
from grader.marking.mends import keep_copy, set_aside
from grader.marking.policy import Amount
from grader.phrasing import listed
from grader.reports.plain_text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the results folder")
    parser.add_argument("student", metavar="STUDENT", help="the student's id or name, as in grades.csv")
    choice = parser.add_mutually_exclusive_group(required=True)
    choice.add_argument("--deduct", metavar="AMOUNT", help="what the mend costs: points (5), or of full marks (10%%)")
    choice.add_argument("--undo", action="store_true", help="go back to the work as it was handed in")
    parser.add_argument("--reason", metavar="TEXT", help="shown to the student beside the diff")


def run(arguments: argparse.Namespace) -> int:
    folder = ResultsFolder(arguments.folder)
    folder.graded_ledger()
    with folder.locked():
        record = _find(folder, arguments.student)
        lines = _undo(folder, record) if arguments.undo else _keep(folder, record, arguments)
    for line in lines:
        print(printable(line))
    return 0


def _keep(folder: ResultsFolder, record: Record, arguments: argparse.Namespace) -> list[str]:
    student, work = record.hand_in.student, record.hand_in.submission
    try:
        deduction = Amount.parse(arguments.deduct)
    except ValueError as problem:
        raise UsageError(f"--deduct: {problem}.") from None
    if not work.files:
        raise UsageError(f"{student} handed in no source to mend. To give a mark, override it in {folder.marks}.")
    copies = keep_copy(folder.mended(record.line.file), work, deduction, arguments.reason, folder.drafts)
    return [
        f"Edit this copy of {student}'s work:",
        *(f"  {copy}" for copy in copies),
        *(f"{error.where}: {error.message}" for error in record.grade.result.build_errors[:3]),
        f"Then run the same `grader grade` command again. It grades the copy, less {deduction}.",
    ]


def _undo(folder: ResultsFolder, record: Record) -> list[str]:
    kept = set_aside(folder.mended(record.line.file))
    if kept is None:
        raise UsageError(f"{record.hand_in.student} has no mended copy, so there is nothing to undo.")
    return [f"The mended copy is set aside in {kept}. Run the same `grader grade` command again."]


def _find(folder: ResultsFolder, wanted: str) -> Record:
    ids, alike = [], []
    for _, record in folder.records():
        known = record.hand_in.known
        if known.student == wanted:
            return record
        ids.append(known.student)
        if wanted and wanted.casefold() in (known.student.casefold(), known.name.casefold()):
            alike.append(record)
    if len(alike) == 1:
        return alike[0]
    near = [record.hand_in.student for record in alike] or difflib.get_close_matches(wanted, ids)
    remedy = f"Did you mean {listed(near, joiner='or')}?" if near else f"The ids are in {folder.grades}."
    raise UsageError(f'"{wanted}" is not the id of a student in {folder.root}. {remedy}')
