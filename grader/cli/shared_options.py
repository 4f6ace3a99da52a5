"""What `check` and `replay` share: one student's work, and the options for running it."""

import argparse
import os
from dataclasses import dataclass
from pathlib import Path

from grader.assignment.kit import kit_around, read_work
from grader.assignment.loading import KIT_FOLDER, SETTINGS, assignment_in, load_assignment
from grader.assignment.model import Assignment
from grader.assignment.settings import SettingsFile
from grader.errors import UsageError
from grader.grading.case_code import replay_command
from grader.grading.engine import Options
from grader.intake.files.encoding import ENCODING_HELP, codec_named
from grader.intake.submission import Submission
from grader.sandbox.isolation import choose_isolation


@dataclass(frozen=True)
class Work:
    assignment: Assignment
    path: Path
    replay_prefix: str
    encoding: str | None = None

    def read(self) -> Submission:
        return read_work(self.assignment, self.path, self.encoding)


def add_running_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", help="instead of detecting it from the files")
    parser.add_argument("--encoding", metavar="NAME", help=ENCODING_HELP)
    parser.add_argument("--no-sandbox", action="store_true", help="run the code without isolation")
    parser.add_argument("--show-hidden", action="store_true", help="show the inputs and messages of hidden checks")


def options_from(arguments: argparse.Namespace, seed: int = 0, only: tuple[str, ...] = ()) -> Options:
    isolation = choose_isolation(required=False, disabled=arguments.no_sandbox)
    return Options(seed, arguments.language, isolation, only, arguments.debug)


def find_work(
    assignment: str | None, path: str | None, language: str | None = None, encoding: str | None = None
) -> Work:
    """In a kit both may be left out, and a lone argument that is no assignment is the path."""
    if kit := kit_around(Path.cwd()):
        top = os.path.relpath(kit)
        if assignment is None or _names_the_kit(assignment, kit):
            assignment = top
        elif path is None and Path(assignment).exists() and not assignment_in(Path(assignment)):
            assignment, path = top, assignment
    if assignment is None:
        raise UsageError(
            "name the assignment, as in `grader check ASSIGNMENT PATH`. `grader list` shows the bundled ones."
        )
    loaded = load_assignment(assignment)
    path = path or (assignment if assignment_in(Path(assignment, KIT_FOLDER)) else ".")
    if not Path(path).exists():
        raise UsageError(f"there is no file or folder {path}. Give the path of the work to check.")
    flags = [*(["--language", language] if language else []), *(["--encoding", encoding] if encoding else [])]
    return Work(loaded, Path(path), replay_command(*flags, assignment, path), codec_named(encoding))


def _names_the_kit(word: str, kit: Path) -> bool:
    """An instructor's report names the assignment by its slug, which a student has only as this kit."""
    return not assignment_in(Path(word)) and word == SettingsFile(kit / KIT_FOLDER / SETTINGS).settings.slug
