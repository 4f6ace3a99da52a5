"""What the reference did in each case of a check, kept so that grading needs no reference."""

import hashlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from grader.errors import GraderFault
from grader.host.chance import Chance
from grader.intake.submission import SourceFile

Inputs = Mapping[str, object]
Observe = Callable[[Chance], Any]
"""Plays the case under one chance, and says in plain JSON values what happened."""
RECORD = "Run `grader verify --record` on the assignment."


def case_key(case: Inputs) -> str:
    return json.dumps(case, sort_keys=True)


def digest(content: bytes) -> str:
    """The same after git has changed the line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]


@dataclass(frozen=True)
class Recordings:
    """Those of one language."""

    answers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """By check, then by the key of the case."""
    unusable: Mapping[str, str] = field(default_factory=dict)
    """By check: why its recording cannot be trusted."""
    solution: Callable[[], Sequence[SourceFile]] = tuple
    """Reads the model answer, which is empty where that is not at hand, as in a kit."""

    def answer(self, check: str, case: Inputs, observe: Observe) -> Any:
        """Only a recorder calls `observe`: here the program is a student's."""
        if check in self.unusable:
            raise GraderFault(f"{self.unusable[check]} {RECORD}")
        try:
            return self.answers[check][case_key(case)]
        except KeyError:
            raise GraderFault(f"There is no recording of what the reference does in this case. {RECORD}") from None
