"""What the reference did in each case of a check, kept so that grading needs no reference."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from grader.errors import GraderFault
from grader.intake.submission import SourceFile
from grader.running.chance import Chance

Inputs = Mapping[str, object]
Observe = Callable[[Chance], Any]
"""Plays the case under one chance, and says in plain JSON values what happened."""
Draw = Callable[[Sequence[float]], list[Any]]
"""Draws cases as plain JSON values, given the numbers that occur in the model answer."""
RECORD = "Run `grader verify --record` on the assignment."


def case_key(case: Inputs) -> str:
    return json.dumps(case, sort_keys=True)


def digest(content: bytes) -> str:
    """A short hash that stays the same after git has changed the line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


@dataclass(frozen=True)
class Recordings:
    """These are the recorded answers of one language's model answer."""

    answers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By check, then by the key of the case."""
    unusable: Mapping[str, str] = field(default_factory=dict)
    """By check: why its recording cannot be trusted."""
    solution: Callable[[], Sequence[SourceFile]] = tuple
    """Reads the model answer, which is empty where that is not at hand, as in a kit."""

    def drawn(self, check: str, case: Inputs, draw: Draw) -> list[Any]:
        """Only a recorder calls `draw`, so that every student gets the same cases."""
        cases: list[Any] = self.answer(check, case, lambda _: None)["drawn"]
        return cases

    def answers_to(self, check: str, name: str, value: str) -> list[Any]:
        """The answers in every case of this check that has such an entry, as all the calls of one function do."""
        entry = case_key({name: value})[1:-1]
        return [answer for key, answer in self.answers.get(check, {}).items() if entry in key and "drawn" not in answer]

    def answer(self, check: str, case: Inputs, observe: Observe) -> Any:
        """Only a recorder calls `observe`: here the program is a student's."""
        if check in self.unusable:
            raise GraderFault(f"{self.unusable[check]} {RECORD}")
        with suppress(KeyError):
            return self.answers[check][case_key(case)]
        raise GraderFault(f"There is no recording of what the reference does in this case. {RECORD}")
