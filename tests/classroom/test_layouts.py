import csv

import pytest

from benchmarks.lms_downloads import LAYOUTS, write_download
from tests.support import run_grader, write_assignment

CHECKS = """
    @check("It prints what it should", points=7)
    def prints(program):
        for word in "abcdefg":
            with program.part(1):
                assert word in program.output(), f"We expected {word}."
    """


@pytest.mark.parametrize("size", [3, pytest.param(300, marks=pytest.mark.full)])
def test_every_layout_gives_the_marks_of_the_clean_folder(tmp_path, size):
    write_assignment(tmp_path / "a", CHECKS)
    expected = {f"s{number:03}": number % 8 for number in range(size)}
    for student, score in expected.items():
        (tmp_path / "clean" / student).mkdir(parents=True)
        (tmp_path / "clean" / student / "main.py").write_text(f"print({'abcdefg'[:score]!r})")

    def marks(source, out):
        assert run_grader("grade", tmp_path / "a", source, "--out", tmp_path / out, "--jobs", 1).returncode == 0
        with (tmp_path / out / "grades.csv").open(encoding="utf-8-sig") as table:
            return {row["student"]: int(row["score"]) for row in csv.DictReader(table)}

    assert marks(tmp_path / "clean", "results") == expected
    for layout in LAYOUTS:
        download = tmp_path / (layout if layout == "github" else f"{layout}.zip")
        names = write_download(tmp_path / "clean", layout, download)
        assert {names[student]: score for student, score in marks(download, f"{layout}-results").items()} == expected
