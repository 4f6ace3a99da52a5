import shutil

import pytest
from playwright.sync_api import sync_playwright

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


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    assert path, "These tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a link in a browser of its own. The test fails on a script's error, or a request to anywhere else."""
    pages, errors, requests = [], [], []

    def open_page(url):
        pages.append(page := browser.new_page(viewport={"width": 1366, "height": 768}))
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: errors.append(error))
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert errors == []
    assert all(url.startswith("http://127.0.0.1:") for url in requests if url.startswith("http"))
