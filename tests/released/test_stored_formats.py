"""What users stored with a release opens whole in every later one. Add a folder for a release; never edit one.

Each folder was written by the release of its name. The kit is kept without its wheel, which no command reads.
"""

import json
import shutil
from pathlib import Path

from grader.result import Result
from tests.support import run_grader


def copy_of(release, tmp_path):
    return shutil.copytree(Path(__file__).parent / release, tmp_path / release)


def results_in(folder):
    return {path.stem: Result.from_json(path.read_bytes()) for path in (folder / "results/results").iterdir()}


def test_marks_of_0_1_0(tmp_path):
    folder = copy_of("0.1.0", tmp_path)
    stored = results_in(folder)["ada"]
    assert (stored.score, stored.marking.total, stored.marking.comment) == (3, 4.5, "Tidy")
    assert run_grader("grade", "greeting", "class", "--out", "results", cwd=folder).returncode == 0
    assert results_in(folder)["ada"].marking == stored.marking
    assert "Tidy" in (folder / "results/reports/ada.html").read_text(encoding="utf-8")


def test_marks_late_policy_roster_and_mend_of_0_1_1(tmp_path):
    folder = copy_of("0.1.1", tmp_path)
    stored = results_in(folder)
    assert {name: result.marking.total for name, result in stored.items()} == {"ada": 11.5, "bo": 11, "cy": 7, "di": 0}
    assert run_grader("grade", "stats", "class", "--out", "results", cwd=folder).returncode == 0
    for name, result in results_in(folder).items():
        assert (result.name, result.score, result.marking) == (
            stored[name].name,
            stored[name].score,
            stored[name].marking,
        )
    assert results_in(folder).keys() == stored.keys()
    assert "Très bien, Bo" in (folder / "results/reports/bo.html").read_text(encoding="utf-8")


def test_a_kit_of_0_1_1(tmp_path):
    folder = copy_of("0.1.1", tmp_path)
    shutil.copytree(folder / "class/ada", folder / "kit", dirs_exist_ok=True)
    result = json.loads(run_grader("check", "--json", cwd=folder / "kit").stdout)
    assert (result["score"], result["max_score"], len(result["withheld"])) == (8, 8, 1)


def test_an_assignment_of_0_1_1_with_its_recordings_faulty_references_and_survivors(tmp_path):
    done = run_grader("verify", "stats", "--seeds", 1, "--jobs", 1, "--mutate", cwd=copy_of("0.1.1", tmp_path))
    assert done.returncode == 0, done.stdout
    assert "1 of the 1 accepted with a reason" in done.stdout
