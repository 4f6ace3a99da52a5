"""From a download to the gradebook, through the real commands."""

import shutil
import subprocess
import sys
import zipfile

import pytest

from grader.cli.main import main
from tests.intake.samples import write, zipped

CHECKS = """from grader import check


@check("Something was handed in", points=10)
def handed_in(program):
    pass  # Every program that builds earns these points.
"""
GRADEBOOK = 'Student,ID,SIS Login ID,Hello (5)\n"Quill, Ada",41,aq,{}\n"Reed, Bo",42,br,{}\n"Ash, Cy",43,ca,{}\n'


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    download = {"quillada_41_7001_hello.py": "print('hi')\n", "reedbo_42_7002_hello-1.py": b"print('I\x92m')\r\n"}
    files = {
        "hello/assignment.toml": 'format = 1\ntitle = "Hello"\nmain = "Hello"\n',
        "hello/checks.py": CHECKS,
        "submissions.zip": zipped(download),
        "gradebook.csv": GRADEBOOK.format("", "", ""),
    }
    root = write(tmp_path_factory.mktemp("evening"), files)
    words = ["grade", "./hello", "submissions.zip", "--out", "results", "--roster", "gradebook.csv", "--jobs", "1"]
    subprocess.run([sys.executable, "-m", "grader", *words], cwd=root, check=True)
    return root


@pytest.fixture(autouse=True)
def here(evening, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(evening, tmp_path, dirs_exist_ok=True))


def test_the_lms_own_file_is_filled_in_as_a_copy(tmp_path, capsys):
    assert main(["export", "results", "--to", "canvas", "--into", "gradebook.csv"]) == 0
    assert (tmp_path / "results/export/canvas.csv").read_text() == GRADEBOOK.format(10, 10, 0)
    assert (tmp_path / "gradebook.csv").read_text() == GRADEBOOK.format("", "", "")
    assert "with the marks of 3 students" in capsys.readouterr().out


def test_a_rosters_logins_serve_another_lms(tmp_path):
    assert main(["export", "results", "--to", "blackboard", "--column", "Hello |7", "--out", "new/marks.csv"]) == 0
    assert (tmp_path / "new/marks.csv").read_text() == '"Username","Hello |7"\n"ca","0"\n"aq","10"\n"br","10"\n'


def test_feedback_holds_the_reports(tmp_path):
    assert main(["export", "results", "--to", "feedback"]) == 0
    with zipfile.ZipFile("results/export/feedback.zip") as archive:
        assert archive.namelist() == ["quillada_41_7001_feedback.html", "reedbo_42_7002_feedback.html"]
        report = (tmp_path / "results/reports/quillada_41.html").read_bytes()
        assert archive.read("quillada_41_7001_feedback.html").endswith(report)


def test_sources_are_tidied():
    assert main(["export", "results", "--to", "sources"]) == 0
    with zipfile.ZipFile("results/export/sources.zip") as archive:
        assert archive.namelist() == ["quillada_41/hello.py", "reedbo_42/hello.py"]
        assert archive.read("reedbo_42/hello.py").decode() == "print('I’m')\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("results --to canvas --into gradebook.csv --out gradebook.csv", "would replace"),
        ("results --to canvas --out results/marks.csv", "would replace"),
        ("results --to moodle --into gradebook.csv", "not Moodle's grading worksheet"),
        ("results --to canvas --into none.csv", "Cannot read none.csv"),
        ("results --to canvas --scale", "--into"),
        ("results --to feedback --column Hello", "are for gradebooks"),
        ("hello --to canvas", "not a results folder"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, capsys, words, message):
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    assert main(["export", *words.split()]) == 2
    assert message in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
