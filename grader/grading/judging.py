"""One check and one built submission become a CheckResult."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.api.built import BuiltSubmission
from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.grading.attempt import attempt
from grader.grading.case_code import CaseCode
from grader.grading.shrinking import Shrinker, mistake_of
from grader.host.failures import Blocked, Failure, ProgramFault
from grader.result import CheckResult, CheckStatus, tidy

LONGEST_MESSAGE = 6000
MOST_FINDINGS = 20


def unjudged(check: Check, message: str, blocked_by: str | None = None) -> CheckResult:
    return replace(_passed(check), status="blocked", points=0, message=message, blocked_by=blocked_by)


def judge(check: Check, built: BuiltSubmission) -> CheckResult:
    """An exception of the check's own making is passed on."""
    first = attempt(check, built)
    if not first.failures:
        return _passed(check)
    if all(isinstance(failure.error, Blocked) for failure in first.failures):
        return verdict(check, first.failures, first.earned, None)
    shrinker = Shrinker(check, built, first)
    shrinker.shrink()
    case = CaseCode(check.id, built.seed, shrinker.plan)
    return verdict(check, [shrinker.failure, *first.failures[1:]], first.earned, case)


def verdict(check: Check, failures: Sequence[CaughtFailure], earned: float, case: CaseCode | None) -> CheckResult:
    if not failures:
        return _passed(check)
    errors = [failure.error for failure in failures]
    blockers = [error.by for error in errors if isinstance(error, Blocked)]
    points = tidy(min(earned, check.points))
    status: CheckStatus = "partial" if points else "blocked" if len(blockers) == len(errors) else "failed"
    findings = [finding for error in errors if isinstance(error, Failure) for finding in error.findings]
    shown = [
        failure.transcript for failure in failures if failure.transcript and not isinstance(failure.error, Blocked)
    ]
    message = "\n".join(dict.fromkeys(str(error) or "A condition of this check did not hold." for error in errors))
    return replace(
        _passed(check),
        status=status,
        points=points,
        message=_encodable(message[:LONGEST_MESSAGE]),
        # A hint is about the rule, and would mislead where the program never got as far as that.
        hint="" if all(isinstance(error, ProgramFault | Blocked) for error in errors) else check.hint,
        transcript=shown[0] if shown else (),
        findings=tuple(dict.fromkeys(findings))[:MOST_FINDINGS],
        replay=str(case) if case and shown else None,
        blocked_by=blockers[0] if status == "blocked" else None,
        mistake=None if status == "blocked" else mistake_of(failures[0]),
    )


def _passed(check: Check) -> CheckResult:
    return CheckResult(
        check.id, check.title, "passed", check.points, check.points, hidden=check.hidden, outcome=check.outcome
    )


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
