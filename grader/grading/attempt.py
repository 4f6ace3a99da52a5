"""One attempt at a check: its function is run once, under one plan of cases."""

from collections.abc import Mapping
from dataclasses import dataclass

from grader.api.built import BuiltSubmission
from grader.api.cases import Cases, Plan, Position
from grader.api.program import Program
from grader.api.scorecard import CaughtFailure, Scene, Scorecard
from grader.assignment.model import Check


@dataclass(frozen=True)
class CheckAttempt:
    failures: tuple[CaughtFailure, ...]
    earned: float
    picked: Mapping[Position, int]
    last_scene: Scene | None


def attempt(check: Check, built: BuiltSubmission, plan: Plan | None = None) -> CheckAttempt:
    """An exception of the check's own making is passed on."""
    cases, scorecard = Cases(built.seed, check.id, plan or Plan()), Scorecard()
    try:
        check.function(Program(built, cases, scorecard))
    except Exception as error:
        scorecard.fail(error, cases.position, 0 if scorecard.earned or scorecard.failures else check.points)
    finally:
        built.session.stop()
    return CheckAttempt(tuple(scorecard.failures), scorecard.earned, cases.picked, scorecard.scene)
