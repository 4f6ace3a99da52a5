"""What `check` and `replay` share: one student's work, and the options for running it."""

import argparse
import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.loading import KIT_FOLDER, assignment_in, load_assignment
from grader.assignment.model import Assignment
from grader.errors import UsageError
from grader.grading.engine import Options
from grader.intake.reading import read_submission
from grader.intake.submission import Submission
from grader.languages.registry import LANGUAGES, suffixes
from grader.sandbox.isolation import choose_isolation


@dataclass(frozen=True)
class Work:
    assignment: Assignment
    path: Path
    replay_prefix: str

    def read(self) -> Submission:
        ours, theirs = self.assignment.folder, self.path.resolve()
        if ours == theirs:
            raise UsageError(f"{self.path} is the assignment itself. Add the path of the work to check.")
        ignore = [KIT_FOLDER, *([ours.relative_to(theirs).as_posix()] if ours.is_relative_to(theirs) else [])]
        return read_submission(self.path, suffixes(self.assignment.languages), ignore=ignore)


def add_running_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", choices=list(LANGUAGES), help="instead of detecting it from the files")
    parser.add_argument("--no-sandbox", action="store_true", help="run the code without isolation")
    parser.add_argument("--show-hidden", action="store_true", help="show the inputs and messages of hidden checks")


def options_from(arguments: argparse.Namespace, seed: int = 0, only: tuple[str, ...] = ()) -> Options:
    isolation = choose_isolation(required=False, disabled=arguments.no_sandbox)
    return Options(seed, arguments.language, isolation, only, arguments.debug)


def find_work(assignment: str | None, path: str | None, language: str | None = None) -> Work:
    """In a kit both may be left out, and a lone argument that is no assignment is the path."""
    kit = next((folder for folder in (Path.cwd(), *Path.cwd().parents) if assignment_in(folder / KIT_FOLDER)), None)
    if kit and path is None and not (assignment and (assignment_in(Path(assignment)) or not Path(assignment).exists())):
        assignment, path = os.path.relpath(kit), assignment
    if assignment is None:
        raise UsageError(
            "name the assignment, as in `grader check ASSIGNMENT PATH`. `grader list` shows the bundled ones."
        )
    loaded = load_assignment(assignment)
    path = path or (assignment if assignment_in(Path(assignment, KIT_FOLDER)) else ".")
    if not Path(path).exists():
        raise UsageError(f"there is no file or folder {path}. Give the path of the work to check.")
    words = ["grader", "replay", *(["--language", language] if language else []), assignment, path]
    return Work(loaded, Path(path), " ".join(map(_quoted, words)))


def _quoted(word: str) -> str:
    if sys.platform == "win32":
        return f'"{word}"' if set(word) & set(" &()^;,") else word
    return shlex.quote(word)
