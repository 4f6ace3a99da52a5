"""Small assignments on disk, for the tests of loading and of the kit."""

from contextlib import contextmanager
from textwrap import dedent

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.recording import outdated_recordings, save_recordings
from grader.errors import UsageError
from grader.sandbox.isolation import NO_ISOLATION
from tests.support import grade, write_assignment


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text), encoding="utf-8")


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def draft(folder, body, solution, settings=""):
    """A Python assignment whose one check, `same`, has this body."""
    write(folder, {"reference/python/solution/main.py": solution})
    checks = f'@check("Same", points=1)\ndef same(program):\n    {body}\n'
    return write_assignment(folder, checks, f'main = "Main"\nlanguages = ["python"]\n{settings}')


def recorded(assignment):
    save_recordings(outdated_recordings(assignment, assignment.languages, NO_ISOLATION))
    return load_assignment(str(assignment.folder))


def verdict(assignment, source):
    result = grade(assignment, {"main.py": source})
    assert result.status == "graded", result.message
    return result.checks[0]


@contextmanager
def marked_mistake(folder, path, added, said):
    """Adds to one file of a draft. The block must then refuse the line that is marked `#!`, in these words."""
    draft(folder, "pass", "pass")
    text = ((folder / path).read_text() if (folder / path).exists() else "") + added + "\n"
    write(folder, {path: text})
    with pytest.raises(UsageError) as mistake:
        yield
    line = text.partition("#!")[0].count("\n") + 1
    assert str(mistake.value).startswith(f"{folder / path}, line {line}: ")
    assert said in str(mistake.value)
