"""`grader history`: who changed which mark, and undoing it."""

import argparse
from pathlib import Path

from grader.classroom.markbook import Markbook
from grader.classroom.marks_sync import account_name
from grader.cli.mend import find_student
from grader.marking.decisions import Entry
from grader.reports.plain_text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", type=Path, help="the results folder")
    parser.add_argument("student", nargs="?", metavar="STUDENT", help="list only this student's changes")
    parser.add_argument("--undo", metavar="N", type=int, help="put back what change N replaced, as a new change")
    parser.add_argument("--reason", metavar="TEXT", default="", help="why it is undone")


def run(arguments: argparse.Namespace) -> int:
    book = Markbook(arguments.folder)
    student = find_student(book.folder, arguments.student).student if arguments.student else None
    if arguments.undo is None:
        _list(book.changes(student))
        return 0
    book.settle()
    change = book.undo(arguments.undo, by=account_name(), reason=arguments.reason)
    _list([entry for entry in book.changes() if entry.number == change.number])
    for note in book.settle():
        print(printable(note))
    return 0


def _list(entries: list[Entry]) -> None:
    number = 0
    for entry in entries:
        if entry.number != number:
            number = entry.number
            why = " ".join(filter(None, (f"Undoes {entry.undoes}." if entry.undoes else "", entry.reason)))
            _say(f"{number}  {entry.at.astimezone():%Y-%m-%d %H:%M}  {entry.by}  {why}".rstrip())
        _say(f"    {entry.student or '(everybody)'}  {entry.words}")
    if not entries:
        print("No marks have been entered yet.")


def _say(line: str) -> None:
    print(printable(line).replace("\n", " "))
