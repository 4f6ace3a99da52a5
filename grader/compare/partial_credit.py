"""The part marks for output that is nearly right."""

from difflib import SequenceMatcher

from grader.compare.text import difference, lines
from grader.compare.text_causes import numbers_in, slip

MOST_EARNED = 0.9
FOR_A_SLIP = 0.75
NEARLY = 0.5
MOST_LINES = 2000


def share_earned(expected: str, actual: str, strictness: str) -> float:
    """The fraction of lines that are right, where a slip counts for most of one, and a wrong number halves it all."""
    wanted, found = ([row for row in lines(text) if row.strip()][:MOST_LINES] for text in (expected, actual))
    earned, numbers_right = 0.0, True
    for _, start, end, other_start, other_end in SequenceMatcher(
        None, _letters_only(wanted), _letters_only(found)
    ).get_opcodes():
        others = iter(found[other_start:other_end])
        for row in wanted[start:end]:
            other = next(others, "")
            is_right = not difference(row, other, strictness)
            earned += 1 if is_right else FOR_A_SLIP if slip(row, other) else 0
            numbers_right &= is_right or not numbers_in(row) or numbers_in(row) == numbers_in(other)
    share = earned / max(len(wanted), len(found), 1)
    return min(share, MOST_EARNED) / (1 if numbers_right else 2) if share >= NEARLY else 0


def _letters_only(rows: list[str]) -> list[str]:
    return ["".join(filter(str.isalpha, row)).casefold() for row in rows]
