"""What users stored with a release opens whole in every later one. Add a folder for a release; never edit one.

Each folder was written by the release of its name. A kit is kept without its wheel, which no command reads. Two
more things were changed in 0.2.0's: the assignment's place in `class.json` is made up, and the JUnit suite was recorded
again without its jars, so that it borrows the machine's.
"""

import json
import shutil
from pathlib import Path

import pytest

from grader.result import Result
from tests.desk.course import Session, at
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


TOTALS_OF_0_2_0 = {
    "ada-quill_71": 14.5,  # Two attempts, marks from the sheet, a line comment, and a total that was set and undone
    "bo-example_72": 12.1,  # Late, with an extension and a deduction
    "cy-sample_73": 11.1,  # Mended, with a time from a file and a deduction on a line
    "di": 0,
    "eve-madeup_74": 11,  # A group, with an override and a deduction from an item
    "fay": 10,  # Its other member, with an adjustment
}


def totals_in(folder):
    return {name: result.marking.total for name, result in results_in(folder).items()}


def checked(*words, cwd):
    done = run_grader("check", *words, "--json", cwd=cwd)
    assert done.stdout, done.stderr
    return json.loads(done.stdout)


def test_a_results_folder_of_0_2_0_keeps_every_total_when_it_is_graded_again(tmp_path):
    folder = copy_of("0.2.0", tmp_path)
    assert totals_in(folder) == TOTALS_OF_0_2_0
    done = run_grader("grade", "stats", "class", "--out", "results", "--jobs", 1, cwd=folder)
    assert done.returncode == 0, done.stderr
    assert totals_in(folder) == TOTALS_OF_0_2_0
    for student, words in {
        "ada-quill_71": "Short and clear.",
        "bo-example_72": "Très bien, Bo",
        "cy-sample_73": "A colon was missing.",
        "fay": "Names say too little.",
    }.items():
        assert words in (folder / f"results/reports/{student}.html").read_text(encoding="utf-8")
    history = run_grader("history", "results", cwd=folder).stdout
    for words in ("Ill on Monday.", "Tam Assistant", "Only the order is wrong.", "Undoes 13."):
        assert words in history


def test_the_desk_opens_a_results_folder_of_0_2_0_with_its_markers_and_deductions(tmp_path):
    session = Session.open(copy_of("0.2.0", tmp_path) / "results")
    try:
        assert {student: session.total(student) for student in TOTALS_OF_0_2_0} == TOTALS_OF_0_2_0
        assert [marker.name for marker in session.desk.markers.all] == ["Instructor", "Tam Assistant"]
        assert sorted(one.points for one in session.book.deductions().values()) == [0.5, 1]
        assert "Short and clear." in session.get(at("ada-quill_71")).text
        assert session.post("history/12/undo").status_code == 200
        assert session.total("fay") == 11
    finally:
        session.desk.close()


@pytest.mark.parametrize(
    ("kit", "answer", "points"),
    [("kit", "stats", 8), ("suites/pytest-kit", "suites/pytest", 3)],
    ids=["checks", "suite"],
)
def test_a_kit_of_0_2_0(tmp_path, kit, answer, points):
    folder = copy_of("0.2.0", tmp_path)
    shutil.copytree(folder / answer / "reference/python/solution", folder / kit, dirs_exist_ok=True)
    result = checked(cwd=folder / kit)
    assert (result["score"], result["max_score"], len(result["withheld"])) == (points, points, 1)


@pytest.mark.parametrize(
    ("assignment", "language", "points"),
    [
        ("values", "python", 10),
        ("values", "java", 10),
        ("suites/pytest", "python", 5),
        ("suites/files", "python", 2),
        ("suites/junit", "java", 2),
        pytest.param("suites/gradescope", "python", 4.5, marks=pytest.mark.full),  # It installs a package.
    ],
)
def test_a_model_answer_of_0_2_0_keeps_full_marks(tmp_path, assignment, language, points):
    folder = copy_of("0.2.0", tmp_path) / assignment
    answer = folder / "reference" / language / "solution"
    result = checked(folder, answer, cwd=tmp_path)
    assert (result["score"], result["max_score"]) == (points, points)


def test_recordings_of_0_2_0_still_tell_wrong_values_from_right_ones(tmp_path):
    folder = copy_of("0.2.0", tmp_path) / "values"
    work = shutil.copytree(folder / "reference/python/solution", tmp_path / "work")
    text = (work / "kinds.py").read_text(encoding="utf-8")
    for right, wrong in {"2**70": "2**70 + 1", '(1, "a")': '[1, "a"]', "items.append(0)": "pass"}.items():
        text = text.replace(right, wrong)
    (work / "kinds.py").write_text(text, encoding="utf-8")
    checks = checked(folder, work, cwd=tmp_path)["checks"]
    assert [one["id"] for one in checks if one["status"] != "passed"] == ["plain", "collections", "effects"]


@pytest.mark.full
def test_an_assignment_of_0_2_0_with_its_faulty_references_and_survivors(tmp_path):
    done = run_grader("verify", "stats", "--seeds", 1, "--jobs", 1, "--mutate", cwd=copy_of("0.2.0", tmp_path))
    assert done.returncode == 0, done.stdout
    assert "1 of the 1 accepted with a reason" in done.stdout
