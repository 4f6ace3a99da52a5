"""Comparing what a program printed with what it should have printed, and naming the first difference."""

import math
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import zip_longest

from grader.compare.causes import differs, quoted

_LEVELS = ("exact", "spacing", "case", "numbers")
# A dash after a letter or digit is no sign, as in "3-4"; nor is "1.2.3" one number.
_NUMBER = re.compile(
    r"((?:(?<![0-9A-Za-z])-)?(?:[0-9]+(?:\.[0-9]+)?|(?<![0-9A-Za-z.])\.[0-9]+)"
    r"(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?)"
)
_ANY_BREAKS = "words"
_NOISE = Decimal("1e-9")
_NOISE_OF_LARGE = Decimal("1e-14")
_CONTEXT = 40
_MARKS = {
    ".": "full stop",
    ",": "comma",
    "!": "exclamation mark",
    "?": "question mark",
    ":": "colon",
    ";": "semicolon",
    "'": "straight apostrophe",
    '"': "straight double quote",
    "-": "hyphen",
    "/": "slash",
    "\\": "backslash",
    "(": "opening bracket",
    ")": "closing bracket",
    "_": "underscore",
}


@dataclass(frozen=True)
class Difference:
    line: int
    """The index of the first line of the actual text that differs; its length if a line is missing at the end."""
    message: str
    kind: str = ""
    """The first sentence of the message, which names the difference."""
    cause: str = ""
    """The same for, and true of, every output that differs in this way at this line."""


@dataclass(frozen=True)
class _Token:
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
        for index, piece in enumerate(_NUMBER.split(line) if self.level == 3 else [line]):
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
            if not self._alike(one.value, other.value):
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

    def _alike(self, one: str | Decimal, other: str | Decimal) -> bool:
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
            kind, cause, shown = _explained(wanted[index:], found[index:], rule)
            at = numbered[index][0] if index < len(found) else len(all_found)
            return Difference(at, f"{kind}\n\n{shown}", kind, cause)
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
    (_, row, at), (other, actual_row, at_actual) = _place(wanted, parting[0]), _place(found, parting[1])
    if row and actual_row:
        kind = _named(row, actual_row, at, at_actual, rule)
    else:
        kind = "The output stops too early." if row else "There is extra text at the end."
    cause = f"The output first differs in the line {quoted(row)}." if row else kind
    shown = _aligned(row or None, actual_row or None, at, at_actual)
    return Difference(numbered[other][0] if actual_row else end, f"{kind}\n\n{shown}", kind, cause)


def _place(rows: list[str], at: int) -> tuple[int, str, int]:
    """For an offset in all the words, joined by single spaces: its row's index, that row, and the offset in there."""
    for index, row in enumerate(" ".join(row.split()) for row in rows):
        if at < len(row):
            return index, row, max(at, 0)
        at -= len(row) + 1
    return len(rows), "", 0


def _explained(wanted: list[str], found: list[str], rule: _Rule) -> tuple[str, str, str]:
    """The difference, its cause, and the two lines one above the other."""
    expected, actual = next(iter(wanted), None), next(iter(found), None)
    if expected and actual:
        at, at_actual = rule.parting(expected, actual) or (0, 0)
        return *_between_lines(wanted, found, at, at_actual, rule), _aligned(expected, actual, at, at_actual)
    if actual is None:
        kind = "The output stops too early: a line is missing." if expected else "A blank line is missing at the end."
    elif expected is None:
        kind = "There is an extra line at the end." if actual else "There is an extra blank line at the end."
    elif expected:
        kind = "There is an extra blank line." if any(found) else "There is a blank line where text should be."
    else:
        kind = "A blank line is missing before this line."
    if expected:
        cause = f"There is a blank line before {quoted(expected)}." if any(found) else _missing(expected)
    else:
        cause = kind.replace(" before this line", "")
    return kind, cause, _aligned(expected, actual)


def _between_lines(wanted: list[str], found: list[str], at: int, at_actual: int, rule: _Rule) -> tuple[str, str]:
    def same(one: list[str], other: list[str]) -> bool:
        return bool(one and other) and rule.parting(one[0], other[0]) is None

    expected, actual, line = wanted[0], found[0], quoted(wanted[0])
    missing, extra = same(wanted[1:], found), same(wanted, found[1:])
    if missing and extra:
        return "This line and the next are in the wrong order.", f"The line {line} comes too late."
    if missing and not same(wanted[1:], found[1:]):
        return "A line is missing before this one.", _missing(expected)
    if extra and not same(wanted[1:], found[1:]):
        return "This line is extra.", f"There is an extra line before {line}."
    if at == len(expected) and _starts(actual[at_actual:], wanted[1:]):
        return "A line break is missing: two lines have run together.", f"A line break is missing after {line}."
    if at_actual == len(actual) and _starts(expected[at:], found[1:]):
        return "There is an extra line break: this line is split in two.", f"The line {line} is split in two."
    return _named(expected, actual, at, at_actual, rule), differs(expected, actual)


def _missing(line: str) -> str:
    return f"The line {quoted(line)} is missing."


def _starts(rest: str, following: list[str]) -> bool:
    return bool(following and following[0].strip()) and rest.strip().startswith(following[0].strip())


def _named(expected: str, actual: str, at: int, at_actual: int, rule: _Rule) -> str:
    rest, rest_actual = expected[at:], actual[at_actual:]
    want, got = rest[:1], rest_actual[:1]
    if got and _is_invisible(got):
        if want and rest[1:2] == rest_actual[1:2] and not rest_actual[1:].startswith(want):
            return f"There is an invisible character, {_character(got)}, where {_character(want)} should be."
        return f"There is an extra invisible character, {_character(got)}."
    if want and _is_invisible(want):
        return f"An invisible character, {_character(want)}, is missing."
    if want and got and want != got and want.casefold() == got.casefold():
        size = "capital" if want.isupper() else "small"
        return f'Capital and small letters differ: "{got}" should be a {size} "{want}".'
    if spacing := _spacing(rest, rest_actual):
        return spacing
    if got and not got.isascii() and want:
        return f"There is {_character(got)} where {_character(want)} should be. They may look alike, but they differ."
    number, number_actual = _number_at(expected, at), _number_at(actual, at_actual)
    if number and number_actual and number != number_actual:
        within = f", to within {rule.tolerance.normalize():f}" if rule.tolerance else ""
        return f"The number {number_actual} should be {number}{within}."
    if _is_mark(want) and _is_mark(got) and not rest[1:].startswith(got) and not rest_actual[1:].startswith(want):
        return f"The punctuation differs: there is {_character(got)} where {_character(want)} should be."
    if _is_mark(got) and (rest_actual[1:].startswith(rest[:3]) if rest else all(map(_is_mark, rest_actual))):
        return f"The punctuation differs: {_character(got)} is extra."
    if _is_mark(want) and (rest[1:].startswith(rest_actual[:3]) if rest_actual else all(map(_is_mark, rest))):
        return f"The punctuation differs: {_character(want)} is missing."
    if not got or not want:
        return "The line stops too early." if want else "There is extra text at the end of the line."
    if not want.isascii():
        return f"There is {_character(got)} where {_character(want)} should be."
    return "The wording differs."


def _spacing(rest: str, rest_actual: str) -> str:
    bare, bare_actual = rest.lstrip(" \t"), rest_actual.lstrip(" \t")
    gap, gap_actual = rest[: len(rest) - len(bare)], rest_actual[: len(rest_actual) - len(bare_actual)]
    if gap == gap_actual or bare[:2].casefold() != bare_actual[:2].casefold():
        return ""
    if "\t" in gap_actual and "\t" not in gap:
        return "There is a tab where a space should be." if gap else "There is an extra tab."
    if "\t" in gap:
        return "There are spaces where a tab should be." if gap_actual else "A tab is missing."
    if gap:
        return "A space is missing." if len(gap) == 1 else f"{len(gap)} spaces are missing."
    return "There is an extra space." if len(gap_actual) == 1 else f"There are {len(gap_actual)} extra spaces."


def _number_at(line: str, at: int) -> str:
    return next((found[0] for found in _NUMBER.finditer(line) if found.start() <= at <= found.end()), "")[:60]


def _is_mark(letter: str) -> bool:
    return bool(letter) and unicodedata.category(letter)[0] in "PS"


def _is_invisible(letter: str) -> bool:
    return letter not in " \t" and (unicodedata.category(letter)[0] in "CZ" or letter in "\ufe0e\ufe0f\u3164\u2800")


def _character(letter: str) -> str:
    if letter in " \t":
        return "a space" if letter == " " else "a tab"
    if letter in _MARKS:
        return f"{'an' if _MARKS[letter][0] in 'aeiou' else 'a'} {_MARKS[letter]} ({letter})"
    if letter.isascii() and letter.isprintable():
        return f'"{letter}"'
    name = f"{unicodedata.name(letter, 'a control code')} (U+{ord(letter):04X})"
    return name if _is_invisible(letter) or unicodedata.combining(letter) else f'"{letter}", {name},'


def _visible(text: str) -> str:
    return "".join("\\t" if one == "\t" else f"<U+{ord(one):04X}>" if _is_invisible(one) else one for one in text)


def _width(text: str) -> int:
    return sum(0 if unicodedata.combining(one) else 1 + (unicodedata.east_asian_width(one) in "WF") for one in text)


def _aligned(expected: str | None, actual: str | None, at: int = 0, at_actual: int = 0) -> str:
    """Long lines lose their far ends, never the place where they differ."""
    if not expected or not actual:
        shown = [
            "(nothing more)" if row is None else "".join(_around(row, 0)) or "(a blank line)"
            for row in (expected, actual)
        ]
        return f"  expected: {shown[0]}\n  printed:  {shown[1]}"
    (before, rest), (before_actual, rest_actual) = _around(expected, at), _around(actual, at_actual)
    column = max(_width(before), _width(before_actual))
    return (
        f"  expected: {' ' * (column - _width(before))}{before}{rest}\n"
        f"  printed:  {' ' * (column - _width(before_actual))}{before_actual}{rest_actual}\n"
        f"            {' ' * column}^"
    )


def _around(row: str, at: int) -> tuple[str, str]:
    before, rest = row[:at], row[at:]
    if len(before) > 2 * _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(rest) > 4 * _CONTEXT:
        rest = rest[: 3 * _CONTEXT] + "..."
    return _visible(before), _visible(rest)


def nearest_difference(alternatives: Sequence[str], actual: str, strictness: str) -> Difference | None:
    if lines(actual) in map(lines, alternatives):
        return None
    differences = {expected: difference(expected, actual, strictness) for expected in alternatives}
    if None in differences.values():
        return None
    return differences[max(alternatives, key=lambda expected: SequenceMatcher(None, expected, actual[:2000]).ratio())]
