"""What `verify` suggests about an assignment's cases and recordings. None of it is a fault."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from grader.assignment.model import Assignment
from grader.assignment.recording_files import RecordedFile, Recording, read_recorded
from grader.authoring.mutant_behaviour import scripts_of
from grader.authoring.references import build_reference, solution_of
from grader.authoring.verdict import Verdict
from grader.grading.engine import Engine, Options
from grader.migrations.recordings import is_format_1_of
from grader.sandbox.isolation import Isolation
from grader.source.member_spelling import same_name

FEW_CASES = 10


def older_recordings(outdated: Mapping[Path, str | None]) -> Verdict | None:
    """A note, if these recordings still hold, and only ask less than a recording made today would."""
    for path, text in outdated.items():
        try:
            stored = read_recorded(path)
        except (ValueError, FileNotFoundError):
            return None
        fresh = msgspec.json.decode(text, type=RecordedFile).languages if text else {}
        if fresh.keys() != stored.keys() or not all(_still_holds(stored[name], fresh[name]) for name in fresh):
            return None
    return Verdict(
        "note",
        f"Recording again would make {', '.join(path.stem for path in outdated)} stricter",
        "These recordings are from an earlier Gradewright, and still hold. With --record, generated cases also relate "
        "their arguments, a tuple or a set does not pass for a list, what a function does to its arguments counts, "
        "and `after_each` also examines the objects that a method returns.",
    )


def _still_holds(stored: Recording, fresh: Recording) -> bool:
    old, new = stored.answers, fresh.answers
    if stored.reference != fresh.reference:
        return False
    if stored == fresh or is_format_1_of(old, new):
        return True
    unprobed = {key: _without_returned_objects(answer) for key, answer in new.items()}
    return old == unprobed != new or _lacks_only_drawn_cases(old, new) or _lacks_only_drawn_cases(old, unprobed)


def _without_returned_objects(answer: Any) -> Any:
    calls = [one and {key: one[key] for key in one if key != "then"} for one in answer.get("answers", ())]
    return {"answers": calls} if calls else answer


def _lacks_only_drawn_cases(stored: Mapping[str, Any], fresh: Mapping[str, Any]) -> bool:
    """If a fixed case is missing as well, grading the model answer will say so."""
    differing = [(answer, fresh.get(key, {})) for key, answer in stored.items() if answer != fresh.get(key)]
    return bool(differing) and all(
        "drawn" in old and all(case in new.get("drawn", ()) for case in old["drawn"]) for old, new in differing
    )


def case_advice(assignment: Assignment, language: str, isolation: Isolation) -> Iterator[Verdict]:
    """The model answer must pass its checks."""
    recorded = assignment.recordings[language].answers.values()
    calls = [(json.loads(key), answer) for answers in recorded for key, answer in answers.items()]
    calls = [(case, answer) for case, answer in calls if "call" in case]
    drawn = [case["call"].rpartition(".")[2] for case, answer in calls if "drawn" in answer]
    tried = _arguments_tried(assignment, language, isolation)
    few = [name for name in tried if len(tried[name]) < FEW_CASES and not any(same_name(name, one) for one in drawn)]
    if few:
        yield Verdict(
            "note",
            f"Only a few cases try {', '.join(f'{name} ({len(tried[name])})' for name in few)}",
            "Wrong programs often pass a few fixed cases. Describe the inputs, and --record draws some 60, as in\n"
            f'program.returns_as_reference("{assignment.classes[0]}", "{few[0]}", some.list_of(some.integer(0, 99)))',
        )


def _arguments_tried(assignment: Assignment, language: str, isolation: Isolation) -> dict[str, set[str]]:
    """For each function that the checks call with plain values, the different arguments that it gets."""
    with (
        Engine(assignment, Options(language=language, isolation=isolation)) as engine,
        build_reference(engine, solution_of(assignment, language)) as built,
    ):
        scripts = scripts_of(built, assignment.checks)
    tried: dict[str, set[str]] = {}
    for posted in (request for script in scripts for batch in script.requests for request in batch):
        verb, *rest = posted[posted[0] == "prepare" :]
        if verb == "call" and rest[2] and built.code.find_function(rest[1]) and '{"ref"' not in json.dumps(rest[2]):
            tried.setdefault(rest[1], set()).add(json.dumps(rest[2]))
    return tried
