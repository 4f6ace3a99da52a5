"""What a student may see of a Result."""

from msgspec.structs import replace

from grader.result import CheckResult, Result


def for_student(result: Result) -> Result:
    """Drop the instructor's flags, and everything that could give away a hidden check's inputs."""
    checks = tuple(_sealed(check, result) if check.hidden else check for check in result.checks)
    return replace(result, checks=checks, message=_message(result)).with_flags(())


def _sealed(check: CheckResult, result: Result) -> CheckResult:
    # Built from the fields to keep, so that a field added later is hidden until someone decides otherwise.
    return CheckResult(
        id=check.id,
        title=check.title,
        status=check.status,
        points=check.points,
        max_points=check.max_points,
        findings=tuple(finding for finding in check.findings if finding in result.build_errors),
        blocked_by=check.blocked_by,
        hidden=True,
        outcome=check.outcome,
    )


def _message(result: Result) -> str:
    """A fault inside a hidden check is reported with that check's own values, so it is withheld too."""
    spelled = result.message.replace("_", "-")
    if result.status == "error" and any(check.hidden and check.id in spelled for check in result.checks):
        return "A hidden check could not be run."
    return result.message
