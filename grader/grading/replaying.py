"""Runs one case of one check again."""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from grader.api.case_choices import Plan
from grader.api.console import Console
from grader.errors import UsageError
from grader.grading.case_code import CaseCode
from grader.grading.check_attempt import attempt
from grader.grading.check_results import verdict
from grader.grading.engine import Engine, find_check
from grader.grading.language_detection import detect
from grader.grading.tracing import Tracing, with_failing_line
from grader.intake.submission import Submission
from grader.result import CheckResult, Source, Step, TraceStep


@dataclass(frozen=True)
class Replay:
    verdict: CheckResult
    """Without a transcript: that is in `steps`."""
    steps: tuple[Step, ...]
    console: Console | None
    """For a dialogue: the same program under the same chance, at its start."""
    trace: Callable[[], tuple[TraceStep, ...]]
    """Gives the steps through the student's code, if the case fails."""
    sources: tuple[Source, ...]


@contextmanager
def replay(engine: Engine, submission: Submission, case: CaseCode) -> Iterator[Replay]:
    check = find_check(engine.assignment, case.check)
    detected = detect(engine.assignment, submission, engine.options.language)
    if isinstance(detected, str):
        raise UsageError(detected)
    with engine.scoring(detected, case.seed) as scoring, ExitStack() as stack:
        scoring.first_pass([check])
        own = next((extra for extra in scoring.extra_outputs if extra.check == check.id and case.plan == Plan()), None)
        side = scoring.built.for_checks(hidden=check.hidden)
        built = dataclasses.replace(side, session=side.session.plain(), extras=scoring.extras_for(check, own))
        stack.callback(built.session.close)
        tried = attempt(check, built, case.plan)
        result = verdict(check, tried.failures, tried.earned, None)
        scene = tried.failures[0].scene if tried.failures else tried.last_scene
        steps = result.transcript or (tuple(scene.steps()[0]) if scene else ())
        failure = next((one for one in tried.failures if one.transcript), None)
        trace = Tracing(built).of(check, failure) if failure else None
        result = with_failing_line(result, failure, trace) if failure and trace else result
        sources = tuple(Source(file.path, file.text) for file in built.session.build.sources)
        console = Console(built.dialogues, scene.launch, lenient=True) if isinstance(scene, Console) else None
        yield Replay(
            replace(result, transcript=()),
            steps,
            console,
            lambda: trace.steps(failure) if failure and trace else (),
            sources,
        )
