"""The lines and questions that a program has and its task does not. A dialogue passes them by."""

import re
from dataclasses import dataclass

_NUMBER = re.compile(r"-?\d+(?:[.,]\d+)*")


def pattern(line: str) -> str:
    """What stays the same from run to run: "You took 3 guesses" and "You took 12 guesses" are one line."""
    return _NUMBER.sub("0", line.strip())


def last_line(text: str) -> str:
    return text.rstrip().rpartition("\n")[2].strip()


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
