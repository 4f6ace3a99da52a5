"""From the automatic score to the total, one stated step at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import msgspec

from grader.marking.fields import Deduction
from grader.marking.policy import Amount, Policy, Timing, lateness, penalty
from grader.phrasing import counted
from grader.result import Adjustment, Flag, Item, LineNote, Marking, Points, Result, tidy


class ItemMark(msgspec.Struct, frozen=True):
    """The mark of one rubric item, with its deductions."""

    points: float
    included: tuple[Deduction, ...] = ()
    """Those that `points` already allows for, as the mark was typed after them."""
    later: tuple[Deduction, ...] = ()
    """Those that come off `points`."""

    def net(self, most: float) -> float:
        return self.points + sum(change for _, change in _deduction_amounts(self.later, self.points, 0, most))


class Marks(msgspec.Struct, frozen=True):
    """What the instructor made of one student's work."""

    manual: dict[str, ItemMark] = {}
    overrides: dict[str, float] = {}
    """The points that a check gets instead of its own."""
    total: float | None = None
    """Replaces everything else."""
    comment: str = ""
    extra_credit: float = 0
    adjustment: float = 0
    """One student's own, such as for their share of a group's work."""
    deductions: tuple[Deduction, ...] = ()
    """Those that come off the total."""
    line_comments: tuple[LineNote, ...] = ()


@dataclass(frozen=True)
class Mercy:
    mended: Result
    """The grade of the instructor's mended copy."""
    deduction: Amount
    reason: str
    diff: str


def mark(
    result: Result, marks: Marks, policy: Policy, timing: Timing, mercy: Mercy | None = None, extra_points: Points = 0
) -> Result:
    """Add `marking` and flags. With mercy, the checks and the score are those of the mended copy.

    `extra_points` are those of the checks and manual items that are extra credit.
    """
    full_marks = tidy(result.max_score + sum(item.max_points for item in result.manual) - extra_points)
    flags: list[Flag] = []
    steps: list[Adjustment] = []
    diff = ""
    if mercy and (gain := _gain_from_mend(result, mercy.mended, flags)):
        result, diff = mercy.mended, mercy.diff
        steps.append(_mercy_step(mercy, gain, full_marks))
    steps += _override_steps(result, marks)
    for item in result.manual:
        steps += _manual_item_steps(item, marks.manual.get(item.id))
    if marks.extra_credit:
        steps.append(Adjustment("extra", "Extra credit", tidy(marks.extra_credit)))
    steps += _deduction_steps(marks.deductions, _total(result, steps) or 0, 0, math.inf)
    if marks.adjustment:
        points = max(marks.adjustment, -(_total(result, steps) or 0))
        steps.append(Adjustment("adjustment", "Adjusted by your instructor", tidy(points)))
    if result.status != "no_submission" or _total(result, steps):
        steps += _late_steps(policy, timing, full_marks, _total(result, steps), flags)
    total = _total(result, steps)
    if marks.total is not None:
        title = f"Total set to {tidy(marks.total)} by your instructor"
        steps.append(Adjustment("override", title, tidy(marks.total - (total or 0))))
        total = tidy(marks.total)
    handed_in = timing.submitted_at
    if handed_in and (policy.zone or policy.due):
        handed_in = policy.local(handed_in)
    shown = handed_in.isoformat(" ") if handed_in else None
    marking = Marking(total, full_marks, tuple(steps), marks.comment, shown, diff, marks.line_comments)
    says_something = steps or marks.comment or handed_in or marks.line_comments or extra_points
    return msgspec.structs.replace(result, marking=marking if says_something else None).flagged(*flags)


def _total(result: Result, steps: list[Adjustment]) -> Points | None:
    return None if result.score is None else tidy(max(0, result.score + sum(step.points or 0 for step in steps)))


def _manual_item_steps(item: Item, mark: ItemMark | None) -> list[Adjustment]:
    """The item's own step, and those of its deductions, which lead from that to its net mark."""
    if mark is None:
        return [Adjustment("manual", item.title, None, item.max_points, item.id)]
    taken = sum(one.points for one in mark.included if one.points > 0)
    given = -sum(one.points for one in mark.included if one.points < 0)
    highest = min(mark.points + taken, max(item.max_points, mark.points))
    start = max(0, highest - given)
    return [
        Adjustment("manual", item.title, tidy(start), item.max_points, item.id),
        *_deduction_steps(mark.included, start, mark.points, highest, item.title, f"was set to {tidy(mark.points)}"),
        *_deduction_steps(mark.later, mark.points, 0, item.max_points, item.title, f"stops at {tidy(item.max_points)}"),
    ]


def _deduction_steps(
    deductions: Sequence[Deduction], points: float, least: float, most: float, item: str = "", limit: str = ""
) -> list[Adjustment]:
    """`limit` says why a bonus on the item adds less than its points."""
    steps = []
    for deduction, change in _deduction_amounts(deductions, points, least, most):
        title = deduction.text
        if deduction.points < 0 and tidy(change) < tidy(-deduction.points):
            title += f" (a bonus of {tidy(-deduction.points)}, but {item} {limit})"
        steps.append(Adjustment("deduction", title, tidy(change), comment=item))
    return steps


def _deduction_amounts(
    deductions: Sequence[Deduction], points: float, least: float, most: float
) -> Iterator[tuple[Deduction, float]]:
    """What each really adds. Bonuses come first, so that the order in which they were applied changes nothing."""
    for deduction in sorted(deductions, key=lambda deduction: deduction.points >= 0):
        change = min(max(-deduction.points, min(0, least - points)), most - points) if deduction.points else 0
        points += change
        yield deduction, change


def _gain_from_mend(original: Result, mended: Result, flags: list[Flag]) -> float:
    if original.score is None or mended.score is None:
        return 0
    if mended.score <= original.score:
        outcome = "still does not build" if mended.status == "build_failed" else "scores no more than the original"
        flags.append(Flag("unused_mend", f"The mended copy {outcome}, so it is not used and nothing is deducted."))
    return max(0, mended.score - original.score)


def _mercy_step(mercy: Mercy, gain: float, full_marks: Points) -> Adjustment:
    asked = mercy.deduction.of(full_marks)
    limited = f"The deduction of {mercy.deduction} is limited to what the mend gained." if asked > gain else ""
    comment = f"{mercy.reason} {limited}".strip()
    return Adjustment("mercy", "Graded after your instructor mended it", tidy(-min(asked, gain)), comment=comment)


def _override_steps(result: Result, marks: Marks) -> list[Adjustment]:
    own = {check.id: check for check in result.checks}
    steps = []
    for name, points in marks.overrides.items():
        check = own.get(name)
        comment = f"Set to {counted(points, 'point')} by your instructor."
        change = tidy(points - (check.points if check else 0))
        steps.append(Adjustment("override", check.title if check else name, change, item=name, comment=comment))
    return steps


def _late_steps(
    policy: Policy, timing: Timing, full_marks: Points, earned: Points | None, flags: list[Flag]
) -> list[Adjustment]:
    late = lateness(policy, timing)
    if late.doubt:
        flags.append(Flag("unknown_lateness" if policy.due else "unknown_time", late.doubt))
    if not late.days:
        return []
    taken = min(penalty(policy, late.days, full_marks), earned or 0)
    return [Adjustment("late", f"{counted(late.days, 'day')} late", tidy(-taken), comment=late.why)]
