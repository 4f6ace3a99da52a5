"""Moving a small course with the real command, and grading work on the assignment that it makes."""

import os
from contextlib import contextmanager
from textwrap import dedent
from xml.etree import ElementTree

import pytest

from grader.assignment.loading import load_assignment
from grader.cli.main import main
from grader.grading.engine import Engine, Options
from grader.sandbox.isolation import choose_isolation
from tests.release.kits import write
from tests.support import submission

PLAIN_PYTEST = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": ""}
SANDBOXES = ["bubblewrap", "landlock"]
ROLLS = """
    from grader import check

    def roll(program, chance):
        return int(program.run(chance).send(10))

    @check("Each face can be rolled", points=1)
    def rolls(program):
        seen = sorted(program.outcomes(roll, expected=range(11, 17)))
        assert seen == [11, 12, 13, 14, 15, 16], f"We saw {seen}."
"""


def new(folder, tests, solution, *libraries):
    """Returns the exit code. The assignment is `folder / "lab"`."""
    folders = ["--tests", write(folder / "given", tests), "--solution", write(folder / "answer", solution)]
    options = [word for one in libraries for word in ("--library", one)]
    return main(["new", *map(str, [folder / "lab", *folders, *options])])


def adopted(folder, tests, solution, *libraries, rules=""):
    assert new(folder, tests, solution, *libraries) == 0
    with (folder / "lab/assignment.toml").open("a") as settings:
        settings.write(dedent(rules))
    return folder / "lab"


def with_seconds(lab, seconds):
    """So that an endless loop costs the test run little."""
    settings = lab / "assignment.toml"
    rows = [
        f"cpu_seconds = {seconds}" if row.startswith("cpu_seconds") else row for row in settings.read_text().split("\n")
    ]
    settings.write_text("\n".join(rows))
    return lab


class Grader:
    def __init__(self, engine):
        self.assignment = engine.assignment
        self._engine = engine

    def __call__(self, files, **options):
        return self._engine.grade(submission(files), **options)

    def verdicts(self, files):
        """Whether each test passed, by the name that its framework gives it."""
        tests = self.assignment.from_suite
        return {tests[check.id].name: check.status == "passed" for check in self(files).checks}


@contextmanager
def grading(lab, isolation=None):
    options = Options(isolation=isolation or choose_isolation(required=True), debug=True)
    with Engine(load_assignment(str(lab)), options) as engine:
        yield Grader(engine)


def edited(files, *edits):
    """Each edit is a text that one of the files holds, and what replaces it."""
    files = dict(files)
    for old, changed in edits:
        (path,) = [path for path, text in files.items() if old in text]
        files[path] = files[path].replace(old, changed)
    return files


def first_is_quick(cases):
    """The others run only in the full suite."""
    first, *others = cases
    return [first, *(pytest.param(case, marks=pytest.mark.full) for case in others)]


def lost(result):
    assert result.status == "graded", result.message
    return {check.id: check for check in result.checks if check.status != "passed"}


def reported(*reports):
    """From JUnit XML: each case's class, its name, and whether it passed."""
    for case in (case for report in reports for case in ElementTree.parse(report).iter("testcase")):
        passed = not any(child.tag in ("failure", "error", "skipped") for child in case)
        yield case.get("classname"), case.get("name"), passed
