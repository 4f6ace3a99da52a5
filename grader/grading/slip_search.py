"""Finds the slip in the source that lies behind a failure."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from msgspec.structs import replace

from grader.api.built_submission import BuiltSubmission
from grader.api.objects.object_run import ObjectRun
from grader.api.scorecard import CaughtFailure
from grader.grading.losses import mistake_key, with_cause
from grader.languages.capabilities import Explanations
from grader.result import CheckResult, Loss
from grader.running.failures import Failure
from grader.source.slips import GAVE_NOTHING, Slip

MOST_SLIPS = 200
MOST_NOTES = 3
MOST_UNBUILT = 20


class SlipFinder:
    """A slip is named under a failure only if the failure shows all of its signs."""

    def __init__(self, built: BuiltSubmission) -> None:
        self._built = built
        self._mentioned: set[Slip] = set()

    @cached_property
    def _slips(self) -> list[Slip]:
        language = self._built.session.language
        if not isinstance(language, Explanations):
            return []
        supplied = {outline.file.text for outline in self._built.code.supplied}
        own = [outline for outline in self._built.code.outlines if outline.file.text not in supplied]
        # A file that was not built may be the very one that a misspelt import was meant for.
        found = language.slips([*own, *self._built.unbuilt[:MOST_UNBUILT]])
        paths = {outline.file.path for outline in own}
        return [slip for slip in islice(found, MOST_SLIPS) if slip.finding.path in paths]

    def explain(self, result: CheckResult, failures: Sequence[CaughtFailure]) -> CheckResult:
        if result.status in ("passed", "blocked"):
            return result
        evidence = _evidence(result, failures[0])
        fitting = [slip for slip in self._slips if all(re.search(sign, evidence) for sign in slip.signs)]
        if not fitting:
            return result
        slip = fitting[0]
        self._mentioned.update(fitting)
        # The general advice for a crash is a guess, and here we know better.
        others = [replace(finding, advice="") for finding in result.findings]
        first, *rest = result.losses
        loss = Loss(first.points, mistake_key(slip.cause), slip.cause, first.message, slip.finding)
        return with_cause(replace(result, findings=(slip.finding, *others), hint="", losses=(loss, *rest)), loss)

    def unmentioned(self) -> tuple[str, ...]:
        """Slips that are mistakes whatever the task, though no failure pointed to them."""
        left = [slip.finding for slip in self._slips if slip.certain and slip not in self._mentioned]
        return tuple(f"Look at {one.where}. {one.message}. {one.advice}" for one in left[:MOST_NOTES])


def _evidence(result: CheckResult, failure: CaughtFailure) -> str:
    """The failure's message, the functions that a crash passed through, and the last calls that were made."""
    error, scene = failure.error, failure.scene
    calls = [step.text for step in failure.transcript if step.kind == "call"][-3:]
    lines = [str(error), *(finding.message for finding in result.findings), *calls]
    about_printing = isinstance(error, Failure) and error.wrong_line is not None
    went_on = any(step.kind == "remark" for step in failure.transcript[-1:])  # With calls that are not shown.
    if isinstance(scene, ObjectRun) and calls and " -> " not in calls[-1] and not about_printing and not went_on:
        lines.append(f"{GAVE_NOTHING} {calls[-1]}")
    return "\n".join(line[:2000] for line in lines)
