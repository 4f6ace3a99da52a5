"""A lenient reader of dialogues, so that a slip in wording never costs a check on behaviour."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

import msgspec

from grader.errors import GraderFault
from grader.running.failures import ProgramFault

PROMPT, OTHER = "prompt", "other"
LIKENESS = 0.8
"""How alike the letters of two lines must be for one to be taken as a misspelling of the other."""
LONGEST_LINE_READ = 300
Phrases = tuple[tuple[str, str], ...]
"""The letters of each line of the handout, with its kind."""


class Reading(msgspec.Struct, frozen=True):
    """Printed text, with each of its lines sorted into a kind."""

    lines: tuple[tuple[str, str], ...]
    """The kind and the text of each, with its line break."""
    kinds: frozenset[str]

    @property
    def text(self) -> str:
        return "".join(line for _, line in self.lines)

    @property
    def gist(self) -> str:
        """The text without its numbers, capitals, spacing and punctuation, by which to tell replies apart."""
        return _gist(self.lines)

    def said(self, *kinds: str) -> str:
        """The lines of these kinds, exactly as they were printed."""
        return _said(self.lines, self.kinds, kinds)


class Reply(Reading, frozen=True):
    """What a program printed after one line of input, and where it then stood."""

    typed: object
    waiting: bool
    ended: bool
    fault: ProgramFault | None


class Wording:
    """The texts of a handout, each under the name of its kind, as in `Wording(win="You win!", lose="You lose.")`."""

    def __init__(self, **texts: str | Sequence[str]) -> None:
        self._kinds = frozenset({*texts, PROMPT, OTHER})
        self._phrases: Phrases = tuple(
            (_letters(line), kind)
            for kind, wordings in texts.items()
            for text in ([wordings] if isinstance(wordings, str) else wordings)
            for line in text.splitlines()
            if _letters(line)
        )

    def read(self, text: str, opening: str = "") -> Reading:
        """Take each line for the handout's line that it resembles. What repeats the `opening` is the prompt."""
        return _reading(self, text, opening)


@lru_cache(maxsize=1024)
def _reading(wording: Wording, text: str, opening: str) -> Reading:
    return Reading(_sorted_lines(wording._phrases, text, opening), wording._kinds)


@lru_cache(maxsize=1024)
def _said(lines: tuple[tuple[str, str], ...], known: frozenset[str], kinds: tuple[str, ...]) -> str:
    if unknown := set(kinds) - known:
        raise GraderFault(f"The wording has no kind {min(unknown)!r}. It has {', '.join(sorted(known))}.")
    return "".join(line for kind, line in lines if kind in kinds)


@lru_cache(maxsize=1024)
def _gist(lines: tuple[tuple[str, str], ...]) -> str:
    return _letters("".join(line for _, line in lines))


def _sorted_lines(phrases: Phrases, text: str, opening: str) -> tuple[tuple[str, str], ...]:
    again = opening if opening.strip() and text.endswith(opening) else ""
    opening_lines = {_letters(line) for line in opening.splitlines()} - {""}
    found: list[tuple[str, str]] = []
    for whole in text.removesuffix(again).splitlines(keepends=True):
        for line in _pieces(phrases, whole):
            kind = _kind_of(phrases, line) or (PROMPT if _letters(line) in opening_lines else OTHER)
            found.append((found[-1][0] if found and not line.strip() else kind, line))
    found += [(_kind_of(phrases, line) or PROMPT, line) for line in again.splitlines(keepends=True)]
    return tuple(found)


def _pieces(phrases: Phrases, line: str) -> list[str]:
    """A line that runs on into another of the handout's is cut between the two."""
    if len(line) > LONGEST_LINE_READ or not phrases:
        return [line]
    longest_first = sorted((letters for letters, _ in phrases), key=len, reverse=True)
    pattern = "|".join(r"[\W\d_]*".join(letters) for letters in longest_first)
    cuts = [0, *[match.start() for match in re.finditer(pattern, line, re.I)][1:], len(line)]
    return [line[start:end] for start, end in pairwise(cuts)]


def _kind_of(phrases: Phrases, line: str) -> str | None:
    letters = _letters(line[:LONGEST_LINE_READ])
    # Of the lines that it holds whole, the longest says most: "You do not win" holds "win" too.
    if held := [(len(phrase), kind) for phrase, kind in phrases if phrase in letters]:
        return max(held)[1]
    likeness, kind = max(
        ((SequenceMatcher(None, one, letters).ratio(), kind) for one, kind in phrases), default=(0, "")
    )
    return kind if likeness >= LIKENESS else None


def _letters(text: str) -> str:
    """What stays of a line without its numbers, capitals, spacing and punctuation."""
    return "".join(filter(str.isalpha, text)).lower()
