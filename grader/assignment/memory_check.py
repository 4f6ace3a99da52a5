"""Memory errors in the visible checks' runs: the check that `memory_points` adds, or else notes that cost nothing."""

from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from grader.api.program import Program
from grader.assignment.model import Check
from grader.result import Result, tidy
from grader.running.failures import Blocked, Failure
from grader.running.run import Session

ID = "no-memory-errors"
MOST_RUNS_FOR_NOTES = 12
MOST_SHOWN = 5


def memory_check(points: float, others: Sequence[Check]) -> Check:
    visible = [check for check in others if not check.hidden]

    def no_memory_errors(program: Program) -> None:
        faults = [program.fault_in(_copy_of(check)) for check in visible]
        if defects := program._built.session.memory_errors(program._built.extras.answers)[:MOST_SHOWN]:
            findings = [finding for defect in defects for finding in defect.findings]
            causes = " ".join(dict.fromkeys(defect.cause for defect in defects))
            raise Failure(causes, findings, cause=defects[0].cause)
        if all(faults):  # A program that does nothing makes no errors.
            raise Blocked("This can be checked once another check passes.")

    return Check(ID, "There are no memory errors", tidy(points), no_memory_errors)


def _copy_of(check: Check) -> partial[None]:
    """It picks the check's own cases, and is new to `fault_in`, which therefore makes the runs again."""
    copy = partial(check.function)
    vars(copy)["__name__"] = check.id
    return copy


def with_memory_notes(result: Result, session: Session) -> Result:
    if result.status != "graded" or any(check.id == ID for check in result.checks):
        return result
    told = {finding for check in result.checks if not check.hidden for finding in check.findings}
    firsts = [defect.findings[0] for defect in session.memory_errors(most_runs=MOST_RUNS_FOR_NOTES)]
    notes = [f"{one.where}: {one.message}. {one.advice}" for one in firsts if one not in told]
    return replace(result, notes=(*result.notes, *notes[:MOST_SHOWN]))
