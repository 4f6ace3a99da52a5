import pytest

from grader.assignment.loading import load_assignment
from grader.grading.engine import Engine, Options
from grader.grading.shrinking import Shrinker
from grader.grading.slip_search import SlipFinder
from grader.grading.tracing import Tracing
from grader.sandbox.isolation import choose_isolation


def pytest_collection_modifyitems(items):
    """The long tests go first, so that the run does not end with one core on one of them."""
    items.sort(key=lambda item: not item.get_closest_marker("long"))


@pytest.fixture
def marks_only(monkeypatch):
    """Leaves out the runs that only explain a failure. They come after the marks are settled."""
    monkeypatch.setattr(Shrinker, "shrink", lambda self: None)
    monkeypatch.setattr(Shrinker, "ordinary_case", lambda self: "")
    monkeypatch.setattr(SlipFinder, "explain", lambda self, check, result, failures: result)
    monkeypatch.setattr(Tracing, "of", lambda self, check, failure: None)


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
