"""What a released kit holds, and telling its files from the student's work."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from grader.assignment.loading import KIT_FOLDER, assignment_in
from grader.assignment.model import Assignment
from grader.errors import UsageError
from grader.intake.files.reading import read_submission
from grader.intake.submission import Submission
from grader.languages.capabilities import outlines_of
from grader.languages.duplicate_files import plain_stem, squashed
from grader.languages.registry import suffixes

FORMAT = 1
MANIFEST = f"{KIT_FOLDER}/kit.json"


class Manifest(msgspec.Struct, frozen=True):
    format: int
    files: dict[str, str]
    """Each released path with its digest, which tells what we wrote from what someone has edited."""


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def manifest_of(files: Mapping[str, bytes]) -> bytes:
    manifest = Manifest(FORMAT, {path: digest(files[path]) for path in sorted(files)})
    return msgspec.json.format(msgspec.json.encode(manifest), indent=2) + b"\n"


def released_files(kit: Path) -> dict[str, str]:
    """Empty where there is no manifest to trust: no mark depends on it."""
    try:
        return msgspec.json.decode((kit / MANIFEST).read_bytes(), type=Manifest).files
    except (OSError, msgspec.MsgspecError):
        return {}


def kit_around(folder: Path) -> Path | None:
    return next((place for place in (folder, *folder.parents) if assignment_in(place / KIT_FOLDER)), None)


def read_work(assignment: Assignment, path: Path, encoding: str | None = None) -> Submission:
    """One student's work, without the assignment's own files if they lie in it."""
    ours, theirs = assignment.folder, path.resolve()
    if ours == theirs:
        raise UsageError(f"{path} is the assignment itself. Add the path of the work to check.")
    wanted = suffixes(assignment.languages, assignment.known_languages)
    ignore = [KIT_FOLDER, *([ours.relative_to(theirs).as_posix()] if ours.is_relative_to(theirs) else [])]
    if not assignment_in(theirs / KIT_FOLDER):
        return read_submission(path, wanted, ignore=ignore, encoding=encoding)
    released = released_files(theirs)
    ignore += [name for name in released if not name.endswith(tuple(wanted))]
    ignore += [entry.name for entry in theirs.glob(".*")]
    ignore += [(Path(name).parent / "__pycache__").as_posix() for name in released]
    return _without_examples(assignment, read_submission(path, wanted, ignore=ignore, encoding=encoding))


def _without_examples(assignment: Assignment, submission: Submission) -> Submission:
    """A supplied program that only tries the work out is never built, and is not worth a note."""
    examples = [
        outline.file
        for name, supplied in assignment.supplied.items()
        if (present := [file for file in supplied if file in submission.files])
        for outline in outlines_of(assignment.known_languages[name], present)
        if outline.has_main and squashed(plain_stem(outline.file.path)) not in map(squashed, assignment.classes)
    ]
    return replace(submission, files=tuple(file for file in submission.files if file not in examples))
