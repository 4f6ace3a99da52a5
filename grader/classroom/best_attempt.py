"""Chooses the best of a student's graded attempts. No code is run for this, so any decision can choose again."""

import dataclasses
from collections.abc import Sequence

from msgspec.structs import replace

from grader.classroom.records import Grade, Record
from grader.classroom.student_reports import ReportInputs, apply_marks
from grader.marking import fields

Graded = tuple[ReportInputs, Grade, Grade | None]
"""An attempt, with its grade and that of its mended copy."""
_ABOVE_ANY_PENALTY = 1e6


def index_of_best(attempts: Sequence[Graded]) -> int:
    """The place of the first with the best total. While one has no score, that is chosen: nobody knows the best."""
    if len(attempts) == 1:
        return 0
    totals = [_total(*attempt) for attempt in attempts]
    if None in totals:
        return totals.index(None)
    best = max(total or 0 for total in totals)
    tied = [place for place, total in enumerate(totals) if total == best]
    # Totals stop at 0, which hides the better attempt until marks are added. The marker must see that one at once.
    return max(tied, key=lambda place: _total(*attempts[place], lifted=True) or 0) if len(tied) > 1 else tied[0]


def with_best_attempt(record: Record, graded: Sequence[Graded]) -> Record:
    others = record.attempts
    chosen = others.pop(index_of_best(graded))
    return replace(record, hand_in=chosen.hand_in, grade=chosen.grade, mended=chosen.mended, others=tuple(others))


def _total(inputs: ReportInputs, grade: Grade, mended: Grade | None, *, lifted: bool = False) -> float | None:
    # A total that was set by hand would make all attempts equal.
    values = {field: value for field, value in inputs.decided.values.items() if field != fields.TOTAL}
    if lifted:
        values[fields.EXTRA_CREDIT] = _ABOVE_ANY_PENALTY
    return apply_marks(
        dataclasses.replace(inputs, decided=replace(inputs.decided, values=values)), grade, mended
    ).line.total
