from contextlib import ExitStack
from dataclasses import replace

import pytest

from grader.api.case_choices import Cases, Plan
from grader.api.program import Program
from grader.api.scorecard import Scorecard
from grader.grading.engine import Engine, Options
from grader.grading.language_detection import detect
from grader.sandbox.isolation import choose_isolation
from grader.sandbox.limits import Limits
from tests.support import submission, write_assignment


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    checks = '@check("Unused", points=1)\ndef unused(program): program.run()'
    assignment = write_assignment(tmp_path_factory.mktemp("assignment"), checks)
    assignment = replace(assignment, limits=Limits(cpu_seconds=1, memory_mb=64, output_kb=64))
    with Engine(assignment, Options(isolation=choose_isolation(required=True))) as engine:
        yield engine


@pytest.fixture
def program_of(engine):
    """Builds source text, and gives the Program that a check would get."""
    with ExitStack() as stack:

        def build(language, source):
            work = submission({"Main.java" if language == "java" else "main.py": source})
            built = stack.enter_context(engine.built(detect(engine.assignment, work, None)))
            assert not built.session.build.errors
            return Program(built, Cases(0, "test", Plan()), Scorecard())

        yield build
