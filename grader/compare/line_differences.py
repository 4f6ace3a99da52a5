"""Names the first difference between two lines. A small slip is named only where the lines say much the same."""

import re
import unicodedata
from decimal import Decimal
from difflib import SequenceMatcher

# A dash after a letter or digit is no sign, as in "3-4"; nor is "1.2.3" one number.
NUMBER = re.compile(
    r"((?:(?<![0-9A-Za-z])-)?(?:[0-9]+(?:\.[0-9]+)?|(?<![0-9A-Za-z.])\.[0-9]+)"
    r"(?:[eE][-+]?[0-9]{1,3}(?![0-9]))?)"
)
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
ALIKE = 0.7
LETTERS_COMPARED = 200
WORDING = "The wording differs."
_LOOK_ALIKES = str.maketrans(
    "аеорсухіјѕАВЕКМНОРСТХІοΑΒΕΖΗΙΚΜΝΟΡΤΥΧ‘’´′“”„″‐‑‒–—−⁄",
    "aeopcyxijsABEKMHOPCTXIoABEZHIKMNOPTYX''''\"\"\"\"------/",
)


def describe_difference(expected: str, actual: str, at: int, at_actual: int, tolerance: Decimal | None) -> str:
    """`at` and `at_actual` are where the lines part."""
    rest, rest_actual = expected[at:], actual[at_actual:]
    if invisible := _describe_invisible(rest, rest_actual):
        return invisible
    slip = _in_letters(rest, rest_actual) or _describe_spacing(rest, rest_actual)
    slip = slip or _in_numbers(_number_at(expected, at), _number_at(actual, at_actual), tolerance)
    slip = slip or _in_punctuation(rest, rest_actual)
    letters, letters_actual = _letters_around(expected, at), _letters_around(actual, at_actual)
    if slip and letters == letters_actual:
        return slip
    if not (rest and rest_actual):
        return "The line stops too early." if rest else "There is extra text at the end of the line."
    if letters == letters_actual:
        return "This line is different."
    alike = SequenceMatcher(None, letters, letters_actual, autojunk=False).ratio() >= ALIKE
    return f"{slip} The wording differs too." if slip and alike else WORDING


def _letters_around(line: str, at: int) -> str:
    """What it says around that place, whatever its capitals, accents, spacing, punctuation and numbers."""
    before, after = (
        "".join(filter(str.isalpha, _without_accents(NUMBER.sub("", part)))) for part in (line[:at], line[at:])
    )
    return before[-LETTERS_COMPARED:] + after[:LETTERS_COMPARED]


def _without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.translate(_LOOK_ALIKES))
    return "".join(letter for letter in letters if not unicodedata.combining(letter)).casefold()


def _describe_invisible(rest: str, rest_actual: str) -> str:
    want, got = rest[:1], rest_actual[:1]
    if got and is_invisible(got):
        if want and rest[1:2] == rest_actual[1:2] and not rest_actual[1:].startswith(want):
            return f"There is an invisible character, {_character_name(got)}, where {_character_name(want)} should be."
        return f"There is an extra invisible character, {_character_name(got)}."
    return f"An invisible character, {_character_name(want)}, is missing." if want and is_invisible(want) else ""


def _in_letters(rest: str, rest_actual: str) -> str:
    want, got = rest[:1], rest_actual[:1]
    if not (want and got) or want == got:
        return ""
    if want.casefold() == got.casefold():
        size = "capital" if want.isupper() else "small"
        return f'Capital and small letters differ: "{got}" should be a {size} "{want}".'
    instead = f"There is {_character_name(got)} where {_character_name(want)} should be."
    composed = [unicodedata.normalize("NFKC", text[:4].translate(_LOOK_ALIKES))[0] for text in (rest, rest_actual)]
    if composed[0] == composed[1]:
        return f"{instead} They may look alike, but they differ."
    return instead if _without_accents(want) == _without_accents(got) else ""


def _in_numbers(number: str, number_actual: str, tolerance: Decimal | None) -> str:
    if not (number and number_actual) or number == number_actual:
        return ""
    within = f", to within {tolerance.normalize():f}" if tolerance else ""
    return f"The number {number_actual} should be {number}{within}."


def _in_punctuation(rest: str, rest_actual: str) -> str:
    want, got = rest[:1], rest_actual[:1]
    if _is_mark(want) and _is_mark(got) and not rest[1:].startswith(got) and not rest_actual[1:].startswith(want):
        return f"The punctuation differs: there is {_character_name(got)} where {_character_name(want)} should be."
    if _is_mark(got) and (rest_actual[1:].startswith(rest[:3]) if rest else all(map(_is_mark, rest_actual))):
        return f"The punctuation differs: {_character_name(got)} is extra."
    if _is_mark(want) and (rest[1:].startswith(rest_actual[:3]) if rest_actual else all(map(_is_mark, rest))):
        return f"The punctuation differs: {_character_name(want)} is missing."
    return ""


def _describe_spacing(rest: str, rest_actual: str) -> str:
    bare, bare_actual = rest.lstrip(" \t"), rest_actual.lstrip(" \t")
    gap, gap_actual = rest[: len(rest) - len(bare)], rest_actual[: len(rest_actual) - len(bare_actual)]
    if gap == gap_actual or _start(bare) != _start(bare_actual):
        return ""
    if "\t" in gap_actual and "\t" not in gap:
        return "There is a tab where a space should be." if gap else "There is an extra tab."
    if "\t" in gap:
        return "There are spaces where a tab should be." if gap_actual else "A tab is missing."
    if gap:
        return "A space is missing." if len(gap) == 1 else f"{len(gap)} spaces are missing."
    return "There is an extra space." if len(gap_actual) == 1 else f"There are {len(gap_actual)} extra spaces."


def _start(text: str) -> str:
    return "".join(text[:40].split())[:3].casefold()


def _number_at(line: str, at: int) -> str:
    return next((found[0] for found in NUMBER.finditer(line) if found.start() <= at <= found.end()), "")[:60]


def _is_mark(letter: str) -> bool:
    return bool(letter) and unicodedata.category(letter)[0] in "PS"


def is_invisible(letter: str) -> bool:
    return letter not in " \t" and (unicodedata.category(letter)[0] in "CZ" or letter in "\ufe0e\ufe0f\u3164\u2800")


def _character_name(letter: str) -> str:
    if letter in " \t":
        return "a space" if letter == " " else "a tab"
    if letter in _MARKS:
        return f"{'an' if _MARKS[letter][0] in 'aeiou' else 'a'} {_MARKS[letter]} ({letter})"
    if letter.isascii() and letter.isprintable():
        return f'"{letter}"'
    name = f"{unicodedata.name(letter, 'a control code')} (U+{ord(letter):04X})"
    return name if is_invisible(letter) or unicodedata.combining(letter) else f'"{letter}", {name},'
