"""One attempt at a check: its function is run under one plan of cases."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from grader.api.built_submission import BuiltSubmission
from grader.api.case_choices import Cases, Plan, Position
from grader.api.program import Program
from grader.api.scorecard import CaughtFailure, Scene, Scorecard
from grader.assignment.model import Check
from grader.grading.first_cause import settle
from grader.running.failures import Failure, RanAway
from grader.running.limits import CUMULATIVE


@dataclass(frozen=True)
class CheckAttempt:
    """What one run of a check's function came to."""

    failures: tuple[CaughtFailure, ...]
    earned: float
    picked: Mapping[Position, int]
    last_scene: Scene | None
    outer_loops: Mapping[Position, int]
    forgiven: float = 0
    """The points of parts that failed only as what they rest on did. They are among those earned."""
    tally: str = ""
    """How many of its cases passed, where they share its points."""
    empty_rounds: Mapping[Position, Callable[[], list[bool]]] = field(default_factory=dict)

    def points(self, check: Check) -> float:
        return min(self.earned, check.points) if self.failures else check.points


def attempt(check: Check, built: BuiltSubmission, plan: Plan | None = None) -> CheckAttempt:
    """Run a check up to its first failure outside a part. An exception of the check's own making is passed on."""
    cases, scorecard = Cases(built.seed, check.id, plan or Plan(), counted=check.per_case), Scorecard()
    built.session.cpu_used = 0
    program = Program(built, cases, scorecard)
    try:
        try:
            check.function(program)
        except Exception as error:
            scorecard.fail(error, cases.position, 0 if scorecard.earned or scorecard.failures else check.points)
        scene, forgiven = scorecard.scene, settle(check, scorecard, program._faults_of)
    finally:
        built.session.stop()
    tried = CheckAttempt(tuple(scorecard.failures), scorecard.earned, cases.picked, scene, cases.outer_loops, forgiven)
    return replace(tried, empty_rounds=cases.empty_rounds)


def scored_attempt(check: Check, built: BuiltSubmission) -> CheckAttempt:
    """Where cases share the points, a failure ends one case only: the check is run again from the next."""
    first = tried = attempt(check, built)
    if not check.per_case or not first.failures:
        return first
    failures: list[CaughtFailure] = []
    loops: dict[Position, int] = {}
    resumed_at = (0, 0)
    while tried.failures:
        failure = tried.failures[0]
        loops |= tried.outer_loops
        if len(failure.position) < 2:  # Outside the loops: it counts as one more case, and no later one can be reached.
            failures.append(replace(failure, lost=1))
            loops[()] = 1
            break
        place, index = failure.position[:2]
        if (place, index) == resumed_at or not _may_be_due_to_earlier_cases(failure):
            share = failure.error.share if isinstance(failure.error, Failure) else 0
            failures.append(replace(failure, lost=1 - share))
            index += 1
        resumed_at = (place, index)
        rounds = {**dict.fromkeys(loops, ()), (place,): tuple(range(index, loops[place,]))}
        tried = attempt(check, built, Plan(rounds))
        loops |= tried.outer_loops
    total, lost = sum(loops.values()), sum(failure.lost for failure in failures)
    failures = [replace(failure, lost=check.points * failure.lost / total) for failure in failures]
    tally = f"{total - len(failures)} of {total} cases passed." if failures and 1 < total != len(failures) else ""
    return replace(first, failures=tuple(failures), earned=check.points * (total - lost) / total, tally=tally)


def _may_be_due_to_earlier_cases(failure: CaughtFailure) -> bool:
    return isinstance(failure.error, RanAway) and failure.error.kind in CUMULATIVE
