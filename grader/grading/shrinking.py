"""Cuts a failure down to a shortest case that still fails in the same way."""

from dataclasses import replace

from grader.api.built_submission import BuiltSubmission
from grader.api.cases import Plan, Position
from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.grading.attempt import CheckAttempt, attempt
from grader.running.failures import ProgramFault

MOST_TRIES = 60
MOST_STEPS = 2000


def kind_of(failure: CaughtFailure) -> str:
    """Return a text that is equal for two failures of the same kind."""
    error = failure.error
    return error.kind if isinstance(error, ProgramFault) else f"line {failure.line}"


class Shrinker:
    """A shrinker looks for a smaller failing case. It changes only the feedback, and never the points."""

    def __init__(self, check: Check, built: BuiltSubmission, first: CheckAttempt) -> None:
        self.plan = Plan()
        self.failure = first.failures[0]
        self._check, self._built, self._picked = check, built, first.picked
        self._tries_left = MOST_TRIES

    def shrink(self) -> None:
        if isinstance(self.failure.error, ProgramFault) and self.failure.error.ran_away:
            return
        position = self.failure.position
        with self._built.session.at_most(MOST_STEPS):
            for depth in range(0, len(position), 2):
                self._skip_rounds(position[: depth + 1], position[depth + 1])
            for key in [key for key in self._picked if key[:-1] == position[: len(key) - 1]]:
                self._lower_pick(key)

    def _skip_rounds(self, loop: Position, failing: int) -> None:
        kept, size = list(range(failing)), failing
        while size:
            for start in reversed(range(0, len(kept), size)):
                fewer = kept[:start] + kept[start + size :]
                if self._still_fails(replace(self.plan, rounds={**self.plan.rounds, loop: (*fewer, failing)})):
                    kept = fewer
            size = min(size // 2, len(kept))

    def _lower_pick(self, key: Position) -> None:
        low, high, guess = 0, self._picked.get(key, 0), 0
        while low < high:
            if self._still_fails(replace(self.plan, picks={**self.plan.picks, key: guess})):
                high = guess
            else:
                low = guess + 1
            guess = (low + high) // 2

    def _still_fails(self, plan: Plan) -> bool:
        if self._tries_left <= 0:
            return False
        self._tries_left -= 1
        try:
            tried = attempt(self._check, self._built, plan)
        except Exception:
            return False  # The check cannot do without what was skipped.
        for failure in tried.failures[:1]:
            if isinstance(failure.error, ProgramFault) and failure.error.ran_away:
                self._tries_left = 0
            elif (kind_of(failure), failure.position) == (kind_of(self.failure), self.failure.position):
                self.plan, self.failure, self._picked = plan, failure, tried.picked
                return True
        return False
