"""What every report of one Result says, in which order and in which words, before any layout."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import msgspec

from grader.grading.losses_by_cause import Cause, causes
from grader.languages.registry import LANGUAGES
from grader.phrasing import counted
from grader.result import Adjustment, CheckResult, Finding, Item, Points, Result, Step, tidy

SIGNS = {"passed": "✓", "partial": "~", "failed": "✗", "blocked": "-"}
VERDICTS = {
    "graded": "",
    "build_failed": "Your program does not build yet, so no check could run.",
    "no_submission": "We found nothing to grade.",
    "error": "The grader had a fault of its own, so there is no score. This is not a zero, and not your mistake. "
    "Please show this report to your instructor.",
}
UNTOUCHED = (
    "This is the starter, as it was handed out: we found no work of yours in it. "
    "If you have written some, check that it is saved, and that it is in the files that were checked."
)
HIDDEN = "This is a hidden check, so its details are not shown."

_URGENCY = {"failed": 0, "partial": 0, "blocked": 1, "extra credit": 2, "overridden": 3, "passed": 4}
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
    waits: str = ""
    """What it waits for, as in "until Deck.java compiles", where that is all there is to say."""

    @property
    def has_feedback(self) -> bool:
        return bool(self.message or self.hint or self.transcript or self.findings or self.replay)


@dataclass(frozen=True)
class UnbuiltFile:
    path: str
    errors: tuple[Finding, ...]
    checks: int
    points: Points
    """Of the checks that wait for it."""

    @property
    def headline(self) -> str:
        if not self.checks:
            return f"{self.path} does not compile."
        cost = f"{counted(self.checks, 'check')}, worth {counted(self.points, 'point')}"
        return f"{self.path} does not compile, which blocks {cost}."


@dataclass(frozen=True)
class OutcomeTotal:
    id: str
    description: str
    points: Points
    max_points: Points
    unjudged: Points
    """Points of manual items that have no mark yet, and of withheld checks."""


def entries(result: Result) -> list[CheckEntry]:
    """The first thing to fix comes first, and one problem is explained once. After a fault of ours there are none.

    A check that waits for a file to compile only says so: `unbuilt_files` has the errors.
    """
    if result.status == "error":
        return []
    titles = {check.id: check.title for check in result.checks}
    cause_of, overridden = _main_causes(result), _overridden(result)
    explained: dict[tuple[str, tuple[Finding, ...]], CheckResult] = {}
    found = []
    for check in sorted(result.checks, key=lambda one: _display_order(one, cause_of.get(one.id), result, overridden)):
        cause = cause_of.get(check.id)
        if check.status == "passed" or (check.status == "blocked" and result.status != "graded"):
            found.append(CheckEntry(check))
        elif cause and cause.error and check.status == "blocked":
            found.append(CheckEntry(check, waits=f"until {cause.error.path} compiles"))
        elif check.status == "blocked" and check.blocked_by in titles:
            is_new = explained.setdefault((check.message, ()), check) is check
            reason, blocker = check.message if is_new else "", titles[check.blocked_by]
            found.append(
                CheckEntry(check, _blocked_message(reason, blocker), waits="" if reason else f"for “{blocker}”")
            )
        elif check.status == "blocked" and cause and cause.checks[0] is not check:
            found.append(CheckEntry(check, waits=f"for the same fix as “{cause.checks[0].title}”"))
        elif check.message and (first := explained.setdefault((check.message, check.findings), check)) is not check:
            hint = "" if check.hint == first.hint else check.hint
            found.append(
                CheckEntry(check, f"The same problem as in “{first.title}”, above.", hint, replay=check.replay)
            )
        else:
            found.append(full_entry(check))
    return [
        replace(entry, check=msgspec.structs.replace(entry.check, title=title_of(entry.check, result)))
        for entry in _waiting_together(found)
    ]


def title_of(row: CheckResult | Item, result: Result) -> str:
    return f"{row.title} (extra credit)" if row.id in result.extra_credit else row.title


def extra_points(result: Result) -> Points:
    """The part of `max_score` that full marks do not need."""
    return tidy(sum(check.max_points for check in result.checks if check.id in result.extra_credit))


def is_adjusted(result: Result) -> bool:
    """Whether the total says anything that the automatic score does not."""
    marking = result.marking
    if marking is None:
        return False
    return bool(marking.adjustments) or (marking.total, marking.max_total) != (result.score, result.max_score)


def _waiting_together(found: Sequence[CheckEntry]) -> Iterator[CheckEntry]:
    """Checks that wait for one thing stand together, and the first speaks for the others."""
    runs: dict[str | int, list[CheckEntry]] = {}
    for index, entry in enumerate(found):
        runs.setdefault(entry.waits or index, []).append(entry)
    for first, *others in runs.values():
        who = f"This check and the next{f' {len(others)}' if others[1:] else ''} wait" if others else "Waits"
        yield CheckEntry(first.check, f"{who} {first.waits}.") if first.waits else first
        yield from (CheckEntry(entry.check) for entry in others)


def _main_causes(result: Result) -> dict[str, Cause]:
    """For each check that lost points, one cause: best of all one that it explains and that others wait for."""
    pairs = [(check, cause) for cause in causes(result) for check in cause.checks]
    pairs.sort(key=lambda pair: (pair[1].checks[0] is pair[0], not pair[1].error, _holds_up_others(pair[1])))
    return {check.id: cause for check, cause in pairs}


def _holds_up_others(cause: Cause) -> bool:
    return any(other.status == "blocked" for other in cause.checks[1:])


def _overridden(result: Result) -> set[str | None]:
    return {step.item for step in (result.marking.adjustments if result.marking else ()) if step.kind == "override"}


def _display_order(
    check: CheckResult, cause: Cause | None, result: Result, overridden: set[str | None]
) -> tuple[int, bool]:
    """A check that explains its own cause goes first if that cause is sure, or else if it holds up others."""
    if check.id in overridden and check.status != "passed":
        return _URGENCY["overridden"], False
    if cause and all(other.id in result.extra_credit for other in cause.checks):
        return _URGENCY["extra credit"], cause.checks[0] is not check
    if cause and not cause.error and cause.checks[0] is check and not is_sealed(check):
        return -2 * any(loss.sure for loss in check.losses) - _holds_up_others(cause), False
    return _URGENCY[check.status], is_sealed(check)


def unbuilt_files(result: Result) -> list[UnbuiltFile]:
    """The files that do not compile while others do, the costliest first."""
    if result.status != "graded":
        return []
    blocked = {cause.error.path: cause for cause in causes(result) if cause.error}
    files = []
    for path in dict.fromkeys(error.path for error in result.build_errors):
        errors = tuple(error for error in result.build_errors if error.path == path)
        cause = blocked.get(path)
        files.append(UnbuiltFile(path, errors, len(cause.checks) if cause else 0, cause.lost if cause else 0))
    return sorted(files, key=lambda file: -file.points)


def full_entry(check: CheckResult) -> CheckEntry:
    """For a report that shows this check away from the others."""
    message = check.message
    if is_sealed(check):
        message = HIDDEN
    elif not message and check.status == "blocked":
        message = _blocked_message("", check.blocked_by) if check.blocked_by else "This check could not run."
    return CheckEntry(check, message, check.hint, shown_steps(check.transcript), check.findings, check.replay)


def is_sealed(check: CheckResult) -> bool:
    return check.hidden and check.status != "passed" and not (check.message or check.transcript or check.findings)


def _blocked_message(reason: str, blocker: str) -> str:
    return reason if blocker in reason else f"{reason}\nWaits for “{blocker}”.".lstrip("\n")


def verdict(result: Result) -> list[str]:
    """Why nothing was graded: a headline, and perhaps the details."""
    if result.status == "build_failed" and result.message:
        return [f"{result.message} No check can run until that is fixed."]
    return [text for text in (VERDICTS[result.status], result.message) if text]


def language_sentence(result: Result) -> str:
    """A kit may hold the starters of two languages, and a student may have worked in the other one."""
    if not (name := result.language):
        return ""
    return f"We checked your {LANGUAGES[name].title if name in LANGUAGES else name.capitalize()} code."


def first_step(result: Result) -> str:
    """What to do next; empty where all is well."""
    if blocking := [file for file in unbuilt_files(result) if file.checks]:
        return f"Start by making {blocking[0].path} compile."
    left = (one.check for one in entries(result) if one.check.status != "passed")
    return next((f"Start with “{check.title}”." for check in left if check.id not in _overridden(result)), "")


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


def is_item_deduction(step: Adjustment) -> bool:
    """Only a deduction that comes off a manual item has a comment, which is that item's title."""
    return step.kind == "deduction" and bool(step.comment)


def item_points(result: Result) -> dict[str, Points]:
    """Of each manual item that is marked, after the deductions that come off it. Those follow it, and name it."""
    points: dict[str, Points] = {}
    item = None
    for step in result.marking.adjustments if result.marking else ():
        if step.kind == "manual" and step.item and step.points is not None:
            item, points[step.item] = step, step.points
        elif is_item_deduction(step) and item and item.item:
            points[item.item] = tidy(points[item.item] + (step.points or 0))
    return points


def outcome_totals(result: Result) -> list[OutcomeTotal]:
    """Each learning outcome's points, with the instructor's manual marks and overrides of single checks."""
    adjustments = result.marking.adjustments if result.marking else ()
    added = {step.item: step.points for step in adjustments if step.item and step.points is not None}
    added |= item_points(result)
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
