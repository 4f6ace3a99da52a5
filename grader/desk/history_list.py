"""Who changed what and when, the latest first."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby, islice

from grader.desk.visit import Visit
from grader.marking import fields
from grader.marking.decisions import Entry
from grader.marking.history import CLASS
from grader.phrasing import listed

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
    changes = islice(_latest_first(visit, student), None if student else _MOST_CHANGES)
    return [_past_change(visit, lines, undone) for lines, undone in changes]


def last_own_change(visit: Visit) -> PastChange | None:
    """The marker's latest change in the whole class that still stands, and is not itself an undo."""
    for lines, undone in _latest_first(visit, None):
        if lines[0].by == visit.marker.name and not undone and not lines[0].undoes:
            return _past_change(visit, lines, undone)
    return None


def _latest_first(visit: Visit, student: str | None) -> Iterator[tuple[list[Entry], bool]]:
    """The entries of each change, and whether it is undone."""
    undone: set[int] = set()
    for number, group in groupby(reversed(visit.book.changes(student)), key=lambda line: line.number):
        lines = list(group)[::-1]
        if lines[0].undoes and number not in undone:
            undone.add(lines[0].undoes)
        yield lines, number in undone


def _past_change(visit: Visit, lines: list[Entry], undone: bool) -> PastChange:
    first = lines[0]
    whose: dict[str, list[str]] = {}
    for line in lines:
        said = visit.without_names(_describe_entry(line, visit.titles), line.student)
        whose.setdefault(said, []).extend([] if line.student == CLASS else [visit.name_of(line.student)])
    # One save of the sheet may give each student something else.
    differ = len({frozenset(names) for names in whose.values() if names}) > 1
    words = [f"{listed(names, 3)} – {said}" if differ and names else said for said, names in whose.items()]
    reason, students = visit.without_names(first.reason, first.student), _affected_students(visit, first)
    return PastChange(first.number, first.at, first.by, reason, first.undoes, undone, lines, words, students)


def _describe_entry(line: Entry, titles: Mapping[str, str]) -> str:
    if line.field == fields.LOOKED:
        return "looked at" if line.after else "needs a look again"
    return line.words(titles).replace(": (empty) -> ", ": ").replace(" -> ", " → ")


def _affected_students(visit: Visit, line: Entry) -> list[str]:
    """A change of a reusable deduction reaches all who have it now."""
    edits = line.change.edits
    reworded = (edit.field.removeprefix(fields.DEDUCTION) for edit in edits if edit.student == CLASS)
    named = (edit.student for edit in edits if edit.student != CLASS)
    return list(dict.fromkeys([*named, *(holder for name in reworded for holder in visit.book.holders(name))]))
