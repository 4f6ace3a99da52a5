"""Cuts a failure down to a shortest case that still fails in the same way."""

from dataclasses import replace

from grader.assignment.model import Check
from grader.driver.cases import Cases, Key, Plan
from grader.driver.failures import ProgramFault
from grader.driver.program import Attempt, attempt
from grader.driver.setback import Setback
from grader.driver.subject import Subject

MOST_TRIES = 60
MOST_STEPS = 1500


def mistake_of(setback: Setback) -> str:
    """Equal for two failures of the same kind."""
    error = setback.error
    return error.kind if isinstance(error, ProgramFault) else f"line {setback.line}"


class Shrinker:
    """Only the feedback comes from here. The points are those of the first attempt."""

    def __init__(self, check: Check, subject: Subject, first: Attempt) -> None:
        self.plan = Plan()
        self.setback = first.setbacks[0]
        self._check, self._subject, self._picked = check, subject, first.picked
        self._tries_left = MOST_TRIES
        self._step_limit = subject.stage.steps + MOST_STEPS

    def shrink(self) -> None:
        if isinstance(self.setback.error, ProgramFault) and self.setback.error.ran_away:
            return
        position = self.setback.position
        for depth in range(0, len(position), 2):
            self._skip_rounds(position[: depth + 1], position[depth + 1])
        for key in [key for key in self._picked if key[:-1] == position[: len(key) - 1]]:
            self._lower_pick(key)

    def _skip_rounds(self, loop: Key, failing: int) -> None:
        kept, size = list(range(failing)), failing
        while size:
            for start in reversed(range(0, len(kept), size)):
                fewer = kept[:start] + kept[start + size :]
                if self._still_fails(replace(self.plan, rounds={**self.plan.rounds, loop: (*fewer, failing)})):
                    kept = fewer
            size = min(size // 2, len(kept))

    def _lower_pick(self, key: Key) -> None:
        low, high, guess = 0, self._picked.get(key, 0), 0
        while low < high:
            if self._still_fails(replace(self.plan, picks={**self.plan.picks, key: guess})):
                high = guess
            else:
                low = guess + 1
            guess = (low + high) // 2

    def _still_fails(self, plan: Plan) -> bool:
        if self._tries_left <= 0 or self._subject.stage.steps > self._step_limit:
            return False
        self._tries_left -= 1
        try:
            tried = attempt(self._check.function, self._subject, Cases(self._subject.seed, self._check.id, plan))
        except Exception:
            return False  # The check cannot do without what was skipped.
        for setback in tried.setbacks[:1]:
            if isinstance(setback.error, ProgramFault) and setback.error.ran_away:
                self._tries_left = 0
            elif (mistake_of(setback), setback.position) == (mistake_of(self.setback), self.setback.position):
                self.plan, self.setback, self._picked = plan, setback, tried.picked
                return True
        return False
