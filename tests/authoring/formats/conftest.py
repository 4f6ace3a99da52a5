import pytest

from tests.suites.courses import grading


@pytest.fixture(scope="module")
def grade(lab):
    with grading(lab) as grader:
        yield grader
