"""Small assignments on disk, for the tests of the kit."""

from textwrap import dedent

from grader.assignment.loading import load_assignment
from grader.kit.recording import outdated_recordings, save_recordings
from grader.sandbox.isolation import NO_ISOLATION
from tests.support import write_assignment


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
