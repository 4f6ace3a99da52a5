"""Charges a mistake to its first cause, and not again to the parts that rest on that."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from grader.api.scorecard import CaughtFailure, Judge, Scorecard, follows_from
from grader.assignment.check_decorator import declared_beside
from grader.assignment.model import Check
from grader.errors import GraderFault
from grader.running.failures import Blocked, Failure


def settle(check: Check, scorecard: Scorecard, faults_of: Callable[[Judge], Iterable[AssertionError]]) -> float:
    """Take out the failures that follow from what their parts rest on. Returns the points that are forgiven.

    Nothing is forgiven in a check that has earned nothing itself: that work may not be written at all.
    """
    judges = _checks_rested_on(check, scorecard.rested_on)
    has_earned, forgiven, kept = scorecard.earned > 0, 0.0, list[CaughtFailure]()
    for failure in scorecard.failures:
        error = failure.error
        causes = (one for one in failure.rests_on if any(follows_from(error, fault) for fault in faults_of(one)))
        cause = next(causes, None)
        if cause and has_earned:
            forgiven += failure.lost
        elif cause and cause[0] in judges:
            findings = error.findings if isinstance(error, Failure) else ()
            kept.append(replace(failure, error=Blocked(str(error), findings, by=cause[0])))
        else:
            kept.append(failure)
    scorecard.failures = kept
    scorecard.earn(forgiven)
    return forgiven


def _checks_rested_on(check: Check, judges: Iterable[Judge]) -> set[object]:
    """Two checks that rested on each other would both be forgiven, and a kit has no hidden check to ask."""
    functions = {judge[0] for judge in judges}
    declared = declared_beside(check.function) if functions else []
    place = next((index for index, one in enumerate(declared) if one.id == check.id), len(declared))
    for index, other in enumerate(declared):
        if other.function in functions and index >= place:
            raise GraderFault(f"A part may rest only on checks above its own, and {other.id} is not above {check.id}.")
        if other.function in functions and other.hidden and not check.hidden:
            raise GraderFault(f"{check.id} is visible, so it cannot rest on the hidden check {other.id}.")
    return functions & {other.function for other in declared}
