"""An assignment's reference solutions: the model answer, other correct ones, and faulty ones.

reference/<language>/solution/          the model answer
reference/<language>/correct/<name>/    a whole solution of another design
reference/<language>/faulty.toml        for each faulty one: the checks that it must fail, and how it differs
reference/<language>/faulty/<name>/     where there is one, the files to start from instead of the model answer
"""

import difflib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from grader.api.built_submission import BuiltSubmission
from grader.assignment.model import Assignment
from grader.assignment.recording_files import references_in
from grader.assignment.toml_file import TomlFile
from grader.errors import UsageError
from grader.grading.engine import Engine
from grader.grading.language_detection import detect
from grader.intake.files.reading import read_submission
from grader.intake.submission import Submission
from grader.languages.registry import suffixes
from grader.result import Result


@dataclass(frozen=True)
class Reference:
    language: str
    kind: Literal["solution", "correct", "faulty"]
    name: str
    submission: Submission
    fails: frozenset[str] = frozenset()
    """Exactly the checks that it must not pass."""

    def __str__(self) -> str:
        return f"{self.language}/solution" if self.kind == "solution" else f"{self.language}/{self.kind}/{self.name}"


class _Fault(msgspec.Struct, forbid_unknown_fields=True):
    fails: Annotated[list[str], msgspec.Meta(min_length=1)]
    edits: list[tuple[str, str]] = []
    """Each pair is a text that occurs exactly once, and what replaces it."""
    remove: list[str] = []


def not_passed(result: Result) -> frozenset[str]:
    return frozenset(check.id for check in result.checks if check.status != "passed")


def reference_folder(assignment: Assignment) -> Path:
    return references_in(assignment.folder, assignment.slug)


@contextmanager
def build_reference(engine: Engine, reference: Reference) -> Iterator[BuiltSubmission]:
    """Under the default seed. Raises UsageError unless all of it compiles."""
    folder = reference_folder(engine.assignment) / str(reference)
    detected = detect(engine.assignment, reference.submission, reference.language)
    if isinstance(detected, str):
        raise UsageError(f"{folder} holds no {reference.language} source. Put the model answer there.")
    with engine.built(detected, 0) as built:
        for error in built.session.build.errors:
            raise UsageError(f"{folder / error.where}: the reference does not compile: {error.message}")
        yield built


def solution_of(assignment: Assignment, language: str) -> Reference:
    folder = reference_folder(assignment) / language / "solution"
    if not folder.is_dir():
        raise UsageError(
            f"there is no reference solution in {folder}. Put one there. "
            "The bundled assignments have theirs only in a checkout of Gradewright."
        )
    return Reference(language, "solution", "solution", _read(folder, language, assignment))


def references_of(assignment: Assignment, language: str) -> list[Reference]:
    folder, solution = reference_folder(assignment) / language, solution_of(assignment, language)
    correct = [
        Reference(language, "correct", path.name, _read(path, language, assignment))
        for path in _folders(folder / "correct")
    ]
    return [solution, *correct, *_faulty_references(folder, solution, assignment)]


def _folders(parent: Path) -> list[Path]:
    return sorted(path for path in parent.glob("[!._]*"))


def _read(folder: Path, language: str, assignment: Assignment) -> Submission:
    return read_submission(folder, suffixes([language], assignment.known_languages))


def _faulty_references(folder: Path, solution: Reference, assignment: Assignment) -> list[Reference]:
    check_ids = {check.id for check in assignment.checks}
    path = folder / "faulty.toml"
    file = TomlFile(path) if path.exists() else None
    for own in _folders(folder / "faulty"):
        if not file or own.name not in file.table:
            raise UsageError(f'{path}, line 1: {own.name} has no entry. Add [{own.name}] with fails = ["a-check"].')
    if not file:
        return []
    found = []
    for name, table in file.table.items():
        own, fault = folder / "faulty" / name, file.convert(table, _Fault, name)
        if unknown := sorted(set(fault.fails) - check_ids):
            near = "".join(f" Did you mean `{one}`?" for one in difflib.get_close_matches(unknown[0], check_ids, n=1))
            raise file.mistake([name, "fails"], f"in [{name}], there is no check `{unknown[0]}`.{near}")
        base = _read(own, solution.language, assignment) if own.exists() else solution.submission
        submission = replace(_apply_fault(base, fault, file, name), student=name)
        found.append(Reference(solution.language, "faulty", name, submission, frozenset(fault.fails)))
    return found


def _apply_fault(submission: Submission, fault: _Fault, toml: TomlFile, name: str) -> Submission:
    if absent := set(fault.remove) - {file.path for file in submission.files}:
        raise toml.mistake([name, "remove"], f"in [{name}], there is no file {min(absent)} to remove.")
    files = [file for file in submission.files if file.path not in fault.remove]
    for old, new in fault.edits:
        if (count := sum(file.text.count(old) for file in files)) != 1:
            problem = f"the text {old!r} must occur exactly once in the solution, not {count} times"
            raise toml.mistake([name, "edits"], f"in [{name}], {problem}.")
        files = [replace(file, text=file.text.replace(old, new)) for file in files]
    return replace(submission, files=tuple(files))
