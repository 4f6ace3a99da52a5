"""Writing a small assignment, and grading source text against it with the real engine."""

import os
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

from grader.assignment.loading import load_assignment
from grader.authoring.references import solution_of
from grader.grading.engine import Engine, Options
from grader.intake.submission import SourceFile, Submission

ROOT = Path(__file__).resolve().parent.parent


def write_assignment(folder, checks, settings='main = "Main"'):
    """`checks` is the text of checks.py, less its imports from grader."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "assignment.toml").write_text(f'title = "A test"\n{dedent(settings)}\n')
    (folder / "checks.py").write_text(f"from grader import *\n{dedent(checks)}")
    return load_assignment(str(folder))


def submission(files, student="sample"):
    return Submission(student, tuple(SourceFile(path, dedent(text)) for path, text in files.items()))


def edited_solution(slug, language, *edits):
    """A bundled model answer's files. Each edit is a text that one of them holds, and what replaces it."""
    files = {file.path: file.text for file in solution_of(load_assignment(slug), language).submission.files}
    for old, new in edits:
        (path,) = [path for path, text in files.items() if old in text]
        files[path] = files[path].replace(old, new)
    return files


def grade(assignment, files, **options):
    with Engine(assignment, Options(**options)) as engine:
        return engine.grade(submission(files))


def check_named(result, check_id):
    return next(check for check in result.checks if check.id == check_id)


def run_grader(*arguments, cwd=None, env=None, typing=""):
    """The real command, in a process of its own."""
    environment = {**os.environ, "GITHUB_ACTIONS": "", **(env or {})}
    command = [sys.executable, "-m", "grader", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=environment, input=typing, capture_output=True, encoding="utf-8")
