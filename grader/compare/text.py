"""Comparing what a program printed with what it should have printed, and naming the first difference."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import dropwhile, zip_longest
from operator import not_

from msgspec import Struct

from grader.compare.line_differences import NUMBER, describe_difference, is_invisible
from grader.compare.text_causes import differs, quoted

_LEVELS = ("exact", "spacing", "case", "numbers")
_ANY_BREAKS = "words"
_NOISE = Decimal("1e-9")
_NOISE_OF_LARGE = Decimal("1e-14")
_CONTEXT = 40
_BLANK_FOR_TEXT = "There is a blank line where text should be."


@dataclass(frozen=True)
class Difference:
    line: int
    """The index of the first line of the actual text that differs; its length if a line is missing at the end."""
    message: str
    kind: str = ""
    """The first sentence of the message, which names the difference."""
    cause: str = ""
    """The same for, and true of, every output that differs in this way at this line."""
    expected_line: str = ""
    """The line that the cause is about."""
    column: int = 0
    """Where in that line of the actual text it begins."""

    def message_with(self, label: str) -> str:
        """The message, for an actual text that was not printed but, say, "returned"."""
        return self.message.replace("\n  printed:  ", f"\n  {label + ':':<10}")


class _Token(Struct, frozen=True):
    at: int
    value: str | Decimal


@dataclass(frozen=True)
class _Rule:
    level: int
    tolerance: Decimal | None
    any_breaks: bool = False
    """It does not matter where lines break."""

    def tokens(self, line: str) -> list[_Token]:
        """What counts in a line at this strictness: single characters, and whole numbers where those may vary."""
        tokens: list[_Token] = []
        at = 0
        for index, piece in enumerate(NUMBER.split(line) if self.level == 3 else [line]):
            if index % 2:
                tokens.append(_Token(at, Decimal(piece)))
            else:
                kept = [(place, one) for place, one in enumerate(piece, at) if not (self.level and one.isspace())]
                tokens += [_Token(place, one) for place, letter in kept for one in self._folded(letter)]
            at += len(piece)
        return tokens

    def _folded(self, letter: str) -> str:
        return letter.casefold() if self.level >= 2 else letter

    def parting(self, expected: str, actual: str) -> tuple[int, int] | None:
        """Where in each line the two first differ."""
        if expected == actual or (self.level == 3 and _Rule(2, None).parting(expected, actual) is None):
            return None
        if self.level == 0:
            at = next(index for index, (one, other) in enumerate(zip_longest(expected, actual)) if one != other)
            return at, at
        wanted, found = self.tokens(expected), self.tokens(actual)
        for one, other in zip(wanted, found, strict=False):
            if not self._numbers_match(one.value, other.value):
                return one.at, other.at
        if len(wanted) != len(found):
            shared = min(len(wanted), len(found))
            return wanted[shared].at if wanted[shared:] else len(expected), (
                found[shared].at if found[shared:] else len(actual)
            )
        return (
            None
            if _digit_runs(expected) == _digit_runs(actual) or self.level == 3
            else _EXACT.parting(expected, actual)
        )

    def _numbers_match(self, one: str | Decimal, other: str | Decimal) -> bool:
        if isinstance(one, str) or isinstance(other, str) or one == other:
            return one == other
        if max(one.adjusted(), other.adjusted()) > 10_000:
            return False
        if self.tolerance is not None:
            return abs(one - other) <= self.tolerance
        # Only the noise of floating point is forgiven, so whole numbers of any size must be equal.
        whole = one == one.to_integral_value() and other == other.to_integral_value()
        return not whole and abs(one - other) <= max(_NOISE * min(abs(one) or 1, 1), _NOISE_OF_LARGE * abs(one))


_EXACT = _Rule(0, None)


def _digit_runs(line: str) -> list[str]:
    """Spacing never makes "1 23" the same as "12 3"."""
    return re.findall("[0-9]+", line)


def validate_strictness(value: str) -> None:
    _rule(value)


def tolerance_of(strictness: str) -> Decimal | None:
    return _rule(strictness).tolerance


@lru_cache(maxsize=64)
def _rule(value: str) -> _Rule:
    first, plus, rest = str(value).partition("+")
    if first == _ANY_BREAKS and rest != "exact":
        return replace(_rule(rest if plus else "spacing"), any_breaks=True)
    name, colon, amount = str(value).partition(":")
    if name in _LEVELS and not colon:
        return _Rule(_LEVELS.index(name), None)
    try:
        if name == "numbers" and math.isfinite(float(amount)) and float(amount) >= 0:
            return _Rule(3, Decimal(repr(float(amount))))
    except ValueError:
        pass
    raise ValueError(
        f'{value!r} is not a strictness. Use "exact", "spacing", "case", "numbers", '
        'or "numbers:0.01" with a tolerance of your own. To ignore where lines break, use "words" or "words+case".'
    )


def lines(text: str) -> list[str]:
    """Split at any kind of line end, without the spaces that end a line, and without the final newline."""
    rows = [row.rstrip(" \t") for row in text.replace("\r\n", "\n").replace("\r", "\n").split("\n")]
    return rows if rows[-1] else rows[:-1]


def difference(expected: str, actual: str, strictness: str = "exact") -> Difference | None:
    rule = _rule(strictness)
    all_found = lines(actual)
    wanted = [row for row in lines(expected) if not rule.level or row.strip()]
    numbered = [(index, row) for index, row in enumerate(all_found) if not rule.level or row.strip()]
    found = [row for _, row in numbered]
    if rule.any_breaks:
        return _difference_in_words(wanted, numbered, len(all_found), rule)
    for index in range(max(len(wanted), len(found))):
        if index >= len(wanted) or index >= len(found) or rule.parting(wanted[index], found[index]):
            kind, cause, shown = _explain_difference(wanted[index:], found[index:], rule)
            at = numbered[index][0] if index < len(found) else len(all_found)
            parting = index < min(len(wanted), len(found)) and rule.parting(wanted[index], found[index])
            line = next(filter(None, wanted[index:]), "")
            return Difference(at, f"{kind}\n\n{shown}", kind, cause, line, parting[1] if parting else 0)
    return None


def _difference_in_words(
    wanted: list[str], numbered: list[tuple[int, str]], end: int, rule: _Rule
) -> Difference | None:
    found = [row for _, row in numbered]
    expected, actual = " ".join(wanted), " ".join(found)
    if expected.split() == actual.split():
        return None
    expected, actual = " ".join(expected.split()), " ".join(actual.split())
    if not (parting := rule.parting(expected, actual)):
        return None
    (_, row, at), (other, actual_row, at_actual) = _locate_offset(wanted, parting[0]), _locate_offset(found, parting[1])
    # Where one side ends in the middle of the other's line, its last line is the one to compare.
    if not actual_row and at:
        (other, actual_row, at_actual), at = _end_of(found), len(row[:at].rstrip())
    elif not row and at_actual:
        (_, row, at), at_actual = _end_of(wanted), len(actual_row[:at_actual].rstrip())
    if row and actual_row:
        kind = describe_difference(expected, actual, *parting, rule.tolerance)
    else:
        kind = "The output stops too early." if row else "There is extra text at the end."
    cause = f"The output first differs in the line {quoted(row)}." if row else kind
    shown = _align_lines(row or None, actual_row or None, at, at_actual)
    if not actual_row:
        return Difference(end, f"{kind}\n\n{shown}", kind, cause, row)
    line, as_printed = numbered[other]
    letters = [column for column, letter in enumerate(as_printed) if not letter.isspace()]
    column = [*letters, len(as_printed)][len("".join(actual_row[:at_actual].split()))]
    return Difference(line, f"{kind}\n\n{shown}", kind, cause, row, column)


def _end_of(rows: list[str]) -> tuple[int, str, int]:
    last = " ".join(rows[-1].split())
    return len(rows) - 1, last, len(last)


def _locate_offset(rows: list[str], at: int) -> tuple[int, str, int]:
    """For an offset in all the words, joined by single spaces: its row's index, that row, and the offset in there."""
    for index, row in enumerate(" ".join(row.split()) for row in rows):
        if at < len(row):
            return index, row, max(at, 0)
        at -= len(row) + 1
    return len(rows), "", 0


def _explain_difference(wanted: list[str], found: list[str], rule: _Rule) -> tuple[str, str, str]:
    """The difference, its cause, and the two lines one above the other."""
    expected, actual = next(iter(wanted), None), next(iter(found), None)
    text, text_actual = list(dropwhile(not_, wanted)), list(dropwhile(not_, found))
    if not (text and text_actual and (parting := rule.parting(text[0], text_actual[0]))):
        if not (wanted and found):  # What is missing or extra is the text, whatever blank lines come before it.
            expected, actual = next(iter(text), expected), next(iter(text_actual), actual)
        return *_about_blanks(wanted, found), _align_lines(expected, actual)
    if not actual and len(wanted) > 1 and found[1:2] == wanted[1:2]:
        return _BLANK_FOR_TEXT, _missing_line_message(text[0]), _align_lines(expected, actual)
    kind, cause = _between_lines(text, text_actual, *parting, rule)
    if not (expected and actual):
        kind += " There is also an extra blank line before it." if expected else " A blank line is missing too."
    return kind, cause, _align_lines(text[0], text_actual[0], *parting)


def _about_blanks(wanted: list[str], found: list[str]) -> tuple[str, str]:
    """One side has ended or has a blank line, and the text after it, if both have any, is right."""
    expected, actual = next(iter(wanted), None), next(iter(found), None)
    if expected and any(found):
        return "There is an extra blank line.", f"There is a blank line before {quoted(expected)}."
    if actual is None and any(wanted):
        return "The output stops too early: a line is missing.", _missing_line_message(next(filter(None, wanted)))
    if expected:
        return _BLANK_FOR_TEXT, _missing_line_message(expected)
    if actual is None:
        kind = "A blank line is missing at the end."
    elif expected is None:
        kind = "There is an extra line at the end." if any(found) else "There is an extra blank line at the end."
    elif any(wanted):
        return "A blank line is missing before this line.", "A blank line is missing."
    else:
        kind = "There is text where a blank line should be."
    return kind, kind


def _between_lines(wanted: list[str], found: list[str], at: int, at_actual: int, rule: _Rule) -> tuple[str, str]:
    def same(one: list[str], other: list[str]) -> bool:
        return bool(one and other) and rule.parting(one[0], other[0]) is None

    expected, actual, line = wanted[0], found[0], quoted(wanted[0])
    missing, extra = same(wanted[1:], found), same(wanted, found[1:])
    if missing and extra:
        return "This line and the next are in the wrong order.", f"The line {line} comes too late."
    if missing and not same(wanted[1:], found[1:]):
        return "A line is missing before this one.", _missing_line_message(expected)
    if extra and not same(wanted[1:], found[1:]):
        return "This line is extra.", f"There is an extra line before {line}."
    if at == len(expected) and _starts_next_line(actual[at_actual:], wanted[1:]):
        return "A line break is missing: two lines have run together.", f"A line break is missing after {line}."
    if at_actual == len(actual) and _starts_next_line(expected[at:], found[1:]):
        return "There is an extra line break: this line is split in two.", f"The line {line} is split in two."
    return describe_difference(expected, actual, at, at_actual, rule.tolerance), differs(expected, actual)


def _missing_line_message(line: str) -> str:
    return f"The line {quoted(line)} is missing."


def _starts_next_line(rest: str, following: list[str]) -> bool:
    return bool(following and following[0].strip()) and rest.strip().startswith(following[0].strip())


def _show_invisibles(text: str) -> str:
    return "".join("\\t" if one == "\t" else f"<U+{ord(one):04X}>" if is_invisible(one) else one for one in text)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(one) else 1 + (unicodedata.east_asian_width(one) in "WF") for one in text)


def _align_lines(expected: str | None, actual: str | None, at: int = 0, at_actual: int = 0) -> str:
    """Long lines lose their far ends, never the place where they differ."""
    if not expected or not actual:
        shown = [
            "(nothing more)" if row is None else "".join(_split_at(row, 0)) or "(a blank line)"
            for row in (expected, actual)
        ]
        return f"  expected: {shown[0]}\n  printed:  {shown[1]}"
    (before, rest), (before_actual, rest_actual) = _split_at(expected, at), _split_at(actual, at_actual)
    column = max(_width(before), _width(before_actual))
    return (
        f"  expected: {' ' * (column - _width(before))}{before}{rest}\n"
        f"  printed:  {' ' * (column - _width(before_actual))}{before_actual}{rest_actual}\n"
        f"            {' ' * column}^"
    )


def _split_at(row: str, at: int) -> tuple[str, str]:
    before, rest = row[:at], row[at:]
    if len(before) > 2 * _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(rest) > 4 * _CONTEXT:
        rest = rest[: 3 * _CONTEXT] + "..."
    return _show_invisibles(before), _show_invisibles(rest)


def nearest_difference(alternatives: Sequence[str], actual: str, strictness: str) -> Difference | None:
    if lines(actual) in map(lines, alternatives):
        return None
    differences = {expected: difference(expected, actual, strictness) for expected in alternatives}
    if None in differences.values():
        return None
    return differences[max(alternatives, key=lambda expected: SequenceMatcher(None, expected, actual[:2000]).ratio())]
