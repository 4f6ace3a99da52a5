"""What one attempt at a check has earned, and where it has failed."""

from collections.abc import Sequence
from dataclasses import dataclass
from traceback import walk_tb
from typing import Any

from grader.api import transcript
from grader.api.case_choices import Position
from grader.api.console import Console
from grader.api.objects.object_run import ObjectRun
from grader.api.wrong_result_types import ResultLog
from grader.result import Step
from grader.running.failures import Blocked, Failure, ProgramFault, RanAway
from grader.running.run_script import Script
from grader.suites.failure_context import SuiteScene

Scene = Console | ObjectRun | SuiteScene
Judge = tuple[Any, ...]
"""A check or another function of the program, followed by its other arguments."""


@dataclass(frozen=True)
class CaughtFailure:
    """A failure inside a check, with the scene as it was at that moment."""

    error: AssertionError
    transcript: tuple[Step, ...]
    position: Position
    scene: Scene | None
    line: int
    lost: float = 0
    """The points of its part or its case that it costs."""
    script: Script | None = None
    """The run in which it happened. The transcript shows that run, less its quiet calls."""
    rests_on: Sequence[Judge] = ()


class Scorecard:
    """The points and failures of one attempt at a check."""

    def __init__(self) -> None:
        self.earned = 0.0
        """The points of the parts that passed, and the shares of those that were nearly right."""
        self.failures: list[CaughtFailure] = []
        self.rested_on: list[Judge] = []
        """All that the parts named, whether they failed or not."""
        self.results = ResultLog()
        self.scene: Scene | None = None
        """The dialogue or the calls that a failure would be shown with."""

    def show(self, scene: Scene | None) -> None:
        self.scene = scene

    def earn(self, points: float) -> None:
        self.earned += points

    def as_failure(self, error: Exception) -> AssertionError | None:
        """None if the exception is the check's own fault."""
        return error if isinstance(error, AssertionError) else self.results.explain(error)

    def fail(self, error: Exception, position: Position, points: float, rests_on: Sequence[Judge] = ()) -> None:
        """`points` is what was at stake. Raises `error` again if it is the check's own fault."""
        scene, failure = self.scene, self.as_failure(error)
        if failure is None:
            raise error
        steps: tuple[Step, ...] = ()
        about_source = isinstance(failure, Failure) and failure.findings and not isinstance(failure, ProgramFault)
        if scene and (isinstance(scene, SuiteScene) or not about_source):
            every, latest = scene.steps()
            wrong_line = failure.wrong_line if isinstance(failure, Failure) else None
            if isinstance(scene, Console) and isinstance(failure, ProgramFault):
                latest = len(every) - 1
            elif isinstance(scene, Console) and wrong_line is None:
                latest = transcript.reply_at_fault(every, latest, str(failure))
            steps = transcript.marked(every, latest, wrong_line)
        kept = points * failure.share if isinstance(failure, Failure) else 0
        self.earned += kept
        script = scene.script() if isinstance(scene, Console | ObjectRun) and not about_source else None
        caught = CaughtFailure(failure, steps, position, scene, _origin(error), points - kept, script, rests_on)
        self.failures.append(caught)


def follows_from(error: AssertionError, fault: AssertionError) -> bool:
    """Whether two failures may be one mistake: two wrong answers, two runaways, or the very same crash."""
    if any(isinstance(one, Blocked) or (isinstance(one, ProgramFault) and one.is_missing) for one in (error, fault)):
        return False
    if isinstance(error, RanAway):  # Where it was stopped is a matter of luck, and must not decide a mark.
        return isinstance(fault, RanAway)
    if isinstance(error, ProgramFault) and isinstance(fault, ProgramFault):
        places = [[finding.where for finding in one.findings[:1]] for one in (error, fault)]
        return bool(error.findings) and error.kind == fault.kind and places[0] == places[1]
    return not isinstance(error, ProgramFault) and not isinstance(fault, ProgramFault)


def _origin(error: Exception) -> int:
    """The last line of the assignment's own code that the exception passed through."""
    lines = [
        line
        for frame, line in walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] not in ("grader", "contextlib")
    ]
    return lines[-1] if lines else 0
