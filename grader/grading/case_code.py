"""The short text, such as `hints-correct:0110120a`, that names one case of a check on any machine."""

import os
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from grader.api.case_choices import Plan, Position
from grader.errors import UsageError


@dataclass(frozen=True)
class CaseCode:
    check: str
    seed: int
    plan: Plan

    def __str__(self) -> str:
        picks = {key: (index,) for key, index in self.plan.picks.items()}
        numbers = [2 * abs(self.seed) + (self.seed < 0), *_flatten_table(self.plan.rounds), *_flatten_table(picks)]
        digits = [digit for number in numbers for digit in _encode_number(number)]
        return f"{self.check}:{''.join(f'{digit:x}' for digit in (*digits, _check_digit(digits)))}"


def parse_case(text: str) -> CaseCode:
    check, colon, code = text.partition(":")
    if not colon:
        return CaseCode(check, 0, Plan())
    try:
        *digits, check_digit = (int(digit, 16) for digit in code)
        numbers = _decode_numbers(digits)
        seed, rounds, picks = next(numbers), _unflatten_table(numbers), _unflatten_table(numbers)
        if check_digit != _check_digit(digits) or next(numbers, None) is not None or not all(rounds.values()):
            raise ValueError
        plan = Plan(rounds, {key: index for key, (index,) in picks.items()})
    except (ValueError, StopIteration):
        raise UsageError(f"{text} is not a whole case. Copy it again from the feedback of `grader check`.") from None
    return CaseCode(check, -(seed // 2) if seed % 2 else seed // 2, plan)


def _flatten_table(table: Mapping[Position, Sequence[int]]) -> list[int]:
    return [len(table), *(number for row in table.items() for part in row for number in (len(part), *part))]


def _unflatten_table(numbers: Iterator[int]) -> dict[Position, tuple[int, ...]]:
    table = {}
    for _ in range(next(numbers)):
        key = tuple(islice(numbers, min(next(numbers), 10_000)))
        table[key] = tuple(islice(numbers, min(next(numbers), 10_000)))
    return table


def _encode_number(number: int) -> list[int]:
    """Three bits to a hex digit; the fourth says that more follow."""
    return [8 | number & 7, *_encode_number(number >> 3)] if number > 7 else [number]


def _decode_numbers(digits: Sequence[int]) -> Iterator[int]:
    number = shift = 0
    for digit in digits:
        number |= (digit & 7) << shift
        shift += 3
        if digit < 8:
            yield number
            number = shift = 0


def _check_digit(digits: Sequence[int]) -> int:
    return (len(digits) + sum((2 * place + 1) * digit for place, digit in enumerate(digits))) % 16


def replay_command(*arguments: str) -> str:
    """The command without its case, quoted for this system's shell. A kit's check.py says how it was started."""
    return " ".join([os.environ.get("GRADER_COMMAND") or "grader", *map(_quoted, ["replay", *arguments])])


def _quoted(word: str) -> str:
    if sys.platform == "win32":
        return f'"{word}"' if set(word) & set(" &()^;,") else word
    return shlex.quote(word)
