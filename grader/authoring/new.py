"""Starts an assignment from one of the examples in templates/new/."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from grader.assignment.loading import load_assignment
from grader.authoring.handout import committed_handout, handout_markdown
from grader.authoring.recording import outdated_recordings, save_recordings
from grader.errors import UsageError
from grader.languages.registry import LANGUAGES
from grader.resources import bundled
from grader.sandbox.isolation import NO_ISOLATION


def kinds() -> list[str]:
    return sorted(path.name for path in (bundled("templates") / "new").iterdir())


def new_assignment(folder: Path, kind: str, languages: Sequence[str]) -> None:
    """It is finished elsewhere first, so that a missing tool leaves nothing half made."""
    refuse_unless_empty(folder)
    example = bundled("templates") / "new" / kind
    if lacking := [name for name in languages if not (example / "starter" / name).is_dir()]:
        raise UsageError(
            f"checks cannot call a {kind} in {LANGUAGES[lacking[0]].title} directly. Leave out --kind, and supply a "
            "`main` of your own that calls the student's code."
        )
    left_out = {"__pycache__", *LANGUAGES} - set(languages)
    with tempfile.TemporaryDirectory() as scratch:
        draft = Path(scratch) / "assignment"
        copy_contents(example, draft, left_out)
        save_recordings(outdated_recordings(load_assignment(str(draft)), languages, NO_ISOLATION))
        assignment = load_assignment(str(draft))
        for language in languages:
            path = committed_handout(assignment, language)
            path.parent.mkdir(exist_ok=True)
            path.write_text(handout_markdown(assignment, language), encoding="utf-8", newline="\n")
        copy_contents(draft, folder, left_out)


def refuse_unless_empty(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and all(path.name == ".git" for path in folder.iterdir())):
        problem = "is not empty" if folder.is_dir() else "is a file"
        raise UsageError(f"{folder} {problem}. Name a new or an empty folder.")


def copy_contents(source: Path, target: Path, left_out: set[str]) -> None:
    """Contents alone: an installed package may be read-only, and the author's copy must not be."""
    made = [path for path in (target, *target.parents) if not os.path.lexists(path)][-1:]
    made += [target / path.name for path in source.iterdir() if not os.path.lexists(target / path.name)]
    try:
        for path in source.rglob("*"):
            relative = path.relative_to(source)
            if path.is_file() and not left_out & set(relative.parts):
                (target / relative).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, target / relative)
    except OSError as error:
        for path in made:
            with suppress(OSError):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
        raise UsageError(f"{target} cannot be written: {error.strerror}. Name another folder.") from None
