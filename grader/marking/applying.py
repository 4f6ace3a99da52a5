"""From what was decided about a student to the marks and the timing of their Result."""

from collections.abc import Collection, Iterator
from datetime import datetime

from grader.marking import fields
from grader.marking.decisions import Decided
from grader.marking.fields import Rubric, Value
from grader.marking.marks import ItemMark, Marks
from grader.marking.policy import Timing
from grader.phrasing import counted
from grader.result import Flag, tidy

MARKED_EARLIER = Flag(
    "marked_on_older_work",
    "The work has changed since it was marked. The marks still count: "
    "check them, then confirm them on the desk, or empty the 'work version' cell in marks.csv.",
)
NOTHING_YET = Flag("nothing_yet", "Has an extension, and has handed in nothing yet.")
OPEN_QUESTION = Flag(
    "open_question", "Two decisions conflict. Choose between them on the desk, or with `grader history`."
)


def marks_of(decided: Decided, rubric: Rubric) -> Marks:
    """Marks for what is no longer in the assignment stay in the history, and count for nothing."""
    numbers = _numeric_values(decided)
    return Marks(
        manual=item_marks(decided, rubric),
        overrides={c: numbers[fields.override(c)] for c in rubric.checks if fields.override(c) in numbers},
        total=numbers.get(fields.TOTAL),
        comment=str(decided.values.get(fields.COMMENT, "")),
        extra_credit=numbers.get(fields.EXTRA_CREDIT, 0),
        adjustment=numbers.get(fields.ADJUSTMENT, 0),
        deductions=tuple(one for one in decided.deductions.values() if one.item not in rubric.manual),
    )


def item_marks(decided: Decided, rubric: Rubric) -> dict[str, ItemMark]:
    """Of the items that are marked. One with deductions and no typed mark starts from full marks."""
    numbers, marks = _numeric_values(decided), {}
    for item, most in rubric.manual.items():
        own = {key: one for key, one in decided.deductions.items() if one.item == item}
        points = numbers.get(fields.mark(item), most if own else None)
        if points is None:
            continue
        included = decided.included.get(item, {})
        still = {key: one for key, one in own.items() if key in included and key not in decided.applied_again}
        # A deduction that the typed mark includes may have been removed or repriced since.
        if returned := sum(then - (still[key].points if key in still else 0) for key, then in included.items()):
            points = min(max(points + returned, 0), max(most, points))
        marks[item] = ItemMark(points, tuple(still.values()), tuple(own[key] for key in own if key not in still))
    return marks


def column_values(decided: Decided, rubric: Rubric) -> dict[str, Value]:
    """What the sheet's cells and the desk's boxes show. For an item, that is its net mark."""
    values = {field: value for field, value in decided.values.items() if fields.is_column(field, rubric)}
    for item, mark in item_marks(decided, rubric).items():
        if (net := mark.net(rubric.manual[item])) != values.get(fields.mark(item)):
            values[fields.mark(item)] = float(tidy(net))
    return values


def timing_of(decided: Decided, submitted_at: datetime | None, marked_late: bool | None) -> Timing:
    numbers, until = _numeric_values(decided), decided.values.get(fields.EXTENSION)
    return Timing(
        submitted_at,
        marked_late,
        numbers.get(fields.EXTENSION),
        datetime.fromisoformat(until) if isinstance(until, str) else None,
        int(numbers[fields.DAYS_LATE]) if fields.DAYS_LATE in numbers else None,
    )


def flags_of(decided: Decided, rubric: Rubric, versions: Collection[str]) -> Iterator[Flag]:
    yield from decided.flags
    if decided.has_question:
        yield OPEN_QUESTION
    if decided.stale(versions):
        yield MARKED_EARLIER
    for field, number in _numeric_values(decided).items():
        if (most := rubric.most(field)) is not None and number > most:
            text = f'"{field}" is {fields.shown(field, number)}, but it is now worth {counted(most, "point")}.'
            yield Flag("above_maximum", text)


def _numeric_values(decided: Decided) -> dict[str, float]:
    return {field: value for field, value in decided.values.items() if isinstance(value, float)}
