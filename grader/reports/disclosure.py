"""What a student may see of a Result."""

from collections.abc import Mapping

from msgspec.structs import replace

from grader.result import PRIVATE_TITLE, Adjustment, CheckResult, Result


def for_student(result: Result) -> Result:
    """The result without the instructor's flags, and without anything that could give a hidden check away."""
    private = [check.id for check in result.checks if check.private_title]
    ids = {name: f"hidden-{number}" for number, name in enumerate(private, 1)}
    checks = tuple(_without_hidden_details(check, result, ids) if check.hidden else check for check in result.checks)
    extra_credit = tuple(ids.get(name, name) for name in result.extra_credit)
    shown = replace(result, checks=checks, message=_message(result), extra_credit=extra_credit).with_flags(())
    if not result.marking:
        return shown
    adjustments = tuple(_with_private_title(one, ids) for one in result.marking.adjustments)
    return replace(shown, marking=replace(result.marking, adjustments=adjustments))


def _without_hidden_details(check: CheckResult, result: Result, ids: Mapping[str, str]) -> CheckResult:
    # Built from the fields to keep, so that a field added later is hidden until someone decides otherwise.
    return CheckResult(
        id=ids.get(check.id, check.id),
        title=PRIVATE_TITLE if check.private_title else check.title,
        status=check.status,
        points=check.points,
        max_points=check.max_points,
        findings=tuple(finding for finding in check.findings if finding in result.build_errors),
        blocked_by=ids.get(check.blocked_by or "", check.blocked_by),
        hidden=True,
        outcome=check.outcome,
    )


def _with_private_title(adjustment: Adjustment, ids: Mapping[str, str]) -> Adjustment:
    if adjustment.item not in ids:
        return adjustment
    return replace(adjustment, title=PRIVATE_TITLE, item=ids[adjustment.item or ""])


def _message(result: Result) -> str:
    """A fault is reported with the values that it met, which may be a hidden check's."""
    if result.status == "error" and any(check.hidden for check in result.checks):
        return "A check could not be run."
    return result.message
