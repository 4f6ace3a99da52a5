"""Runs one case of one check again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from grader.driver.cases import Cases
from grader.driver.console import Console
from grader.driver.program import attempt
from grader.errors import UsageError
from grader.grading.case_code import Case
from grader.grading.detection import detect
from grader.grading.engine import Engine, find_check
from grader.grading.judging import verdict
from grader.intake.submission import Submission
from grader.result import CheckResult, Step


@dataclass(frozen=True)
class Replay:
    verdict: CheckResult
    """Without a transcript: that is in `steps`."""
    steps: tuple[Step, ...]
    console: Console | None
    """For a dialogue: the same program under the same chance, at its start."""


@contextmanager
def replay(engine: Engine, submission: Submission, case: Case) -> Iterator[Replay]:
    check = find_check(engine.assignment, case.check)
    detected = detect(engine.assignment, submission, engine.options.language)
    if isinstance(detected, str):
        raise UsageError(detected)
    with engine.built(detected, case.seed) as subject:
        tried = attempt(check.function, subject, Cases(case.seed, check.id, case.plan))
        result = verdict(check, tried.setbacks, tried.earned, None)
        scene = tried.setbacks[0].scene if tried.setbacks else tried.last_scene
        steps = result.transcript or (tuple(scene.steps()[0]) if scene else ())
        console = Console(subject.dialogues, scene.launch, lenient=True) if isinstance(scene, Console) else None
        yield Replay(replace(result, transcript=()), steps, console)
