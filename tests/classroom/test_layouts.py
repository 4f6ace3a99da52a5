import csv

import pytest
from msgspec.structs import replace

from benchmarks.lms_downloads import LAYOUTS, write_download
from grader.cli.main import main
from grader.grading.engine import Engine
from tests.support import run_grader, write_assignment

CHECKS = """
    @check("It prints what it should", points=7)
    def prints(program):
        for word in "abcdefg":
            with program.part(1):
                assert word in program.output(), f"We expected {word}."
    """


def test_every_layout_gives_the_marks_of_the_clean_folder(tmp_path):
    expect_the_marks_of_the_clean_folder(tmp_path, 3, lambda *words: run_grader(*words).returncode)


@pytest.mark.full
def test_so_it_does_for_a_class_of_300(tmp_path, monkeypatch):
    """The class has eight different programs. Its worker, which is forked from here, runs each of them once."""
    grade, graded = Engine.grade, {}

    def remembered(engine, work):
        if work.files not in graded:
            graded[work.files] = grade(engine, work)
        return replace(graded[work.files], student=work.student)

    monkeypatch.setattr(Engine, "grade", remembered)
    expect_the_marks_of_the_clean_folder(tmp_path, 300, lambda *words: main(list(map(str, words))))


def expect_the_marks_of_the_clean_folder(tmp_path, size, command):
    write_assignment(tmp_path / "a", CHECKS)
    expected = {f"s{number:03}": number % 8 for number in range(size)}
    for student, score in expected.items():
        (tmp_path / "clean" / student).mkdir(parents=True)
        (tmp_path / "clean" / student / "main.py").write_text(f"print({'abcdefg'[:score]!r})")

    def marks(source, out):
        assert command("grade", tmp_path / "a", source, "--out", tmp_path / out, "--jobs", 1) == 0
        with (tmp_path / out / "grades.csv").open(encoding="utf-8-sig") as table:
            return {row["student"]: int(row["score"]) for row in csv.DictReader(table)}

    assert marks(tmp_path / "clean", "results") == expected
    for layout in LAYOUTS:
        download = tmp_path / (layout if layout == "github" else f"{layout}.zip")
        names = write_download(tmp_path / "clean", layout, download)
        assert {names[student]: score for student, score in marks(download, f"{layout}-results").items()} == expected
