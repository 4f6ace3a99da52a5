"""Python work as a check sees it, in the sandbox and under the usual limits."""

from contextlib import ExitStack
from dataclasses import replace

import pytest

from grader.api.case_choices import Cases, Plan
from grader.api.program import Program
from grader.api.scorecard import Scorecard
from grader.grading.engine import Engine, Options
from grader.grading.language_detection import detect
from grader.intake.submission import SourceFile, Submission
from grader.sandbox.isolation import choose_isolation
from tests.support import write_assignment

CHECKS = '@check("Unused", points=1)\ndef unused(program): program.run()'


def work(files):
    """Each file that is no source is data."""
    sources = tuple(SourceFile(path, text) for path, text in files.items() if path.endswith((".py", ".ipynb")))
    data = {path: text.encode() for path, text in files.items() if not path.endswith((".py", ".ipynb"))}
    return Submission("sample", sources, data=data)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    assignment = write_assignment(tmp_path_factory.mktemp("assignment"), CHECKS)
    with Engine(assignment, Options(isolation=choose_isolation(required=True), debug=True)) as engine:
        yield engine


@pytest.fixture
def program_of(engine):
    """Takes the files, or the text of main.py. With `plain`, the host is that of a second opinion."""
    with ExitStack() as stack:

        def build(files, *, plain=False):
            handed_in = work({"main.py": files} if isinstance(files, str) else files)
            built = stack.enter_context(engine.built(detect(engine.assignment, handed_in, None)))
            assert not built.session.build.errors
            if plain:
                built = replace(built, session=built.session.plain())
                stack.callback(built.session.host.close)
            return Program(built, Cases(0, "test", Plan()), Scorecard())

        yield build
