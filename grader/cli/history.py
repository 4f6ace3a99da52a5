"""`grader history`: who changed which mark, undoing a change, and choosing between changes that conflict."""

import argparse
from pathlib import Path

from grader.classroom.markbook import Markbook
from grader.classroom.marks_sync import account_name
from grader.cli.mend import find_student
from grader.errors import UsageError
from grader.marking.conflicts import question_notes
from grader.marking.decisions import Entry
from grader.reports.escaping import printable

ALL = "all"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the results folder")
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="list only this student's changes")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--undo", metavar="N", type=int, help="put back what change N replaced, as a new change")
    add("--use", metavar="N", nargs="+", help=f"answer question N, or `{ALL}`: apply the change that was held back")
    add("--keep", metavar="N", nargs="+", help=f"answer question N, or `{ALL}`: keep what counts now")
    parser.add_argument("--reason", metavar="TEXT", default="", help="why, for the history")


def run(arguments: argparse.Namespace) -> int:
    book = Markbook(arguments.folder)
    student = find_student(book.folder, arguments.student).student if arguments.student else None
    notes = []
    if arguments.undo is None and not arguments.use and not arguments.keep:
        _print_entries(book.changes(student))
    else:
        book.settle()
        made = _change(book, arguments, student)
        _print_entries([entry for entry in book.changes() if entry.number in made])
        notes = book.settle()
    for note in (*notes, *question_notes(book.questions(), arguments.folder)):
        _print_line(note)
    return 0


def _change(book: Markbook, arguments: argparse.Namespace, student: str | None) -> list[int]:
    """Gives the numbers of the new changes."""
    by, reason = account_name(), arguments.reason
    if arguments.undo is not None:
        return [book.undo(arguments.undo, by=by, reason=reason).number]
    named = arguments.use or arguments.keep
    questions = book.questions(student)
    numbers = {str(question.number) for question in questions}
    if not questions or not numbers >= set(named) - {ALL}:
        raise UsageError(f"There is no such open question. `grader history {arguments.folder}` lists them last.")
    made = []
    for question in questions:
        # Using one question's values answers any other that has the same.
        is_open = any(other.number == question.number for other in book.questions(question.student))
        if is_open and (ALL in named or str(question.number) in named):
            made.append(book.answer(question.number, use=bool(arguments.use), by=by, reason=reason).number)
    return made


def _print_entries(entries: list[Entry]) -> None:
    number = 0
    for entry in entries:
        if entry.number != number:
            number = entry.number
            why = " ".join(filter(None, (f"Undoes {entry.undoes}." if entry.undoes else "", entry.reason)))
            _print_line(f"{number}  {entry.at.astimezone():%Y-%m-%d %H:%M}  {entry.by}  {why}".rstrip())
        _print_line(f"    {entry.student or '(everybody)'}  {entry.words({})}")
    if not entries:
        print("No marks have been entered yet.")


def _print_line(line: str) -> None:
    print(printable(line).replace("\n", " "))
