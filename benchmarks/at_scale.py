"""Whole classes: every assignment, the sandbox's share, a rerun, and ten times the students."""

import os
import shutil
import statistics
import time
from pathlib import Path

from benchmarks.classes import write_class
from benchmarks.meter import COLUMNS, ENVIRONMENT, columns, grade, spread
from grader.assignment.loading import bundled_slugs

SLUG = "random-guess-game"
LANGUAGES = ["java", "python"]
SMALL, LARGE = 300, 3000


def assignments(folder: Path, repeats: int):
    yield ("Class of 50", "Language", *COLUMNS)
    for slug in bundled_slugs():
        for language in LANGUAGES if slug != SLUG else []:
            source = write_class(folder / slug / language, slug, [language], 50)
            costs = [grade(slug, source, folder / "results") for _ in range(repeats)]
            yield (slug, language.title(), *columns(costs, 50))


def sandbox(folder: Path, repeats: int):
    yield ("Class of 100, both languages", *COLUMNS, "Wall time, against none")
    source = write_class(folder / "class", SLUG, LANGUAGES, 100)
    costs = {"none": [], "bubblewrap": [], "landlock": []}
    for _ in range(repeats):
        for mechanism, measured in costs.items():
            ENVIRONMENT["GRADER_SANDBOX"] = mechanism
            measured.append(grade(SLUG, source, folder / "results", *["--no-sandbox"] * (mechanism == "none")))
    del ENVIRONMENT["GRADER_SANDBOX"]
    walls = {mechanism: statistics.median(cost.wall for cost in measured) for mechanism, measured in costs.items()}
    for mechanism, measured in costs.items():
        yield (mechanism, *columns(measured, 100), f"{walls[mechanism] / walls['none'] - 1:+.1%}")


def rerun(folder: Path, repeats: int):
    yield ("Class of 300", "Wall, s")
    source = write_class(folder / "class", SLUG, LANGUAGES, 300)
    grade(SLUG, source, folder / "results")
    walls = [grade(SLUG, source, folder / "results", afresh=False).wall for _ in range(repeats)]
    yield ("Run again, with nothing changed", spread(walls))


def scale(folder: Path, repeats: int):
    """The large class takes minutes, so it is graded once, between runs of the small one."""
    sizes = [SMALL, LARGE, *[SMALL] * (repeats - 1)]
    sources = {size: write_class(folder / str(size), SLUG, LANGUAGES, size) for size in (SMALL, LARGE)}
    costs = [(size, grade(SLUG, sources[size], folder / f"results-{size}")) for size in sizes]
    yield ("Students, both languages", *COLUMNS, "Wall for each, ms", "Dashboard opens, s")
    for size in sources:
        measured = [cost for graded, cost in costs if graded == size]
        openings = [_seconds_to_open(folder / f"results-{size}" / "index.html") for _ in range(repeats)]
        yield (
            size,
            *columns(measured, size),
            spread([1000 * one.wall / size for one in measured], 0),
            spread(openings),
        )


def _seconds_to_open(page_path: Path) -> float:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), chromium_sandbox=os.geteuid() != 0
        )
        page = browser.new_page()
        began = time.perf_counter()
        page.goto(page_path.as_uri())
        page.evaluate("new Promise(painted => requestAnimationFrame(() => setTimeout(painted)))")
        return time.perf_counter() - began
