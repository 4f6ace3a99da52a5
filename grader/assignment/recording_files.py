"""The files in data/recorded/: one for each check, so that a kit can leave out those of hidden checks."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from grader.assignment.importing import read_text
from grader.compare.recordings import Recordings, case_key, digest
from grader.intake.submission import SourceFile
from grader.languages.language import Language
from grader.migrations.recordings import converted

FORMAT = 2
FOLDER = "data/recorded"


class Recorded(msgspec.Struct, frozen=True):
    case: dict[str, Any]
    answer: dict[str, Any]


class Recording(msgspec.Struct, frozen=True):
    reference: str
    """The digest of the model answer that it was made from."""
    cases: list[Recorded]

    @property
    def answers(self) -> dict[str, Any]:
        """By the key of each case."""
        return {case_key(one.case): one.answer for one in self.cases}


class RecordedFile(msgspec.Struct, frozen=True):
    format: int
    languages: dict[str, Recording]


def references_in(folder: Path, slug: str) -> Path:
    """Inside the assignment's folder; or, to keep solutions out of a package, in `reference/<slug>` two levels up."""
    inside, apart = folder / "reference", folder.parent.parent / "reference" / slug
    return apart if apart.is_dir() and not inside.is_dir() else inside


def solution_files(folder: Path, slug: str, language: Language) -> list[SourceFile]:
    solution = references_in(folder, slug) / language.name / "solution"
    paths = sorted(path for path in solution.rglob("[!.]*") if path.name.endswith(language.suffixes))
    return [SourceFile(path.relative_to(solution).as_posix(), read_text(path)) for path in paths]


def solution_digest(folder: Path, slug: str, language: Language) -> str | None:
    """None where the reference is not at hand, as in a kit."""
    texts = sorted(file.text for file in solution_files(folder, slug, language))
    return digest("\0".join(texts).encode()) if texts else None


def read_recorded(path: Path) -> dict[str, Recording]:
    """Raises ValueError, saying what is wrong with the file."""
    try:
        file = msgspec.json.decode(read_text(path), type=RecordedFile)
    except msgspec.MsgspecError as error:
        raise ValueError(f"{FOLDER}/{path.name} is damaged ({error}).") from None
    if file.format > FORMAT:
        raise ValueError(f"{FOLDER}/{path.name} was made by a later Gradewright.")
    return file.languages


def recorded_text(languages: Mapping[str, Recording]) -> str:
    """One case on each line, for the author to read and for version control to compare."""

    def block(name: str, recording: Recording) -> str:
        cases = ",\n".join(
            f"  {msgspec.json.format(msgspec.json.encode(one), indent=0).decode()}" for one in recording.cases
        )
        return f' "{name}": {{"reference": "{recording.reference}", "cases": [\n{cases}\n ]}}'

    blocks = ",\n".join(block(name, languages[name]) for name in sorted(languages))
    return f'{{"format": {FORMAT}, "languages": {{\n{blocks}\n}}}}\n'


def load_recordings(folder: Path, slug: str, language: Language) -> Recordings:
    """Trouble with a file is kept for the check that needs it, so that `verify --record` can still mend it."""
    paths = sorted((folder / FOLDER).glob("*.json"))
    current = solution_digest(folder, slug, language) if paths else None
    answers, unusable = {}, {}
    for path in paths:
        try:
            recording = read_recorded(path).get(language.name)
        except ValueError as error:
            unusable[path.stem] = str(error)
            continue
        if recording and current not in (None, recording.reference):
            unusable[path.stem] = f"The {language.name} reference has changed since {FOLDER}/{path.name} was recorded."
        elif recording:
            answers[path.stem] = converted(recording.answers)
    return Recordings(answers, unusable, partial(solution_files, folder, slug, language))
