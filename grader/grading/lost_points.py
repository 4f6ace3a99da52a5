"""The points that one student lost, gathered by what went wrong rather than by the check that noticed."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from grader.result import CheckResult, Finding, Flag, Points, Result, tidy

COSTLY_CAUSE = "One cause costs a quarter of the marks or more"
_LINE_NUMBER = re.compile(r" \(detected at line \d+\)| on line \d+")


@dataclass(frozen=True)
class Cause:
    key: str
    """Equal for everybody who made this mistake."""
    title: str
    """True of all of them."""
    checks: tuple[CheckResult, ...]
    """The one that explains it comes first."""
    error: Finding | None = None
    """The first error of a file that does not compile."""

    @property
    def lost(self) -> Points:
        return tidy(sum(check.max_points - check.points for check in self.checks))


def causes(result: Result) -> list[Cause]:
    """Each check that did not pass is in exactly one. A blocked check goes with whatever blocks it."""
    if result.status == "build_failed" and result.build_errors:
        return [Cause(*_build_mistake(result.build_errors[0]), result.checks, result.build_errors[0])]
    if result.status != "graded":
        return []
    by_id = {check.id: check for check in result.checks}
    first_errors = {error.path: error for error in reversed(result.build_errors)}
    members: dict[tuple[str, Finding | None], list[CheckResult]] = {}
    titles: dict[str, str] = {}
    for check in sorted(result.checks, key=lambda each: (_root(each, by_id) is not each, each.status == "blocked")):
        if check.status == "passed":
            continue
        root = _root(check, by_id)
        unbuilt = [one for one in root.findings if one in result.build_errors] if root.status == "blocked" else []
        error = first_errors[unbuilt[0].path] if unbuilt else None
        key, title = _build_mistake(error) if error else _mistake(root)
        titles.setdefault(key, title)
        members.setdefault((key, error), []).append(check)
    return [Cause(key, titles[key], tuple(checks), error) for (key, error), checks in members.items()]


def is_costly(lost: Points, max_score: Points) -> bool:
    return 4 * lost >= max_score > 0


def costly_cause_flags(result: Result, max_score: Points) -> list[Flag]:
    """The costliest first. An untouched starter has no cause, and extra credit that is left is no loss."""
    if result.untouched:
        return []
    required = tuple(check for check in result.checks if check.id not in result.extra_credit)
    return [
        Flag("costly_cause", f"{COSTLY_CAUSE}. {cause.checks[0].cause}")
        for cause in sorted(causes(replace(result, checks=required)), key=lambda cause: -cause.lost)
        if cause.checks[0].mistake and is_costly(cause.lost, max_score)
    ]


def _root(check: CheckResult, by_id: Mapping[str, CheckResult]) -> CheckResult:
    for _ in by_id:
        blocker = by_id.get(check.blocked_by or "") if check.status == "blocked" else None
        if blocker is None or blocker.status == "passed":
            break
        check = blocker
    return check


def _mistake(check: CheckResult) -> tuple[str, str]:
    if check.mistake and check.cause:
        return check.mistake, check.cause
    # With no sentence that is true of all, only those who were told the very same thing are alike.
    if said := check.message.strip():
        return f"said: {said}", said.partition("\n\n")[0]
    return f"check: {check.id}", f"“{check.title}” did not pass."


def _build_mistake(error: Finding) -> tuple[str, str]:
    said = _LINE_NUMBER.sub("", error.message.partition("\n")[0])
    return f"build: {said}", f"A file does not compile: {said}"
