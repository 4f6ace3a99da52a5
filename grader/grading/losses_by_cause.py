"""The points that one student lost, gathered by what went wrong rather than by the check that noticed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from grader.result import CheckResult, Finding, Flag, Loss, Points, Result, tidy

COSTLY_CAUSE = "One cause costs a quarter of the marks or more"
_LINE_NUMBER = re.compile(r" \(detected at line \d+\)| on line \d+")


@dataclass(frozen=True)
class Cause:
    """One mistake of one student, with all that it costs."""

    loss: Loss
    """The first, which explains it."""
    checks: tuple[CheckResult, ...]
    """The one that explains it comes first."""
    shares: Mapping[str, float]
    """For each of the checks, by id: the fraction of its lost points that are due to this cause."""
    error: Finding | None = None
    """The first error of a file that does not compile."""

    @property
    def lost(self) -> Points:
        return tidy(sum((check.max_points - check.points) * self.shares[check.id] for check in self.checks))

    def is_costly(self, max_score: Points) -> bool:
        """The price of one check is the instructor's own choice, so only a cause that costs several needs a look."""
        return 4 * self.lost >= max_score > 0 and sum(check.points < check.max_points for check in self.checks) > 1


def causes(result: Result) -> list[Cause]:
    """Each lost point is in exactly one. Points that wait for something go with whatever they wait for."""
    if result.status == "build_failed" and result.build_errors:
        error = result.build_errors[0]
        return [Cause(_build_loss(error), result.checks, {check.id: 1 for check in result.checks}, error)]
    if result.status != "graded":
        return []
    by_id = {check.id: check for check in result.checks}
    first_errors = {error.path: error for error in reversed(result.build_errors)}
    parts = [(check, *part) for check in result.checks if check.status != "passed" for part in _parts(check, by_id)]
    found: dict[tuple[str, Finding | None], Cause] = {}
    for check, share, loss, _ in sorted(parts, key=lambda part: (part[3], part[0].status == "blocked")):
        unbuilt = first_errors[loss.finding.path] if loss.finding and loss.finding in result.build_errors else None
        loss = _build_loss(unbuilt) if unbuilt else loss
        known = found.get((loss.mistake, unbuilt), Cause(loss, (), {}, unbuilt))
        checks = known.checks if check.id in known.shares else (*known.checks, check)
        shares = {**known.shares, check.id: known.shares.get(check.id, 0) + share}
        found[loss.mistake, unbuilt] = Cause(known.loss, checks, shares, unbuilt)
    return list(found.values())


def costly_cause_flags(result: Result, max_score: Points) -> list[Flag]:
    """The costliest first. An untouched starter has no cause, and extra credit that is left is no loss."""
    if result.untouched:
        return []
    required = tuple(check for check in result.checks if check.id not in result.extra_credit)
    return [
        Flag("costly_cause", f"{COSTLY_CAUSE}. {cause.loss.cause}")
        for cause in sorted(causes(replace(result, checks=required)), key=lambda cause: -cause.lost)
        if cause.checks[0].mistake and cause.is_costly(max_score)
    ]


def _parts(check: CheckResult, by_id: Mapping[str, CheckResult]) -> Iterator[tuple[float, Loss, bool]]:
    """Each share of the check's lost points, with the loss that explains it, and whether that is another check's."""
    losses = _losses(check)
    total = sum(loss.points for loss in losses)
    for own in losses:
        loss = own
        for _ in by_id:
            blocker = by_id.get(loss.blocked_by or "")
            if blocker is None or blocker.status == "passed":
                break
            loss = _losses(blocker)[0]
        yield own.points / total if total else 1 / len(losses), _with_key(loss, check), loss is not own


def _losses(check: CheckResult) -> tuple[Loss, ...]:
    if check.losses:
        return check.losses
    blocked_by, finding = check.blocked_by if check.status == "blocked" else None, next(iter(check.findings), None)
    lost = check.max_points - check.points
    return (Loss(lost, check.mistake or "", check.cause, check.message, finding, blocked_by),)


def _with_key(loss: Loss, check: CheckResult) -> Loss:
    if loss.mistake and loss.cause:
        return loss
    # With no sentence that is true of all, only those who were told the very same thing are alike.
    if said := loss.message.strip():
        return replace(loss, mistake=f"said: {said}", cause=said.partition("\n\n")[0], named=False)
    return replace(loss, mistake=f"check: {check.id}", cause=f"“{check.title}” did not pass.", named=False)


def _build_loss(error: Finding) -> Loss:
    """A compiler says the same of many slips. Our advice tells them apart, and its first sentence names each."""
    said = _LINE_NUMBER.sub("", error.message.partition("\n")[0])
    slip = re.split(r"(?<=\w\.) |(?<=\)\.) ", error.advice)[0]
    cause = f"A file does not compile: {said}" + (f" – {slip}" if slip else "")
    return Loss(0, f"build: {cause}", cause, finding=error)
