"""Whether an edit that a program hands in makes sense, and its value as the history keeps it."""

import math
from collections.abc import Collection

from msgspec.structs import replace

from grader.errors import UsageError
from grader.marking import fields
from grader.marking.fields import Deduction, LineComment, Rubric, Value
from grader.marking.history import CLASS, Edit
from grader.marking.mends import Mend

LONGEST_TEXT = 20_000


def checked_value(edit: Edit, rubric: Rubric, deductions: Collection[str]) -> Value:
    """Raises UsageError, with a sentence for the marker."""
    field, value = edit.field, edit.value
    text = value.text if isinstance(value, Deduction | LineComment) else value
    if isinstance(text, str) and len(text) > LONGEST_TEXT:
        raise UsageError(f"That text is longer than {LONGEST_TEXT:,} characters. Shorten it.")
    if edit.student == CLASS:
        if field.startswith(fields.DEDUCTION) and (value is None or isinstance(value, Deduction)):
            return value and _checked_deduction(value, rubric)
    elif fields.is_column(field, rubric):
        try:
            return fields.parse(field, value if isinstance(value, str) else fields.shown(field, value), rubric)
        except ValueError as problem:
            raise UsageError(f'Under "{field}", {problem}.') from None
    elif value is None or value is False:
        return None
    elif field in (fields.MARKER, fields.LOOKED) and isinstance(value, str):
        return fields.clean_text(value) or None
    elif field == fields.CONFIRMED or (field == fields.MEND and isinstance(value, Mend)):
        return value
    elif field.startswith(fields.DEDUCTION) and value is True:
        _require_deduction(field.removeprefix(fields.DEDUCTION), deductions)
        return True
    elif field.startswith(fields.LINE) and isinstance(value, LineComment):
        if value.deduction:
            _require_deduction(value.deduction, deductions)
        elif not fields.clean_text(value.text):
            raise UsageError("A comment needs some words.")
        return replace(value, text=fields.clean_text(value.text), deduction=value.deduction or None)
    raise UsageError(f'"{field}" cannot be set to that in this assignment.')


def _checked_deduction(deduction: Deduction, rubric: Rubric) -> Deduction:
    if deduction.item and deduction.item not in rubric.manual:
        raise UsageError(f'"{deduction.item}" is not a manual item of this assignment.')
    most = rubric.manual[deduction.item] if deduction.item else rubric.most(fields.TOTAL) or 0
    if not math.isfinite(deduction.points) or abs(deduction.points) > most:
        raise UsageError(f"A deduction here can be of at most {most} points.")
    if not fields.clean_text(deduction.text):
        raise UsageError("A deduction needs some words, which the student will read.")
    return Deduction(fields.clean_text(deduction.text), float(deduction.points), deduction.item or None)


def _require_deduction(key: str, deductions: Collection[str]) -> None:
    if key not in deductions:
        raise UsageError("That deduction has been deleted. Make it again, or choose another.")
