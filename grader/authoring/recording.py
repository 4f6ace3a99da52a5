"""Runs the checks on the reference, and keeps what it prints and returns for those that compare with it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.assignment.importing import place_of, read_text
from grader.assignment.model import Assignment
from grader.assignment.recording_files import FOLDER, Recorded, Recording, read_recorded, recorded_text, solution_digest
from grader.authoring.references import build_reference, solution_of
from grader.compare.recordings import Draw, Inputs, Observe, Recordings, case_key
from grader.errors import GraderFault, UsageError, cause_of
from grader.grading.check_attempt import attempt
from grader.grading.check_results import raised_in
from grader.grading.engine import Engine, Options
from grader.running.chance import EDGE, Chance, derive
from grader.running.failures import Failure
from grader.sandbox.isolation import Isolation

CASES_UNDER_EVERY_CHANCE = 10
CHANCES = tuple(Chance(derive("record", first), first) for first in (EDGE, 0.3, 0.5, 0.7, 1 - EDGE))


@dataclass(frozen=True)
class _Recorder(Recordings):
    """This stands in for the recordings while the checks run on the model answer, and makes them."""

    numbers: Sequence[float] = ()
    taken: dict[str, dict[str, Recorded]] = field(default_factory=dict)

    def drawn(self, check: str, case: Inputs, draw: Draw) -> list[Any]:
        cases, key = draw(self.numbers), case_key(case)
        taken = self.taken.setdefault(check, {}).setdefault(key, Recorded(json.loads(key), {"drawn": cases}))
        if taken.answer["drawn"] != cases:
            raise GraderFault("the same description gave other cases before. A function in it must not use chance.")
        return cases

    def answer(self, check: str, case: Inputs, observe: Observe) -> object:
        cases, key = self.taken.setdefault(check, {}), case_key(case)
        # A program that uses chance shows it early, so later cases are played under the two extremes alone.
        chances = CHANCES if len(cases) < CASES_UNDER_EVERY_CHANCE else (CHANCES[0], CHANCES[-1])
        if key not in cases:
            cases[key] = Recorded(json.loads(key), _steady_answer(case, observe, chances))
        return cases[key].answer


def _steady_answer(case: Inputs, observe: Observe, chances: Sequence[Chance]) -> dict[str, object]:
    given = ", ".join(f"{name} {json.dumps(value)}" for name, value in case.items() if value)
    try:
        answers = [json.dumps(observe(chance)) for chance in chances]
    except Failure as failure:
        places = "".join(f" See {finding.where}." for finding in failure.findings[:1])
        raise GraderFault(f"it fails with {given}. {failure}{places}") from None
    if len(set(answers)) > 1:
        raise GraderFault(
            f"with {given}, what it does depends on chance or on the clock, so a correct program could do otherwise. "
            "Judge such a program by its rules, with `program.run` and `program.outcomes`."
        )
    answer: dict[str, object] = json.loads(answers[0])
    return answer


def _record(assignment: Assignment, language: str, isolation: Isolation) -> dict[str, Recording]:
    recorder = _Recorder(solution=assignment.recordings[language].solution, numbers=_numbers_in_solutions(assignment))
    with (
        Engine(assignment, Options(language=language, isolation=isolation)) as engine,
        build_reference(engine, solution_of(assignment, language)) as built,
    ):
        recording = replace(built, recordings=recorder)
        for check in assignment.checks:
            try:
                if raised := raised_in(attempt(check, recording)):
                    raise raised
            except UsageError:
                raise
            except (Exception, SystemExit) as error:
                where = place_of(error, assignment.folder)
                raise UsageError(f"{where}: cannot record the {language} reference: {cause_of(error)}") from error
    reference = solution_digest(assignment.folder, assignment.slug, assignment.known_languages[language]) or ""
    return {check: Recording(reference, list(cases.values())) for check, cases in recorder.taken.items()}


def _numbers_in_solutions(assignment: Assignment) -> list[float]:
    """The numbers in the model answers of all languages, so that each gets the same cases."""
    texts = [file.text for recordings in assignment.recordings.values() for file in recordings.solution()]
    found = re.findall(r"(?<![\w.])(-?)(\d[\d_]{0,24}(?:\.\d{1,12})?)", "\n".join(texts))
    numbers = {float(sign + digits.replace("_", "")) for minus, digits in found for sign in ("", minus)}
    return sorted(numbers, key=lambda number: (abs(number), number))


def uses_recordings(assignment: Assignment) -> bool:
    mentioned = any(re.search(r"_as_reference|\bsome\.\w", read_text(path)) for path in assignment.folder.glob("*.py"))
    return mentioned or any((assignment.folder / FOLDER).glob("*.json"))


def outdated_recordings(
    assignment: Assignment, languages: Sequence[str], isolation: Isolation
) -> dict[Path, str | None]:
    """Each file that differs from a fresh recording, with its new text, or None if no check needs it any more."""
    fresh = {language: _record(assignment, language, isolation) for language in languages}
    folder, ids = assignment.folder / FOLDER, {check.id for check in assignment.checks}
    paths = {*folder.glob("*.json"), *(folder / f"{check}.json" for checks in fresh.values() for check in checks)}
    outdated: dict[Path, str | None] = {}
    for path in sorted(paths):
        stored = _stored(path)
        kept = set(assignment.languages) - set(languages) if path.stem in ids else set()
        wanted = {name: recording for name, recording in stored.items() if name in kept}
        wanted |= {name: checks[path.stem] for name, checks in fresh.items() if path.stem in checks}
        if not wanted:
            outdated[path] = None
        elif wanted != stored:
            outdated[path] = recorded_text(wanted)
    return outdated


def _stored(path: Path) -> dict[str, Recording]:
    try:
        return read_recorded(path)
    except (ValueError, FileNotFoundError):
        return {}


def save_recordings(outdated: dict[Path, str | None]) -> None:
    for path, text in outdated.items():
        if text is None:
            path.unlink()
        else:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
