import shutil

import pytest

from tests.desk.course import Course, RunningDesk, Session


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    return Course.new(tmp_path_factory.mktemp("desk"))


@pytest.fixture
def course(graded_once, tmp_path):
    """A copy of the graded class, to mark and to grade again."""
    for name in ("class", "out"):
        shutil.copytree(graded_once.root / name, tmp_path / name)
    return Course(tmp_path, graded_once.assignment)


@pytest.fixture
def desk(course):
    """The instructor's session with a desk in this process."""
    session = Session.open(course.out)
    yield session
    session.desk.close()


@pytest.fixture
def start(course):
    """Starts the real command, on the loopback and a free port."""
    started = []

    def start_desk(*words):
        started.append(RunningDesk(course.out, *words))
        return started[-1]

    yield start_desk
    for running in started:
        running.kill()
