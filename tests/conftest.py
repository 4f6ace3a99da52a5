import pytest

from grader.assignment.loading import load_assignment
from grader.grading.engine import Engine, Options
from grader.sandbox.isolation import choose_isolation


@pytest.fixture(scope="session")
def bundled_engine():
    """Gives the sandboxed engine of a bundled assignment, whose compiler stays warm for the whole test run."""
    engines = {}
    isolation = choose_isolation(required=True)

    def engine_for(slug):
        if slug not in engines:
            engines[slug] = Engine(load_assignment(slug), Options(isolation=isolation, debug=True))
        return engines[slug]

    yield engine_for
    for engine in engines.values():
        engine.close()
