"""A fault of the machine or of a check is never stored as a mark: the same command puts it right."""

import os
import subprocess
import sys

import pytest

from grader.grading import check_timer
from grader.languages.registry import LANGUAGES
from tests.classroom.course import JAVA, RIGHT, SQUARES
from tests.intake.samples import write, zipped
from tests.languages.java.jdks import use_jdk_25


def grade_under(course, confinement, **environment):
    command = ["bwrap", "--dev-bind", "/", "/", *confinement, sys.executable, "-m", "grader"]
    words = map(str, [*command, *course.words("--no-sandbox")])
    return subprocess.run(list(words), env={**os.environ, **environment}, capture_output=True, text=True)


def add_check(course, body):
    with (course.assignment / "checks.py").open("a") as checks:
        checks.write(f'\n@check("Once more", points=1)\ndef once_more(program):\n{body}')


def test_files_that_the_account_cannot_read(course):
    course.hand_in(ada=RIGHT, bo=RIGHT, cy=RIGHT, di=RIGHT)
    write(course.source, {"ed.zip": zipped({"main.py": RIGHT}), "di/numbers.dat": "1 2"})
    closed = [course.source / name for name in ("bo/main.py", "cy", "di/numbers.dat", "ed.zip")]
    for path in closed:
        path.chmod(0)
    # Without its capabilities, root is refused too.
    done = grade_under(course, ["--cap-drop", "ALL"])
    for path in closed:
        path.chmod(0o700)
    assert (done.returncode, "the right to read it" in done.stderr) == (3, True), done.stderr
    assert course.column("total") == {"ada": "90", "bo": "", "cy": "", "di": "", "ed": ""}
    course.grade("--no-sandbox")
    assert (set(course.column("total").values()), course.runs()) == ({"90"}, 5)


@pytest.mark.full
@pytest.mark.parametrize("kilobytes", [4, 512])
def test_a_temporary_disk_that_is_full(course, kilobytes):
    saves = 'open("notes.txt", "w").write("a" * 800_000)\n'
    course.hand_in(ada=saves + RIGHT, bo=JAVA)
    (disk := course.root / "disk").mkdir()
    done = grade_under(course, ["--size", kilobytes << 10, "--tmpfs", disk], TMPDIR=str(disk))
    assert (done.returncode in (2, 3), "Traceback" in done.stderr) == (True, False), done.stderr
    assert set(course.column("total").values()) <= {"", "90"}
    course.grade("--no-sandbox")
    assert course.column("total") == {"ada": "90", "bo": "90"}


def test_a_data_file_that_changes_during_the_run(course):
    write(course.assignment, {"data/answer.txt": "4"})
    add_check(
        course,
        f"""\
    answer = pathlib.Path({str(course.assignment / "data/answer.txt")!r})
    if (SIGNS / "edit").exists():
        answer.write_text("5")
    assert program.output(2).strip() == answer.read_text(), "Twice 2."
""",
    )
    course.hand_in(ada=RIGHT, bo=RIGHT)
    (course.signs / "edit").touch()
    assert "answer.txt changed while" in course.grade(code=2).err
    (course.signs / "edit").unlink()
    write(course.assignment, {"data/answer.txt": "4"})
    course.grade()
    assert course.column("total") == {"ada": "91", "bo": "91"}


def test_a_check_that_loops_is_named_and_the_class_goes_on(course, monkeypatch):
    monkeypatch.setattr(check_timer, "seconds_allowed", lambda session: 1)
    add_check(course, '    while program.output(3).strip() == "9":\n        while True:\n            pass\n')
    course.hand_in(ada=SQUARES, bo=RIGHT)
    assert "once-more seems to loop for ever" in course.grade("--jobs", 1, code=3).err
    assert course.column("total") == {"ada": "", "bo": "91"}


def test_another_python_grades_its_students_again(course, monkeypatch):
    course.hand_in(ada=RIGHT)
    course.grade()
    monkeypatch.setattr(type(LANGUAGES["python"]), "version", lambda self: "3.99.0")
    course.grade()
    course.grade()
    assert course.runs() == 2


@pytest.mark.full
def test_another_jdk_grades_only_the_java_students_again(course, monkeypatch):
    course.hand_in(ada=RIGHT, bo=JAVA)
    course.grade()
    use_jdk_25(monkeypatch)
    said = course.start().communicate()[0]
    assert ("1 submission had to be run" in said, course.column("total")["bo"]) == (True, "90")
