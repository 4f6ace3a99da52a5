import dataclasses

import pytest

from grader.grading.engine import Engine, Options
from tests.sandbox.misbehaviour import greeting_assignment
from tests.support import submission


@pytest.fixture(scope="session")
def greeting(tmp_path_factory):
    return greeting_assignment(tmp_path_factory.mktemp("greeting"))


@pytest.fixture(scope="session")
def graded(greeting):
    """Grades files under an isolation. One engine serves every test, to keep its compiler warm."""
    with Engine(greeting, Options(debug=True)) as engine:

        def grade(files, isolation, assignment=greeting):
            fresh = Engine(assignment, dataclasses.replace(engine.options, isolation=isolation))
            fresh._tools = engine._tools
            result = fresh.grade(submission(files))
            assert (result.status, result.isolation) == ("graded", isolation.name), result
            return result

        yield grade
