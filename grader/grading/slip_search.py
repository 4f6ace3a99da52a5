"""Finds the slip in the source that lies behind a failure, by mending each suspect and running the checks again."""

import dataclasses
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from functools import cached_property, partial
from itertools import islice

from msgspec.structs import replace

from grader.api.built_submission import BuiltSubmission
from grader.api.case_choices import Position
from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.errors import GraderFault
from grader.grading.check_attempt import CheckAttempt, scored_attempt
from grader.grading.check_losses import losses_of, with_cause
from grader.grading.scoring import Scoring
from grader.grading.tracing import Tracing
from grader.languages.capabilities import Explanations
from grader.result import CheckResult
from grader.running.failures import Blocked, ProgramFault, RanAway
from grader.source.slips import Slip

MOST_SLIPS = 200
MOST_MENDS = 6
"""So many are tried for the visible checks of one submission, and as many for the hidden ones."""
MOST_UNBUILT = 20


class SlipFinder:
    """A slip is named under a failure only if its line ran, and its mend helps there and costs no check a point."""

    def __init__(self, scoring: Scoring, tracing: Tracing) -> None:
        self._scoring, self._tracing = scoring, tracing
        self._mended: dict[bool, dict[Slip, dict[str, CheckAttempt]]] = {False: {}, True: {}}

    @cached_property
    def _slips(self) -> list[Slip]:
        built = self._scoring.built
        if not isinstance(language := built.session.language, Explanations):
            return []
        supplied = {outline.file.text for outline in built.code.supplied}
        own = [outline for outline in built.code.outlines if outline.file.text not in supplied]
        # A file that was not built may be the very one that a misspelt import was meant for.
        found = islice(language.slips([*own, *built.unbuilt[:MOST_UNBUILT]]), MOST_SLIPS)
        paths = {outline.file.path for outline in own}
        return sorted((slip for slip in found if slip.finding.path in paths), key=lambda slip: not slip.certain)

    def explain(self, check: Check, result: CheckResult, failures: Sequence[CaughtFailure]) -> CheckResult:
        if result.status in ("passed", "blocked"):
            return result
        found = {
            index: slip
            for index, one in enumerate(failures)
            if (slip := next(self._slips_that_may_explain(check, one), None))
        }
        if not found:
            return result
        losses = losses_of(check, failures, result.points, found)
        # The check's hint and the general advice for a crash are guesses, and here we know better.
        crashes = [one for index in found for one in getattr(failures[index].error, "findings", ())]
        others = [replace(one, advice="") if one in crashes else one for one in result.findings]
        findings = (*dict.fromkeys(slip.finding for slip in found.values()), *others)
        hint = result.hint if len(found) < len(failures) else ""
        return with_cause(replace(result, findings=findings, hint=hint, losses=losses), losses[0])

    def _slips_that_may_explain(self, check: Check, failure: CaughtFailure) -> Iterator[Slip]:
        before, mended = self._scoring.quick.get(check.id), self._mended[check.hidden]
        if not before or isinstance(failure.error, Blocked) or str(failure.error) not in _messages(before):
            return  # A mended copy runs with the shortcuts, so it can be compared only with a run that had them.
        for slip in (slip for slip in self._slips if _may_explain(slip, failure)):
            trace = None if slip.is_declaration else self._tracing.of(check, failure)
            if trace and not trace.ran(slip.finding.path, slip.finding.line):
                continue
            control = dataclasses.replace(slip, mend=slip.control)
            helps = (len(mended) < MOST_MENDS or slip in mended) and self._does_mend_help(slip, check, failure)
            if helps and not (slip.control and self._does_mend_help(control, check, failure)):
                yield slip

    def _does_mend_help(self, slip: Slip, check: Check, failure: CaughtFailure) -> bool:
        mended = self._mended[check.hidden]
        if slip not in mended:
            mended[slip] = self._try_mend(slip, hidden=check.hidden)
        after = mended[slip].get(check.id)
        return after is not None and _helps(slip, failure, self._scoring.quick[check.id], after)

    def _try_mend(self, slip: Slip, *, hidden: bool) -> dict[str, CheckAttempt]:
        """How the mended work does in the checks. Empty if it changes no failure, or does worse anywhere."""
        scoring, own = self._scoring, self._scoring.built
        file = next(one.file for one in own.code.outlines if one.file.path == slip.finding.path)
        tried = [check for check in scoring.checks if check.hidden == hidden and check.id in scoring.quick]
        before = {check: scoring.quick[check.id] for check in tried}
        failed = {check: one for check, one in before.items() if any(_may_explain(slip, each) for each in one.failures)}
        with suppress(GraderFault), scoring.rebuilt(slip.mended(file)) if scoring.rebuilt else nullcontext() as built:
            if not built or len(built.session.build.errors) > len(own.session.build.errors):
                return {}
            after = self._rerun(failed, built) or {}
            is_changed = any(_messages(one) != _messages(scoring.quick[name]) for name, one in after.items())
            others = {check: one for check, one in before.items() if check not in failed and not _ran_away(one)}
            if is_changed and self._rerun(others, built) is not None:
                return after
        return {}

    def _rerun(self, before: Mapping[Check, CheckAttempt], built: BuiltSubmission) -> dict[str, CheckAttempt] | None:
        """None as soon as a check does worse. Once a runaway is seen to remain, no other is waited for."""
        again, after = Scoring(built, list(before), self._scoring.timer), dict[str, CheckAttempt]()
        for check, old in before.items():
            if _ran_away(old) and any(map(_ran_away, after.values())):
                continue
            view = again.quick_view(check, self._scoring.extras_for(check))
            new = again.guarded(check, view, partial(scored_attempt, check, view))
            earned = old.points(check) - old.forgiven  # A mend may let us judge what was forgiven.
            if not new or new.points(check) < earned or (_ran_away(new) and not _ran_away(old)):
                return None
            after[check.id] = new
        return after


def _may_explain(slip: Slip, failure: CaughtFailure) -> bool:
    """Whether the mend is worth its time. To wait for a runaway again is dear, so that takes a certain slip."""
    error = failure.error
    if isinstance(error, RanAway):
        return slip.certain
    if slip.hides_a_member and not (isinstance(error, ProgramFault) and error.is_missing):
        return False
    calls = [step.text for step in failure.transcript if step.kind == "call"][-3:]
    if slip.gives_nothing and not (isinstance(error, ProgramFault) or getattr(error, "wrong_line", None)):
        call, _, value = "".join(calls[-1:]).partition(" -> ")
        if re.search(rf"\b{re.escape(slip.gives_nothing)}\(", call) and not value:
            return True
    shown = "\n".join([str(error), *calls])
    return all(re.search(rf"\b{re.escape(clue)}", shown) for clue in slip.clues)


def _helps(slip: Slip, failure: CaughtFailure, before: CheckAttempt, after: CheckAttempt) -> bool:
    """The failure is gone. Unless the slip is plainly to blame, any new one must be another, and come later."""
    error = failure.error
    if str(error) in _messages(after) or _ran_away(after):
        return False
    place, is_named = (slip.finding.path, slip.finding.line), slip.clues and not slip.gives_nothing
    crashed_at = [(one.path, one.line) for one in error.findings[:1]] if isinstance(error, ProgramFault) else None
    if slip.certain or (crashed_at is not None and (is_named or place in crashed_at)):
        return True
    new = [one for one in after.failures if str(one.error) not in _messages(before)]
    return all(_progress(one) > _progress(failure) and _signature(one) != _signature(failure) for one in new)


def _messages(tried: CheckAttempt) -> list[str]:
    return [str(failure.error) for failure in tried.failures]


def _ran_away(tried: CheckAttempt) -> bool:
    return any(isinstance(failure.error, RanAway) for failure in tried.failures)


def _progress(failure: CaughtFailure) -> tuple[int, Position, int]:
    return failure.line, failure.position, len(failure.transcript)


def _signature(failure: CaughtFailure) -> tuple[int, str]:
    return failure.line, getattr(failure.error, "cause", "")
