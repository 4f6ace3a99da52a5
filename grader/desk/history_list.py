"""Who changed what and when, the latest first."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby

from grader.desk.visit import Visit
from grader.marking import fields
from grader.marking.decisions import Entry
from grader.marking.history import CLASS

_MOST_CHANGES = 200


@dataclass(frozen=True)
class PastChange:
    number: int
    at: datetime
    by: str
    reason: str
    undoes: int | None
    undone: bool
    lines: list[Entry]
    words: list[str]
    students: list[str]
    """All whom it reached, and so all whom its undoing would."""


def history_list(visit: Visit, student: str | None = None) -> list[PastChange]:
    changes = [list(lines) for _, lines in groupby(visit.book.changes(student), key=lambda line: line.number)]
    undone: set[int] = set()
    found = []
    for lines in changes[::-1] if student else changes[: -_MOST_CHANGES - 1 : -1]:
        first = lines[0]
        if first.undoes and first.number not in undone:
            undone.add(first.undoes)
        words = list(dict.fromkeys(_words(line, visit.items) for line in lines))
        students = _reached(visit, first)
        is_undone = first.number in undone
        found.append(
            PastChange(first.number, first.at, first.by, first.reason, first.undoes, is_undone, lines, words, students)
        )
    return found


def _words(line: Entry, items: Mapping[str, str]) -> str:
    if line.field == fields.LOOKED:
        return "looked at" if line.after else "needs a look again"
    words = line.words({})
    if line.field.startswith(fields.MARK) and (title := items.get(line.field.removeprefix(fields.MARK))):
        words = title + words.removeprefix(line.field)
    return words.replace(": (empty) -> ", ": ").replace(" -> ", " → ")


def _reached(visit: Visit, line: Entry) -> list[str]:
    """A change of a reusable deduction reaches all who have it now."""
    edits = line.change.edits
    reworded = (edit.field.removeprefix(fields.DEDUCTION) for edit in edits if edit.student == CLASS)
    named = (edit.student for edit in edits if edit.student != CLASS)
    return list(dict.fromkeys([*named, *(holder for name in reworded for holder in visit.book.holders(name))]))
