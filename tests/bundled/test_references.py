"""Every bundled assignment passes `verify`, and each faulty reference gets the feedback that was read and kept.

After a change to feedback, run this file with UPDATE_FEEDBACK=1 and `-m ""`, and read the diff as a beginner would.
"""

import os

import pytest

from grader.assignment.loading import bundled_slugs
from grader.authoring.references import references_of
from grader.authoring.verify_pool import VerifyPool
from grader.cli.main import main
from grader.reports.terminal import check_text
from tests.bundled.marks import KEPT, SLOW_TO_GRADE

ONLY_IN_FULL = pytest.mark.full, pytest.mark.long


def feedback(result):
    return "".join(
        f"== {check.id}: {check.status}, {check.points} points\n{check_text(check, 'grader replay ...')}\n"
        for check in result.checks
        if check.status != "passed"
    )


@pytest.mark.parametrize("language", ["java", "python"])
@pytest.mark.parametrize(
    "slug", [pytest.param(slug, marks=ONLY_IN_FULL if slug in SLOW_TO_GRADE else ()) for slug in bundled_slugs()]
)
def test_references(slug, language, monkeypatch, capsys):
    given, real_map = {}, VerifyPool.map

    def overheard(bench, label, work, jobs):
        results = real_map(bench, label, work, jobs)
        given.update({result.student: feedback(result) for result in results if label.startswith("Faulty")})
        return results

    monkeypatch.setattr(VerifyPool, "map", overheard)
    assert main(["verify", slug, "--language", language, "--seeds", "1", "--jobs", "1"]) == 0, capsys.readouterr().out
    folder = KEPT / slug / language
    if os.environ.get("UPDATE_FEEDBACK"):
        for name, text in given.items():
            (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    assert given == {path.stem: path.read_text(encoding="utf-8") for path in folder.iterdir()}


@pytest.mark.sample
@pytest.mark.parametrize("language", ["java", "python"])
@pytest.mark.parametrize("slug", SLOW_TO_GRADE)
def test_a_card_games_correct_references_and_every_fourth_faulty_one(bundled_engine, slug, language):
    engine = bundled_engine(slug)
    references = references_of(engine.assignment, language)
    for reference in (one for one in references if one.kind != "faulty"):
        assert feedback(engine.grade(reference.submission)) == "", reference
    for reference in [one for one in references if one.kind == "faulty"][::4]:
        kept = (KEPT / slug / language / f"{reference.name}.txt").read_text(encoding="utf-8")
        assert feedback(engine.grade(reference.submission)) == kept, reference
