"""For a difference in text: one sentence that is true of every output that differs in that way at that line."""

import re
import unicodedata
from collections.abc import Callable

LONGEST_QUOTED = 80
_NUMBER = re.compile(r"(?<!\w)-?[0-9]*\.?[0-9]+")


def _without(line: str, categories: str) -> str:
    return "".join(one for one in unicodedata.normalize("NFD", line) if unicodedata.category(one)[0] not in categories)


_SLIPS: dict[str, Callable[[str], object]] = {
    "its spacing": lambda line: "".join(line.split()),
    "capitals": str.casefold,
    "an invisible character": lambda line: _without(line, "C"),
    "an accent": lambda line: _without(line, "M"),
    "punctuation": lambda line: (_without(line, "PS").split(), _NUMBER.findall(line)),
    "capitals, spacing or punctuation": lambda line: (_without(line, "PSZC").casefold(), _NUMBER.findall(line)),
}


def numbers_in(line: str) -> list[str]:
    return _NUMBER.findall(line)


def slip(expected: str, actual: str) -> str | None:
    """How two lines differ, if their words and numbers are the same. A line of symbols has only those to go by."""
    has_words = any(map(str.isalnum, expected))
    ways = (how for how in _SLIPS if has_words or "punctuation" not in how)
    return next((how for how in ways if _SLIPS[how](expected) == _SLIPS[how](actual)), None)


def differs(expected: str, actual: str) -> str:
    in_a_number = _NUMBER.sub("#", expected).split() == _NUMBER.sub("#", actual).split()
    how = slip(expected, actual) or ("a number" if in_a_number else "what it says")
    return f"The line {quoted(expected)} differs in {how}."


def quoted(line: str, *, numbers: bool = False) -> str:
    """A line for a cause. It has # for its numbers, so that one mistake has one cause whatever the input."""
    line = line.strip().expandtabs(1)
    shape = "".join(filter(str.isprintable, line if numbers else _NUMBER.sub("#", line)))
    return f'"{shape[: LONGEST_QUOTED - 3]}..."' if len(shape) > LONGEST_QUOTED else f'"{shape}"'
