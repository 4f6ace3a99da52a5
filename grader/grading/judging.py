"""One check and one built submission become a CheckResult."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.assignment.model import Check
from grader.driver.cases import Cases, Plan
from grader.driver.failures import Blocked, Failure, ProgramFault
from grader.driver.program import attempt
from grader.driver.setback import Setback
from grader.driver.subject import Subject
from grader.grading.case_code import Case
from grader.grading.shrinking import Shrinker, mistake_of
from grader.result import CheckResult, CheckStatus, tidy

LONGEST_MESSAGE = 6000
MOST_FINDINGS = 20


def unjudged(check: Check, message: str, blocked_by: str | None = None) -> CheckResult:
    return replace(_passed(check), status="blocked", points=0, message=message, blocked_by=blocked_by)


def judge(check: Check, subject: Subject) -> CheckResult:
    """An exception of the check's own making is passed on."""
    first = attempt(check.function, subject, Cases(subject.seed, check.id, Plan()))
    if not first.setbacks:
        return _passed(check)
    if all(isinstance(setback.error, Blocked) for setback in first.setbacks):
        return verdict(check, first.setbacks, first.earned, None)
    shrinker = Shrinker(check, subject, first)
    shrinker.shrink()
    case = Case(check.id, subject.seed, shrinker.plan)
    return verdict(check, [shrinker.setback, *first.setbacks[1:]], first.earned, case)


def verdict(check: Check, setbacks: Sequence[Setback], earned: float, case: Case | None) -> CheckResult:
    if not setbacks:
        return _passed(check)
    errors = [setback.error for setback in setbacks]
    blockers = [error.by for error in errors if isinstance(error, Blocked)]
    points = tidy(min(earned, check.points))
    status: CheckStatus = "partial" if points else "blocked" if len(blockers) == len(errors) else "failed"
    findings = [finding for error in errors if isinstance(error, Failure) for finding in error.findings]
    shown = [
        setback.transcript for setback in setbacks if setback.transcript and not isinstance(setback.error, Blocked)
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
        mistake=None if status == "blocked" else mistake_of(setbacks[0]),
    )


def _passed(check: Check) -> CheckResult:
    return CheckResult(
        check.id, check.title, "passed", check.points, check.points, hidden=check.hidden, outcome=check.outcome
    )


def _encodable(text: str) -> str:
    return text.encode(errors="replace").decode()
