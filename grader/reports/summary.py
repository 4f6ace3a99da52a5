"""As much of a Result as the dashboard needs: small enough to keep for a whole class, and to store."""

import dataclasses

import msgspec
from msgspec.structs import replace

from grader.grading.losses_by_cause import Cause, causes
from grader.reports.escaping import printable
from grader.reports.feedback import extra_points, is_adjusted, outcome_totals, shortened, title_of
from grader.result import CheckResult, CheckStatus, Finding, Points, Result, Status, Written, tidy
from grader.storage import digest

FORMAT = 1
_LONGEST_EXAMPLE = 600


class CheckSummary(msgspec.Struct, frozen=True, array_like=True):
    id: str
    title: str
    status: CheckStatus


class OutcomeSummary(msgspec.Struct, frozen=True, array_like=True):
    id: str
    description: str
    points: Points
    max_points: Points


class MistakeSummary(msgspec.Struct, frozen=True, array_like=True):
    key: str
    title: str
    example: str
    """What this student was told."""
    lost: Points
    checks: tuple[str, ...]
    """The ids of those that it still costs."""
    unbuilt: str
    """The file, where the mistake is that it does not compile."""
    named: bool
    """False where the title only repeats what one check said."""
    exact_title: str
    """With this student's numbers, where the title has # for them."""
    is_costly: bool = False


class Summary(msgspec.Struct, frozen=True, kw_only=True):
    """Its checks and mistakes are as they stand after the instructor's overrides."""

    format: int = FORMAT
    student: str
    name: str
    href: str
    title: str
    status: Status
    score: Points | None
    max_score: Points
    overridden_score: Points | None
    """The score with its overrides. A total that was set outright is scaled to the score's maximum."""
    total: Points | None
    max_total: Points | None
    """None where nothing was added to the automatic score or taken from it."""
    total_is_set: bool
    overridden: bool
    unmarked: dict[str, str]
    """The manual items that wait for a mark: their titles, by id."""
    untouched: bool
    flags: tuple[str, ...]
    """Without those for a costly cause, which `mistakes` gives as it stands after the overrides."""
    message: str
    checks: tuple[CheckSummary, ...]
    outcomes: tuple[OutcomeSummary, ...]
    mistakes: tuple[MistakeSummary, ...]
    written: tuple[Written, ...] = ()
    extra_points: Points = 0
    group: str = ""
    empty_items: tuple[str, ...] = ()
    """The ids of `unmarked`, and of the extra credit that has no mark."""


def summarise(result: Result, report_href: str) -> Summary:
    """`report_href` is a relative URL, already percent-encoded: `reports/Ada%20Quill.html`."""
    marking = result.marking if is_adjusted(result) else None
    steps = marking.adjustments if marking else ()
    changes = {step.item: step.points or 0 for step in steps if step.kind == "override"}
    total_is_set = None in changes
    checks = {check.id: _overridden(check, changes.get(check.id)) for check in result.checks}
    score = overridden_score = None if result.status == "error" else result.score
    if total_is_set and marking and marking.total is not None and marking.max_total:
        overridden_score = tidy(marking.total * (result.max_score - extra_points(result)) / marking.max_total)
    elif score is not None:
        overridden_score = tidy(score + sum(changes.values()))
    waits = not total_is_set and (result.status != "no_submission" or bool(result.written))
    # An untouched starter fails nearly everything, and extra credit may be left: neither is a mistake to teach again.
    costing = {c.id: c for c in checks.values() if c.status != "passed" and c.id not in result.extra_credit}
    mistakes = [] if result.untouched else [_mistake(cause, costing, result.max_score) for cause in causes(result)]
    listed = checks.values() if result.status == "graded" else ()
    return Summary(
        student=printable(result.student),
        name=printable(result.name),
        href=report_href,
        title=result.title or result.assignment,
        status=result.status,
        score=score,
        max_score=result.max_score,
        overridden_score=overridden_score,
        total=marking.total if marking else None,
        max_total=marking.max_total if marking else None,
        total_is_set=total_is_set,
        overridden=bool(changes),
        unmarked={step.item or "": printable(step.title) for step in result.unmarked if waits},
        untouched=result.untouched,
        flags=tuple(printable(flag.text) for flag in result.all_flags if flag.kind != "costly_cause"),
        message=_example(result.message),
        checks=tuple(CheckSummary(check.id, title_of(check, result), check.status) for check in listed),
        outcomes=tuple(OutcomeSummary(o.id, o.description, o.points, o.max_points) for o in outcome_totals(result)),
        mistakes=tuple(mistake for mistake in mistakes if mistake.checks),
        written=result.written,
        extra_points=extra_points(result),
        group=printable(result.group),
        empty_items=tuple(step.item or "" for step in steps if step.points is None and waits),
    )


def _overridden(check: CheckResult, change: Points | None) -> CheckResult:
    if change is None:
        return check
    points = tidy(check.points + change)
    return replace(
        check, points=points, status="passed" if points >= check.max_points else "partial" if points else "failed"
    )


def _mistake(cause: Cause, not_passed: dict[str, CheckResult], max_score: Points) -> MistakeSummary:
    loss, costing = cause.loss, [not_passed[check.id] for check in cause.checks if check.id in not_passed]
    still = dataclasses.replace(cause, checks=tuple(costing))
    return MistakeSummary(
        key=digest(printable(loss.mistake))[:16],
        title=_example(loss.cause),
        example=_example(f"{loss.message}\n{_finding_text(loss.finding) if loss.finding else ''}"),
        lost=still.lost,
        checks=tuple(check.id for check in costing),
        unbuilt=printable(cause.error.path) if cause.error else "",
        named=loss.named,
        exact_title=_example(loss.exact_cause or loss.cause),
        is_costly=still.is_costly(max_score),
    )


def _finding_text(finding: Finding) -> str:
    return f"{finding.where}: {finding.message}\n    {finding.source.strip()}".rstrip()


def _example(text: str) -> str:
    return printable(shortened(text.strip("\n"), _LONGEST_EXAMPLE))
