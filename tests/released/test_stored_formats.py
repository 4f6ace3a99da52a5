"""What users stored with a release opens whole in every later one. Add a folder for a release; never edit one."""

import shutil
from pathlib import Path

import pytest

from grader.result import Result
from tests.support import run_grader


@pytest.mark.parametrize("release", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name)
def test_an_assignment_its_results_and_its_marks_still_open(release, tmp_path):
    shutil.copytree(release, tmp_path, dirs_exist_ok=True)
    stored = Result.from_json((tmp_path / "results/results/ada.json").read_bytes())
    assert (stored.score, stored.marking.total, stored.marking.comment) == (3, 4.5, "Tidy")
    assert run_grader("grade", "greeting", "class", "--out", "results", cwd=tmp_path).returncode == 0
    assert Result.from_json((tmp_path / "results/results/ada.json").read_bytes()).marking == stored.marking
    assert "Tidy" in (tmp_path / "results/reports/ada.html").read_text(encoding="utf-8")
