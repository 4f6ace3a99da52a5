"""Scores one built submission: quickly first, then with a second opinion on everything that would cost a point."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from msgspec import Struct

from grader.api.built_submission import BuiltSubmission
from grader.api.extra_output import Extras
from grader.assignment.model import Check
from grader.errors import UsageError
from grader.grading.check_attempt import CheckAttempt, scored_attempt
from grader.grading.check_timer import CheckRanAway, CheckTimer
from grader.grading.extra_output_search import ExtraOutput, find_extras, may_be_extra
from grader.intake.submission import SourceFile
from grader.result import Flag
from grader.running.failures import ProgramFault

T = TypeVar("T")
MOST_CHECKS_RUN_AWAY = 2


class Scored(Struct, frozen=True):
    """One check's attempt of record."""

    attempt: CheckAttempt
    quick: CheckAttempt | None = None
    """What the quick host made of it."""
    extra_outputs: tuple[tuple[ExtraOutput, CheckAttempt], ...] = ()
    """Those that it pays for, each with an attempt that meets it."""


@dataclass
class Scoring:
    """The scoring of one built submission, with the attempts that have been made so far."""

    built: BuiltSubmission
    checks: Sequence[Check]
    """All of the assignment's."""
    timer: CheckTimer
    rebuilt: Callable[[SourceFile], AbstractContextManager[BuiltSubmission]] | None = None
    """Builds the same work with this file in place of the one at its path."""
    flags: list[Flag] = field(default_factory=list)
    faults: dict[str, BaseException] = field(default_factory=dict)
    """The checks that failed by a fault of their own."""
    extra_outputs: list[ExtraOutput] = field(default_factory=list)
    quick: dict[str, CheckAttempt] = field(default_factory=dict)
    """The first pass's attempt at each check that it reached."""
    _searched_for_extras: bool = False
    _views: dict[tuple[bool, Extras], BuiltSubmission] = field(default_factory=dict)
    _worked_out: dict[tuple[bool, Extras], dict[object, Any]] = field(default_factory=dict)

    def extras_for(self, check: Check, left_in: ExtraOutput | None = None) -> Extras:
        extras = Extras()
        for extra in self.extra_outputs:
            extras |= extra.extras if extra.hidden == check.hidden and extra is not left_in else Extras()
        return extras

    def quick_view(self, check: Check, extras: Extras) -> BuiltSubmission:
        if (key := (check.hidden, extras)) not in self._views:
            self._views[key] = replace(self.built.for_checks(hidden=check.hidden), extras=extras)
        return self._views[key]

    def first_pass(self, chosen: Sequence[Check]) -> None:
        if self._searched_for_extras:
            return
        self._run_untried(chosen)
        has_failed = any(tried.failures for tried in self.quick.values())
        if has_failed and any(view.dialogues.has_started for view in self._views.values()):
            self._run_untried(self.checks)  # The cause may be an extra that only another check shows.
        if any(map(may_be_extra, self.quick.values())):
            self._searched_for_extras = True
            # Which check pays for an extra must not depend on which were asked for.
            self._run_untried(self.checks)
            self.extra_outputs, self.quick = find_extras(self.checks, self.quick, self._run_with_shortcuts, self.built)

    def scored(self, check: Check, *, always_plain: bool) -> Scored | None:
        """Return the attempt that counts, or None if the check failed by a fault of its own."""
        quick = self.quick.get(check.id)
        if isinstance(self.faults.get(check.id), CheckRanAway):
            return None
        needs_confirmation = always_plain or not quick or quick.failures
        if not (final := self._run_in_fresh_host(check, self.extras_for(check)) if needs_confirmation else quick):
            return None
        self._flag_if_unsteady(check, quick, final)
        own = [extra for extra in self.extra_outputs if extra.check == check.id]
        met = [(extra, self._run_in_fresh_host(check, self.extras_for(check, extra))) for extra in own]
        return Scored(final, quick, tuple((extra, tried) for extra, tried in met if tried and tried.failures))

    def guarded(self, check: Check, built: BuiltSubmission, work: Callable[[], T]) -> T | None:
        try:
            with self.timer.watching(built.session):
                return work()
        except UsageError:
            raise
        except (Exception, SystemExit, CheckRanAway) as error:
            self.faults[check.id] = error
            built.session.close()
            return None

    def _run_untried(self, checks: Sequence[Check]) -> None:
        for check in checks:
            untried = check.id not in self.quick and check.id not in self.faults
            met = all(need in self.quick and not self.quick[need].failures for need in check.needs)
            if untried and met and (tried := self._run_with_shortcuts(check, Extras())):
                self.quick[check.id] = tried

    def _run_with_shortcuts(self, check: Check, extras: Extras) -> CheckAttempt | None:
        if sum(isinstance(fault, CheckRanAway) for fault in self.faults.values()) >= MOST_CHECKS_RUN_AWAY:
            self.faults.setdefault(check.id, CheckRanAway())
            return None
        view, faults = self.quick_view(check, extras), dict(self.faults)
        tried = self.guarded(check, view, lambda: scored_attempt(check, view))
        if extras:
            self.faults = faults  # A check need not cope with a dialogue that we have wrongly tampered with.
        return tried

    def _run_in_fresh_host(self, check: Check, extras: Extras) -> CheckAttempt | None:
        """Run a check alone. It shares only what other plain hosts have found: `program.once`, and the runaways."""
        self.faults.pop(check.id, None)
        built = self.built.for_checks(hidden=check.hidden)
        plain = replace(built, session=built.session.plain(), extras=extras)
        plain.remembered.update(self._worked_out.get((check.hidden, extras), {}))
        with closing(plain.session):
            tried = self.guarded(check, plain, lambda: scored_attempt(check, plain))
        self._worked_out[check.hidden, extras] = plain.remembered
        return tried

    def _flag_if_unsteady(self, check: Check, quick: CheckAttempt | None, final: CheckAttempt) -> None:
        if _died(final):
            self.flags.append(Flag("unsteady_run", "The program's process died abruptly, also on a second try."))
        # The machine can kill a host too, when it is short of memory. That is no news about the work.
        if quick and not _died(quick) and quick.points(check) != final.points(check):
            text = f'"{check.title}" went differently when it was run again on its own. That second run is the mark.'
            self.flags.append(Flag("unsteady_run", text))


def _died(tried: CheckAttempt) -> bool:
    return any(isinstance(one.error, ProgramFault) and one.error.kind == "died" for one in tried.failures)
