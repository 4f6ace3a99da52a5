"""The two cases in which a visible test's verdict comes from the whole suite, hidden tests and all."""

import dataclasses

from msgspec.structs import replace

from grader.assignment.model import Check
from grader.assignment.visible_test_needs import VisibleTests
from grader.grading.check_attempt import attempt
from grader.grading.check_results import verdict
from grader.grading.scoring import Scoring
from grader.phrasing import listed
from grader.result import CheckResult, Flag, Result


def with_second_opinion(check: Check, result: CheckResult, scoring: Scoring) -> CheckResult:
    """A correct program may read a file that the model answer did not need, so a pass in the whole suite counts."""
    if not check.on_all_files or result.status == "passed":
        return result
    whole = dataclasses.replace(check, function=check.on_all_files)
    built = dataclasses.replace(scoring.built.for_checks(hidden=True))
    tried = scoring.guarded(whole, built, lambda: attempt(whole, built))
    if not tried or tried.failures:
        return result
    text = f'"{check.title}" fails on what a kit holds, and passes in the whole suite. The pass is the mark.'
    scoring.flags.append(Flag("unsteady_run", text))
    return verdict(check, (), check.points, None)


def noting_inseparable(result: Result, record: VisibleTests | None) -> Result:
    """The result, with a note on each failed test that is treated as hidden though no rule hides it."""
    failed = [one for one in result.checks if record and one.id in record.inseparable and one.status != "passed"]
    if not failed:
        return result
    titles = listed([f'"{one.title}"' for one in failed])
    return replace(
        result, notes=(*result.notes, f"{titles} can only run among the hidden tests, and so is hidden too.")
    )
