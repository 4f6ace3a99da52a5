"""The lines and questions that a program has and its task does not. A dialogue passes them by."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")
_WORD = re.compile(r"[^\W\d]+|\d+|[^\w\s]+")


def pattern(line: str) -> str:
    """What stays the same from run to run: "You took 3 guesses" and "You took 12 guesses" are one line."""
    return _NUMBER.sub("0", line.strip())


def last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2].strip()


class ExpectedTexts:
    """What the checks expect to be printed, with its numbers, capitals, spacing and line breaks set aside."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._texts: set[str] = set()
        self.add(texts)

    def add(self, texts: Iterable[str]) -> None:
        self._texts.update(map(_words, set(texts)))

    def hold(self, line: str) -> bool:
        """Whether one of the texts has this line's words in a row. An answer often shares a line with its prompt."""
        words = _words(line)
        return bool(words.strip()) and any(words in text for text in self._texts)


def _words(text: str) -> str:
    return f" {' '.join(_WORD.findall(pattern(text).casefold()))} "


@dataclass(frozen=True)
class Extras:
    lines: frozenset[str] = frozenset()
    answers: tuple[tuple[str, str], ...] = ()
    """For each question: the line after which the program waits, and what we type."""

    def __bool__(self) -> bool:
        return bool(self.lines or self.answers)

    def __or__(self, other: "Extras") -> "Extras":
        return Extras(self.lines | other.lines, self.answers + other.answers)

    def answer(self, printed: str) -> str | None:
        return dict(self.answers).get(pattern(last_line(printed)))

    def without(self, printed: str) -> str:
        if not self.lines:
            return printed
        return "".join(line for line in re.findall(r".*\n|.+", printed) if pattern(line) not in self.lines)
