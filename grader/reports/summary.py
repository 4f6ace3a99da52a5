"""As much of a Result as the dashboard needs: small enough to keep for a whole class, and to store."""

import re

import msgspec

from grader.reports.feedback import outcome_totals, shortened
from grader.reports.plain_text import printable
from grader.result import CheckResult, CheckStatus, Finding, Points, Result, Status

FORMAT = 1
_LONGEST_EXAMPLE = 600


class CheckSummary(msgspec.Struct, frozen=True, array_like=True):
    id: str
    title: str
    status: CheckStatus
    mistake: str = ""
    example: str = ""


class OutcomeSummary(msgspec.Struct, frozen=True, array_like=True):
    id: str
    description: str
    points: Points
    max_points: Points


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    student: str
    name: str
    href: str
    title: str
    status: Status
    score: Points | None
    max_score: Points
    total: Points | None
    max_total: Points | None
    """None where nothing was added to the automatic score or taken from it."""
    unmarked: bool
    flags: tuple[str, ...]
    message: str
    checks: tuple[CheckSummary, ...]
    outcomes: tuple[OutcomeSummary, ...]
    build_mistake: str
    build_example: str


def summarise(result: Result, report_href: str) -> Summary:
    """`report_href` is a relative URL, already percent-encoded: `reports/Ada%20Quill.html`."""
    marking = result.marking
    if marking and not marking.adjustments and marking.total == result.score:
        marking = None
    error = result.build_errors[0] if result.build_errors and result.status == "build_failed" else None
    return Summary(
        student=printable(result.student),
        name=printable(result.name),
        href=report_href,
        title=result.title or result.assignment,
        status=result.status,
        score=None if result.status == "error" else result.score,
        max_score=result.max_score,
        total=marking.total if marking else None,
        max_total=marking.max_total if marking else None,
        unmarked=marking is not None and any(step.points is None for step in marking.adjustments),
        flags=tuple(map(printable, result.flags)),
        message=_example(result.message),
        checks=tuple(map(_check, result.checks)) if result.status == "graded" else (),
        outcomes=tuple(OutcomeSummary(o.id, o.description, o.points, o.max_points) for o in outcome_totals(result)),
        build_mistake=_build_mistake(error) if error else "",
        build_example=_example(_finding_text(error)) if error else "",
    )


def _check(check: CheckResult) -> CheckSummary:
    # A check that waits for another shows no mistake of its own; one that lacks a method does.
    if check.status == "passed" or (check.status == "blocked" and check.blocked_by):
        return CheckSummary(check.id, check.title, check.status)
    example = _example("\n".join([check.message, *map(_finding_text, check.findings[:1])]))
    mistake = _example(check.mistake or check.message) or check.status
    return CheckSummary(check.id, check.title, check.status, mistake, example)


def _build_mistake(error: Finding) -> str:
    """The compiler's first line, without the line numbers that differ from one student to the next."""
    return re.sub(r"\d+", "N", _example(error.message).partition("\n")[0])


def _finding_text(finding: Finding) -> str:
    return f"{finding.where}: {finding.message}\n    {finding.source.strip()}".rstrip()


def _example(text: str) -> str:
    return printable(shortened(text.strip("\n"), _LONGEST_EXAMPLE))
