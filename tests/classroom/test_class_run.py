import json
import multiprocessing.process
import os
import pty
import shutil

import pytest

from grader.classroom.graded_class import read_graded
from grader.errors import UsageError
from tests.classroom.course import BROKEN, JAVA, RIGHT, SQUARES

DESIGN = "mark: design (out of 10)"
POLICY = ("--due", "2026-10-05 23:59", "--time-zone", "Europe/Berlin", "--late-penalty", "10%")


def test_a_class_is_graded_and_an_unchanged_rerun_starts_and_writes_nothing(course, monkeypatch):
    course.hand_in(ada=RIGHT, bo=SQUARES, cy=BROKEN, di=JAVA)
    (course.source / "ed.pdf").write_bytes(b"%PDF-1.4")
    ran = course.grade()
    assert [tuple(row.values())[:4] for row in course.table("grades.csv")] == [
        ("ada", "graded", "90", "90"),
        ("bo", "graded", "60", "90"),
        ("cy", "build_failed", "0", "90"),
        ("di", "graded", "90", "90"),
        ("ed", "no_submission", "0", "90"),
    ]
    assert ran.err.endswith("Graded 5 of 5\n")
    assert course.result("di").isolation != "none"
    assert 'href="reports/bo.html"' in (course.out / "index.html").read_text()

    def stamps():
        return {name: (course.out / name).stat().st_mtime_ns for name in course.files() if name[0] != "."}

    before = stamps()
    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", lambda _: pytest.fail("A worker was started."))
    course.grade()
    assert stamps() == before


def test_a_rerun_grades_what_changed_and_says_why_marks_moved(course):
    course.hand_in(ada=RIGHT, bo=SQUARES)
    course.grade()
    course.runs()
    course.hand_in(bo=RIGHT, cy=RIGHT)
    said = course.grade().out
    assert course.runs() == 2
    assert "bo: 60 -> 90 (the submission changed; doubles-more 0 -> 30)" in said
    assert "New since the last run: cy." in said
    checks = course.assignment / "checks.py"
    checks.write_text(checks.read_text().replace("points=30", "points=20"))
    assert "ada: 90 -> 80 (the assignment changed; doubles-more 30 -> 20)" in course.grade().out
    assert course.runs() == 3


def test_each_option_that_can_change_a_result_regrades(course):
    course.hand_in(ada=RIGHT)
    options = []
    for option in ([], ["--seed", 7], ["--language", "python"], ["--no-sandbox"]):
        options += option
        course.grade(*options)
        assert course.runs() == 1
    assert (course.result("ada").seed, course.result("ada").isolation) == (7, "none")


def test_hidden_messages_are_released_and_lost_files_restored_without_running_code(course):
    course.hand_in(bo=SQUARES)
    course.grade()
    course.runs()
    whole, report = course.files(), course.out / "reports" / "bo.html"
    assert "The secret case" not in report.read_text()
    course.grade("--show-hidden")
    assert "The secret case" in report.read_text()
    course.grade()
    report.write_text("half a rep")
    (course.out / "results" / "bo.json").unlink()
    course.grade()
    assert (course.files(), course.runs()) == (whole, 0)


def test_marks_and_policy_run_no_code_and_are_remembered(course):
    course.hand_in(ada=RIGHT, bo=SQUARES, cy=RIGHT)
    times = course.root / "times.csv"
    times.write_text("student,submitted at\nada,2026-10-07 10:00\nbo,2026-10-07 10:00\n")
    course.grade()
    course.runs()
    course.enter("ada", {DESIGN: "7,5", "comment": "=Tidy <b>", "my notes": "asked in lab"})
    course.enter("bo", {"extension": "2 days", "override: doubles-more": "15"})
    with pytest.raises(UsageError, match=r"marks\.csv has changed"):
        read_graded(course.out)
    said = course.grade(*POLICY, "--times", times).out
    assert "ada: 90 -> 77.5 (manual marks 0 -> 7.5; late penalty 0 -> -20)" in said
    times.unlink()
    course.grade()
    assert course.column("total") == {"ada": "77.5", "bo": "75", "cy": "90"}
    assert course.column("score") == {"ada": "90", "bo": "60", "cy": "90"}
    assert "Lateness is unknown" in course.column("flags")["cy"]
    assert read_graded(course.out).students[0].result.marking.comment == "=Tidy <b>"
    course.grade("--due", "none")
    assert (course.column("total")["ada"], course.runs()) == ("97.5", 0)


def test_a_mark_outlives_new_work_and_is_flagged_until_it_is_confirmed(course):
    course.hand_in(ada=SQUARES, bo=SQUARES)
    course.grade()
    course.enter("ada", {DESIGN: "8", "my notes": "keep me"})
    course.hand_in(ada=RIGHT, bo=RIGHT, cy=RIGHT)
    course.grade()
    course.enter("bo", {DESIGN: "9"})
    course.grade()
    assert course.column("total") == {"ada": "98", "bo": "99", "cy": "90"}
    assert [student for student, flags in course.column("flags").items() if "since it was marked" in flags] == ["ada"]
    assert [row["my notes"] for row in course.table("marks.csv")] == ["keep me", "", ""]
    course.enter("ada", {"work version": ""})
    course.grade()
    assert course.result("ada").flags == ()


def test_a_bad_mark_stops_the_run_before_anything_changes(course):
    course.hand_in(ada=RIGHT)
    course.grade()
    course.enter("ada", {DESIGN: "80"})
    before = course.files()
    assert "row 2" in course.grade(code=2).err
    assert course.files() == before


def test_mercy(course):
    course.hand_in(cy=BROKEN)
    course.grade()
    assert "Did you mean cy?" in course.command("mend", course.out, "cyy", "--deduct", 5).err
    copy = course.out / "mended" / "cy" / "main.py"
    assert str(copy) in course.command("mend", course.out, "cy", "--deduct", 5, "--reason", "A bracket.").out
    course.grade()
    assert "not been edited" in course.column("flags")["cy"]
    copy.write_bytes(RIGHT.replace("\n", "\r\n").encode("utf-8-sig"))
    with pytest.raises(UsageError, match="has changed"):
        read_graded(course.out)
    assert "cy: 0 -> 85" in course.grade("--seed", 3).out
    assert course.result("cy").marking.mercy_diff.endswith(f"-{BROKEN}+{RIGHT}")
    assert (course.source / "cy" / "main.py").read_text() == BROKEN
    course.runs()
    course.command("mend", course.out, "cy", "--deduct", "10%")
    course.grade("--seed", 3)
    assert (course.column("total"), course.runs()) == ({"cy": "80"}, 0)
    assert "A bracket." in (course.out / "reports" / "cy.html").read_text()
    course.hand_in(cy=SQUARES)
    course.grade()
    assert course.column("total") == {"cy": "60"}
    assert "changed since it was mended" in course.column("flags")["cy"]
    course.command("mend", course.out, "cy", "--undo")
    assert [path.read_text("utf-8-sig") for path in (course.out / "mended").rglob("main.py")] == [RIGHT]


def test_a_mended_notebook_shows_a_diff_of_its_code(course):
    def notebook(code):
        cell = {"cell_type": "code", "source": code, "metadata": {}, "outputs": [], "execution_count": None}
        return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})

    (course.source / "cy.ipynb").write_text(notebook(BROKEN))
    course.grade()
    course.command("mend", course.out, "cy", "--deduct", 5)
    (course.out / "mended" / "cy" / "cy.ipynb").write_text(notebook(RIGHT))
    course.grade()
    assert course.column("total") == {"cy": "85"}
    diff = course.result("cy").marking.mercy_diff
    assert (f"-{BROKEN}" in diff, diff.endswith(RIGHT), "cell_type" in diff) == (True, True, False)


def test_a_student_who_vanishes_from_the_download_is_kept_and_regraded(course):
    course.hand_in(ada=RIGHT, bo=SQUARES)
    roster = course.root / "roster.csv"
    roster.write_text("Username,Name\nada,Ada Quill\nbo,Bo Reed\ncy,Cy Marsh\n")
    course.grade("--roster", roster)
    shutil.rmtree(course.source / "bo")
    course.grade("--seed", 1)
    assert course.column("score") == {"ada": "90", "bo": "60", "cy": "0"}
    assert (course.result("bo").seed, course.result("bo").name) == (1, "Bo Reed")
    assert "No longer in the download" in course.column("flags")["bo"]
    course.grade("--seed", 1, "--drop-absent", "--roster", "none")
    assert [name for name in course.files() if name.startswith("results")] == ["results/ada.json"]


def test_canvas_gives_only_a_marker_which_the_instructor_settles(course):
    (course.source / "quillada_LATE_41_901_main.py").write_text(RIGHT)
    (course.source / "reedbo_42_902_main.py").write_text(RIGHT)
    course.grade(*POLICY)
    (ada, late), (_, on_time) = course.column("flags").items()
    assert ("not how late" in late, on_time) == (True, "")
    course.enter(ada, {"days late": "1"})
    course.grade()
    assert (course.column("total")[ada], course.column("flags")[ada]) == ("80", "")
    graded = read_graded(course.out)
    assert (graded.layout, graded.students[0].lms_ids["canvas_user_id"]) == ("canvas", "41")


def test_odd_ids_stay_text_and_stay_in_the_folder(course):
    names = ["=1+1", "<script>", "CON", "a#b?c", "李雷", "x" * 200, "\x1b[31m", "trailing.", os.fsdecode(b"Zo\xeb")]
    for name in names:
        (course.source / name).mkdir()
    course.grade()
    course.enter("'=1+1", {"total override": "5"})
    course.hand_in(ada=RIGHT)
    said = course.grade().out
    assert "=1+1: 0 -> 5" in said
    assert len(course.table("grades.csv")) == len(list((course.out / "reports").iterdir())) == len(names) + 1
    assert all(student.report.is_file() for student in read_graded(course.out).students)
    assert "reports/a%23b_c~" in (course.out / "index.html").read_text()
    assert (course.out / "results" / "李雷.json").exists()


def test_results_inside_the_source_are_no_student(course):
    course.hand_in(ada=RIGHT)
    for wrong in (course.source, course.source / "ada", course.source / "out" / "week3"):
        course.out = wrong
        assert "mixed up" in course.grade(code=2).err
    course.out = course.source / "graded"
    course.grade()
    first = course.files()
    course.grade()
    assert (list(course.column("score")), course.files()) == (["ada"], first)


def test_folders_that_are_not_this_assignments_are_refused(course):
    course.hand_in(ada=RIGHT)
    course.out.mkdir()
    (course.out / "grades.csv").write_text("mine")
    assert "not ours" in course.grade(code=2).err
    assert course.files() == {"grades.csv": b"mine"}
    (course.out / "grades.csv").unlink()
    course.grade()
    course.assignment = course.assignment.rename(course.root / "tripling")
    assert "holds the results of doubling" in course.grade(code=2).err


@pytest.mark.parametrize(
    ("words", "remedy"),
    [
        (("--jobs", 0), "1 or more"),
        (("--language", "cobol"), "python or java"),
        (("--due", "2026-10-05"), "--time-zone"),
        (("--late-penalty", "lots"), "--late-penalty: "),
        (("--roster", "absent.csv"), "Cannot read absent.csv"),
    ],
)
def test_a_wrong_call_leaves_no_folder(course, words, remedy):
    course.hand_in(ada=RIGHT)
    assert remedy in course.grade(*words, code=2).err
    assert not course.out.exists()


def test_without_a_jdk_the_python_students_are_still_graded(course, tmp_path):
    course.hand_in(ada=RIGHT, di=JAVA)
    process = course.start("--no-sandbox", env={"PATH": str(tmp_path), "JAVA_HOME": ""})
    assert "JDK" in process.communicate()[1]
    assert (process.returncode, course.column("score")) == (2, {"ada": "90", "di": ""})


def test_a_terminal_gets_a_bar(course):
    course.hand_in(ada=RIGHT)
    screen, terminal = pty.openpty()
    process = course.start(stderr=terminal, env={"TERM": "xterm", "NO_COLOR": ""})
    process.communicate()
    shown = os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert b"Grading" in shown
    assert b"1/1" in shown


def test_a_sheet_in_a_guessed_encoding_keeps_its_bytes_and_the_guess_can_be_overruled(course):
    course.hand_in(ada=RIGHT)
    course.grade()
    sheet, comment = course.out / "marks.csv", "komentáře".encode("cp1250")
    sheet.write_bytes(b"student,comment\r\nada," + comment + b"\r\n")
    course.hand_in(bo=RIGHT)
    assert "which is a guess" in course.grade().out
    assert (comment in sheet.read_bytes(), b"\nbo," in sheet.read_bytes()) == (True, True)
    course.grade("--encoding", "windows-1250")
    assert "is a guess" not in course.grade().out
    assert course.result("ada").marking.comment == "komentáře"
