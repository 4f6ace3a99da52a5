"""Every bundled assignment passes `verify`, and each faulty reference gets the feedback that was read and kept.

After a change to feedback, run with UPDATE_FEEDBACK=1 and read the diff as a beginner would.
"""

import os

import pytest

from grader.assignment.loading import bundled_slugs
from grader.cli.main import main
from grader.kit.bench import Bench
from grader.reports.terminal import check_text
from tests.assignments.marks import KEPT


def feedback(result):
    return "".join(
        f"== {check.id}: {check.status}, {check.points} points\n{check_text(check, 'grader replay ...')}\n"
        for check in result.checks
        if check.status != "passed"
    )


@pytest.mark.parametrize("language", ["java", "python"])
@pytest.mark.parametrize("slug", bundled_slugs())
def test_references(slug, language, monkeypatch, capsys):
    given, real_map = {}, Bench.map

    def overheard(bench, label, work, jobs):
        results = real_map(bench, label, work, jobs)
        given.update({result.student: feedback(result) for result in results if label.startswith("Faulty")})
        return results

    monkeypatch.setattr(Bench, "map", overheard)
    assert main(["verify", slug, "--language", language, "--seeds", "1", "--jobs", "1"]) == 0, capsys.readouterr().out
    folder = KEPT / slug / language
    if os.environ.get("UPDATE_FEEDBACK"):
        for name, text in given.items():
            (folder / f"{name}.txt").write_text(text, encoding="utf-8")
    assert given == {path.stem: path.read_text(encoding="utf-8") for path in folder.iterdir()}
