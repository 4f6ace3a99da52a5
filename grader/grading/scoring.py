"""Scores one built submission: quickly first, then with a second opinion on everything that would cost a point."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from grader.api.built_submission import BuiltSubmission
from grader.api.extra_output import Extras
from grader.assignment.model import Check
from grader.errors import UsageError
from grader.grading.attempt import CheckAttempt, scored_attempt
from grader.grading.check_timer import CheckRanAway, CheckTimer
from grader.grading.extra_output_search import Detour, find_extras, may_be_extra
from grader.result import Flag
from grader.running.failures import ProgramFault, RanAway

T = TypeVar("T")
MOST_CHECKS_RUN_AWAY = 2


@dataclass(frozen=True)
class Scored:
    """One check's attempt of record."""

    attempt: CheckAttempt
    quick: CheckAttempt | None = None
    """What the quick host made of it."""
    detours: tuple[tuple[Detour, CheckAttempt], ...] = ()
    """Those that it pays for, each with an attempt that meets it."""


@dataclass
class Scoring:
    built: BuiltSubmission
    checks: Sequence[Check]
    """All of the assignment's."""
    timer: CheckTimer
    flags: list[Flag] = field(default_factory=list)
    faults: dict[str, BaseException] = field(default_factory=dict)
    """The checks that failed by a fault of their own."""
    detours: list[Detour] = field(default_factory=list)
    _quick: dict[str, CheckAttempt] = field(default_factory=dict)
    _doubted: set[str] = field(default_factory=set)
    _views: dict[tuple[bool, Extras], BuiltSubmission] = field(default_factory=dict)
    _worked_out: dict[tuple[bool, Extras], dict[object, Any]] = field(default_factory=dict)

    def extras_for(self, check: Check, left_in: Detour | None = None) -> Extras:
        extras = Extras()
        for detour in self.detours:
            extras |= detour.extras if detour.hidden == check.hidden and detour is not left_in else Extras()
        return extras

    def quick_view(self, check: Check, extras: Extras) -> BuiltSubmission:
        if (key := (check.hidden, extras)) not in self._views:
            self._views[key] = replace(self.built.for_checks(hidden=check.hidden), extras=extras)
        return self._views[key]

    def first_pass(self, chosen: Sequence[Check]) -> None:
        self._try_quickly(chosen)
        if any(map(may_be_extra, self._quick.values())):
            # Which check pays for an extra must not depend on which were asked for.
            self._try_quickly(self.checks)
            self.detours, self._quick = find_extras(self.checks, self._quick, self._quickly, self.built)

    def scored(self, check: Check, *, always_plain: bool) -> Scored | None:
        """None if the check failed by a fault of its own."""
        quick = self._quick.get(check.id)
        if isinstance(self.faults.get(check.id), CheckRanAway):
            return None
        stands = quick and not always_plain and self._stands(check, quick)
        if not (final := quick if stands else self._plainly(check, self.extras_for(check))):
            return None
        self._compare(check, quick, final)
        own = [detour for detour in self.detours if detour.check == check.id]
        met = [(detour, self._plainly(check, self.extras_for(check, detour))) for detour in own]
        return Scored(final, quick, tuple((detour, tried) for detour, tried in met if tried and tried.failures))

    def guarded(self, check: Check, built: BuiltSubmission, work: Callable[[], T]) -> T | None:
        try:
            with self.timer.watching(built.session):
                return work()
        except UsageError:
            raise
        except (Exception, SystemExit, CheckRanAway) as error:
            self.faults[check.id] = error
            built.session.host.close()
            return None

    def _try_quickly(self, checks: Sequence[Check]) -> None:
        for check in checks:
            untried = check.id not in self._quick and check.id not in self.faults
            met = all(need in self._quick and not self._quick[need].failures for need in check.needs)
            if untried and met and (tried := self._quickly(check, Extras())):
                self._quick[check.id] = tried

    def _quickly(self, check: Check, extras: Extras) -> CheckAttempt | None:
        if sum(isinstance(fault, CheckRanAway) for fault in self.faults.values()) >= MOST_CHECKS_RUN_AWAY:
            self.faults.setdefault(check.id, CheckRanAway())
            return None
        view = self.quick_view(check, extras)
        budget = view.session.host.budget
        cut_short, faults = budget.cut_short, dict(self.faults)
        tried = self.guarded(check, view, lambda: scored_attempt(check, view))
        if extras:
            self.faults = faults  # A check need not cope with a dialogue that we have wrongly tampered with.
        if budget.cut_short > cut_short:
            self._doubted.add(check.id)
            self._views.clear()
        return tried

    def _stands(self, check: Check, quick: CheckAttempt) -> bool:
        """A quick attempt may pass a check. It fails one only where a plain host has already seen the same runaway."""
        if not quick.failures:
            return check.id not in self._doubted
        settled = self.built.for_checks(hidden=check.hidden).session.host.budget.runaways.settled
        errors = [failure.error for failure in quick.failures]
        return check.id in self._doubted and all(isinstance(one, RanAway) and settled(one.asked) for one in errors)

    def _plainly(self, check: Check, extras: Extras) -> CheckAttempt | None:
        """Alone, in a new host. It shares only what `program.once` has worked out in other plain hosts."""
        self.faults.pop(check.id, None)
        built = self.built.for_checks(hidden=check.hidden)
        plain = replace(built, session=built.session.plain(), extras=extras)
        plain.remembered.update(self._worked_out.get((check.hidden, extras), {}))
        with closing(plain.session.host):
            tried = self.guarded(check, plain, lambda: scored_attempt(check, plain))
        self._worked_out[check.hidden, extras] = plain.remembered
        return tried

    def _compare(self, check: Check, quick: CheckAttempt | None, final: CheckAttempt) -> None:
        if _died(final):
            self.flags.append(Flag("unsteady_run", "The program's process died abruptly, also on a second try."))
        # The machine can kill a host too, when it is short of memory. That is no news about the work.
        trusted = quick and check.id not in self._doubted and not _died(quick)
        if quick and trusted and quick.points(check) != final.points(check):
            text = f'"{check.title}" went differently when it was run again on its own. That second run is the mark.'
            self.flags.append(Flag("unsteady_run", text))


def _died(tried: CheckAttempt) -> bool:
    return any(isinstance(one.error, ProgramFault) and one.error.kind == "died" for one in tried.failures)
