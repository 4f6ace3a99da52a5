"""Cuts a failure down to a shortest case that still fails in the same way."""

from contextlib import suppress
from dataclasses import replace

from grader.api.built_submission import BuiltSubmission
from grader.api.case_choices import Plan, Position
from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.grading.check_attempt import CheckAttempt, attempt
from grader.grading.check_losses import LONGEST_EXAMPLE, message_of
from grader.running.failures import ProgramFault

MOST_TRIES = 60
MOST_STEPS = 2000
MOST_GIVEN = 12


def kind_of(failure: CaughtFailure) -> str:
    """Return a text that is equal for two failures of the same kind."""
    error = failure.error
    return error.kind if isinstance(error, ProgramFault) else f"line {failure.line}"


def _ordinary_text(failure: CaughtFailure) -> str:
    """What is said of it after the smallest case. It has no transcript, so its last inputs and calls are listed."""
    message = message_of(failure.error)[:LONGEST_EXAMPLE]
    given = [step for step in failure.transcript if step.kind in ("input", "call")]
    if len(given) == 1 and given[0].kind == "call" and given[0].text.partition(" -> ")[0].rpartition(".")[2] in message:
        given = []
    rows = ["  ..."] * (len(given) > MOST_GIVEN) + [f"  > {step.text[:200]}" for step in given[-MOST_GIVEN:]]
    return "\n".join(["", "That case has a zero or something empty. This ordinary one fails too:", *rows, message])


class Shrinker:
    """A shrinker looks for a smaller failing case. It changes only the feedback, and never the points."""

    def __init__(self, check: Check, built: BuiltSubmission, first: CheckAttempt) -> None:
        self.plan = Plan()
        self.failure = first.failures[0]
        self._check, self._built, self._picked = check, built, first.picked
        self._first = first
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

    def ordinary_case(self) -> str:
        """Where the smallest failing case is an empty one, which may hide the bug: words on one that is not."""
        error, position = self.failure.error, self.failure.position
        loop = position[:-1]
        if (
            isinstance(error, ProgramFault) and (error.ran_away or error.is_missing)
        ) or loop not in self._first.empty_rounds:
            return ""
        empty = self._first.empty_rounds[loop]()
        later = tuple(index for index in range(position[-1], len(empty)) if not empty[index])
        # Drawn cases come smallest first, and the very first are not ordinary either.
        for rounds in filter(None, (later[len(later) // 3 :], later[: len(later) // 3]) if empty[position[-1]] else ()):
            with suppress(Exception), self._built.session.at_most(MOST_STEPS):
                plan = replace(self.plan, rounds={**self.plan.rounds, loop: rounds})
                for failure in attempt(self._check, self._built, plan).failures[:1]:
                    return _ordinary_text(failure) if failure.position[:-1] == loop else ""
        return ""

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
