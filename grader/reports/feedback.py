"""What every report of one Result says, in which order and in which words, before any layout."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.phrasing import counted
from grader.result import CheckResult, Finding, Points, Result, Step, tidy

SIGNS = {"passed": "✓", "partial": "~", "failed": "✗", "blocked": "-"}
VERDICTS = {
    "graded": "",
    "build_failed": "Your program does not build yet, so no check could run.",
    "no_submission": "We found nothing to grade.",
    "error": "The grader had a fault of its own, so there is no score. This is not a zero, and not your mistake. "
    "Please show this report to your instructor.",
}
HIDDEN = "This is a hidden check, so its details are not shown."

_URGENCY = {"failed": 0, "partial": 0, "blocked": 1, "passed": 2}
_LONGEST_DIALOGUE = 60
_LONGEST_LINE = 1000


@dataclass(frozen=True)
class CheckEntry:
    """One check, with what is worth saying about it after the checks above it."""

    check: CheckResult
    message: str = ""
    hint: str = ""
    transcript: tuple[Step, ...] = ()
    findings: tuple[Finding, ...] = ()
    replay: str | None = None

    @property
    def has_feedback(self) -> bool:
        return bool(self.message or self.hint or self.transcript or self.findings or self.replay)


@dataclass(frozen=True)
class OutcomeTotal:
    id: str
    description: str
    points: Points
    max_points: Points
    unjudged: Points
    """Points of manual items that have no mark yet, and of withheld checks."""


def entries(result: Result) -> list[CheckEntry]:
    """The first thing to fix comes first, and one problem is explained once. After a fault of ours there are none."""
    if result.status == "error":
        return []
    titles = {check.id: check.title for check in result.checks}
    explained: dict[tuple[str, tuple[Finding, ...]], CheckResult] = {}
    found = []
    for check in sorted(result.checks, key=lambda each: (_URGENCY[each.status], is_sealed(each))):
        if check.status == "passed" or (check.status == "blocked" and result.status != "graded"):
            found.append(CheckEntry(check))
        elif check.status == "blocked" and check.blocked_by in titles:
            is_new = explained.setdefault((check.message, ()), check) is check
            found.append(CheckEntry(check, _waiting(check.message if is_new else "", titles[check.blocked_by])))
        elif check.message and (first := explained.setdefault((check.message, check.findings), check)) is not check:
            hint = "" if check.hint == first.hint else check.hint
            found.append(
                CheckEntry(check, f"The same problem as in “{first.title}”, above.", hint, replay=check.replay)
            )
        else:
            found.append(full_entry(check))
    return found


def full_entry(check: CheckResult) -> CheckEntry:
    """For a report that shows this check away from the others."""
    message = check.message
    if is_sealed(check):
        message = HIDDEN
    elif not message and check.status == "blocked":
        message = _waiting("", check.blocked_by) if check.blocked_by else "This check could not run."
    return CheckEntry(check, message, check.hint, shown_steps(check.transcript), check.findings, check.replay)


def is_sealed(check: CheckResult) -> bool:
    return check.hidden and check.status != "passed" and not (check.message or check.transcript or check.findings)


def _waiting(reason: str, blocker: str) -> str:
    return reason if blocker in reason else f"{reason}\nWaits for “{blocker}”.".lstrip("\n")


def verdict(result: Result) -> list[str]:
    """Why nothing was graded: a headline, and perhaps the details."""
    if result.status == "build_failed" and result.message:
        return [f"{result.message} No check can run until that is fixed."]
    return [text for text in (VERDICTS[result.status], result.message) if text]


def other_build_errors(result: Result) -> list[Finding]:
    """Those that no check shows."""
    shown = {finding for entry in entries(result) for finding in entry.findings}
    return [finding for finding in result.build_errors if finding not in shown]


def line_by_line(steps: Sequence[Step]) -> list[Step]:
    return [
        Step(step.kind, shortened(line, _LONGEST_LINE), step.marked)
        for step in steps
        for line in step.text.removesuffix("\n").split("\n")
    ]


def shown_steps(steps: Sequence[Step]) -> tuple[Step, ...]:
    """One step for each line. A long dialogue keeps its start, its end and the lines round a marked one."""
    lines = line_by_line(steps)
    if len(lines) <= _LONGEST_DIALOGUE:
        return tuple(lines)
    kept = {*range(10), *range(len(lines) - 10, len(lines))}
    for index in [index for index, step in enumerate(lines) if step.marked][:10]:
        kept.update(range(max(index - 20, 0), min(index + 5, len(lines))))
    return tuple(_with_gaps(lines, sorted(kept)))


def _with_gaps(lines: Sequence[Step], kept: Sequence[int]) -> Iterator[Step]:
    following = 0
    for index in kept:
        if index - following > 1:
            yield Step("remark", f"{index - following:,} lines are left out")
        else:
            yield from lines[following:index]
        yield lines[index]
        following = index + 1


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text) - limit:,} more characters)"


def outcome_totals(result: Result) -> list[OutcomeTotal]:
    """Each learning outcome's points, with the instructor's manual marks and overrides of single checks."""
    adjustments = result.marking.adjustments if result.marking else ()
    added = {step.item: step.points for step in adjustments if step.item and step.points is not None}
    rows = [(check.outcome, check.points + added.get(check.id, 0), check.max_points, 0.0) for check in result.checks]
    for item in result.manual:
        marked = item.id in added
        rows.append(
            (item.outcome, added[item.id], item.max_points, 0) if marked else (item.outcome, 0, 0, item.max_points)
        )
    rows += [(item.outcome, 0, 0, item.max_points) for item in result.withheld]
    totals = []
    for outcome in dict.fromkeys([*result.outcomes, *(row[0] for row in rows if row[0])]):
        if mine := [row[1:] for row in rows if row[0] == outcome]:
            points, max_points, unjudged = (tidy(sum(column)) for column in zip(*mine, strict=True))
            totals.append(OutcomeTotal(outcome, result.outcomes.get(outcome) or outcome, points, max_points, unjudged))
    return totals


def fraction(points: Points | None, max_points: Points) -> str:
    return "no score" if points is None else f"{tidy(points)} / {tidy(max_points)}"


def withheld_sentence(result: Result) -> str:
    if not result.withheld:
        return ""
    worth = counted(tidy(sum(item.max_points for item in result.withheld)), "point")
    verb = "runs" if len(result.withheld) == 1 else "run"
    return f"{counted(len(result.withheld), 'hidden check')}, worth {worth} more, {verb} when your work is graded."


def tally(result: Result) -> str:
    """As in "5 of 7 checks passed."; empty where no check ran."""
    if result.status != "graded" or not result.checks:
        return ""
    passed, total = sum(check.status == "passed" for check in result.checks), len(result.checks)
    return f"All {total} checks passed." if passed == total > 1 else f"{passed} of {counted(total, 'check')} passed."
