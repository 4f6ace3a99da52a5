"""Two values that differ, in words that make the difference plain."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from grader.compare.collections import kind_of, order
from grader.compare.line_differences import WORDING
from grader.compare.scalars import Tolerance
from grader.compare.tables import Table, table_difference
from grader.compare.text import difference
from grader.compare.value_display import kind_in_words, show
from grader.compare.values import Mismatch, same_kind
from grader.languages.capabilities import ObjectCalls

SHORT = 24
"""In a value whose text is no longer, the difference needs no pointing out."""


class Contrast(NamedTuple):
    expected: str
    actual: str
    detail: str
    """Empty, or further sentences with a space before them."""
    cause: str
    """What the function does, as in "returns a wrong value"."""


def contrast(
    expected: object, actual: object, found: Mismatch, language: ObjectCalls, tolerance: Tolerance
) -> Contrast:
    shown = show(expected, language), show(actual, language)
    inner = show(found.expected, language), show(found.actual, language)
    nouns = kind_in_words(found.expected, language), kind_in_words(found.actual, language)
    place = "".join(f"[{show(step, language)}]" for step in found.path)
    cause = "returns nothing" if actual is None else "returns a wrong value"
    if isinstance(found.expected, Table) and isinstance(found.actual, Table):
        return Contrast(*shown, f" {table_difference(found.expected, found.actual, tolerance)}", cause)
    if not same_kind(found.expected, found.actual) and all(nouns):
        at = f"At {place}, that" if place else "That"
        detail = f" {at} is {nouns[1]} where {nouns[0]} should be."
        return Contrast(*shown, detail, f"returns {nouns[1]} where {nouns[0]} should be")
    if max(map(len, shown)) <= SHORT and kind_of(expected) != "text":
        return Contrast(*shown, "", cause)
    detail = _describe_inner_difference(found.expected, found.actual, language)
    if place:
        detail = f" At {place} there is {inner[1]} where {inner[0]} should be.{detail}"
    return Contrast(*shown, detail, cause)


def _describe_inner_difference(expected: Any, actual: Any, language: ObjectCalls) -> str:
    """Long values are shown cut short, and may then look the same."""
    kind = kind_of(expected)
    if not same_kind(expected, actual):
        return ""
    if kind == "text":
        found = difference(expected, actual)
        if not found:
            return " Look at the spaces and line breaks."
        is_plain = found.kind == WORDING and max(len(expected), len(actual)) <= SHORT
        return "" if is_plain else f" {found.message_with('returned')}"
    if kind == "set" or isinstance(expected, Mapping):
        wanted, held = ({repr(order(one)): one for one in side} for side in (expected, actual))
        what = "" if kind == "set" else "the key "
        missing = [f" It lacks {what}{show(one, language)}." for key, one in wanted.items() if key not in held]
        extra = [f" It should not hold {what}{show(one, language)}." for key, one in held.items() if key not in wanted]
        return "".join(missing[:1] + extra[:1])
    return f" Its length should be {len(expected)}, not {len(actual)}." if isinstance(expected, list) else ""
