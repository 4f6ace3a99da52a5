"""Marks are a history: the sheet, the mended copies and the markbook are views of it, and none loses a decision."""

import resource
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from grader.classroom.graded_class import read_graded
from grader.classroom.markbook import Markbook
from grader.errors import UsageError
from grader.marking import fields
from grader.marking.applying import OPEN_QUESTION
from grader.marking.history import CLASS, Conflict, Deduction, Edit, LineComment
from grader.result import Result
from tests.classroom.course import BROKEN, RIGHT, SLOW, SQUARES, until

DESIGN, MARK = "mark: design (out of 10)", fields.mark("design")


@pytest.fixture
def book(course):
    course.hand_in(ada=RIGHT, bo=SQUARES, cy=BROKEN)
    course.grade("--jobs", 1)
    book = Markbook(course.out)
    yield book
    book.close()


def totals(book):
    return {row.student: row.total for row in book.rows()}


def test_a_change_reaches_every_view_and_is_listed_and_undone(course, book):
    edits = [Edit("ada", MARK, "7,5"), Edit("bo", fields.override("doubles-more"), 15), Edit("bo", "comment", "=Good")]
    book.change(edits, by="Ann", reason="Appeal", seen=0)
    assert (course.result("ada").marking.total, "=Good" in (course.out / "reports/bo.html").read_text()) == (97.5, True)
    assert [student.result.marking.total for student in read_graded(course.out).students] == [97.5, 75, 0]
    assert course.column("total") == {"ada": "97.5", "bo": "75", "cy": "0"}
    assert [(row[DESIGN], row["override: doubles-more"]) for row in course.table("marks.csv")][:2] == [
        ("7.5", ""),
        ("", "15"),
    ]
    course.enter("ada", {DESIGN: "9", "reason": "Second look"})
    course.grade()
    listing = course.command("history", course.out, "ada").out
    for words in ("Ann  Appeal", "mark: design: (empty) -> 7.5", "(marks.csv)  Second look", "7.5 -> 9"):
        assert words in listing
    assert "Nothing was changed" in course.command("history", course.out, "--undo", 1).err
    assert "9 -> 7.5" in course.command("history", course.out, "--undo", 2).out
    course.command("history", course.out, "--undo", 1)
    course.grade()
    assert totals(book) == {"ada": 90, "bo": 60, "cy": 0}
    assert {row[DESIGN] for row in course.table("marks.csv")} == {""}


def test_an_older_copy_of_the_sheet_erases_nothing_and_brings_nothing_back(course, book):
    sheet = course.out / "marks.csv"
    blank = sheet.read_bytes()
    course.enter("ada", {DESIGN: "8"})
    eight = sheet.read_bytes()
    course.grade()
    course.enter("ada", {DESIGN: "9"})
    course.grade()
    for older in (blank, eight):
        sheet.write_bytes(older)
        course.enter("bo", {DESIGN: "5"})
        assert "older copy" in course.grade().out
        assert (totals(book)["ada"], totals(book)["bo"], course.table("marks.csv")[0][DESIGN]) == (99, 65, "9")
    sheet.unlink()
    course.grade()
    course.enter("ada", {DESIGN: ""})
    course.grade()
    assert totals(book) == {"ada": 90, "bo": 65, "cy": 0}


def test_a_sheet_that_a_script_writes_says_what_the_marks_are(course, book):
    for mark in (8, 7, 8):
        (course.out / "marks.csv").write_text(f"student,mark: design\nada,{mark}\n")
        book.settle()
        assert totals(book)["ada"] == 90 + mark


def test_a_sheet_that_stays_open_goes_on_counting_but_never_overrules_the_desk(course, book):
    sheet = course.out / "marks.csv"
    opened = sheet.read_bytes()

    def save(mark):
        sheet.write_bytes(opened)
        course.enter("ada", {DESIGN: mark})
        book.settle()
        return totals(book)["ada"], book.student("ada").result.flags

    assert (save("8"), save("9")) == ((98, ()), (99, ()))
    book.change([Edit("ada", MARK, 4)], by="Ann")
    assert save("9") == (94, ())
    assert save("6") == (94, (OPEN_QUESTION.text,))
    with pytest.raises(UsageError, match=r'to "6"\. But Ann set'):
        read_graded(course.out)
    course.enter("ada", {DESIGN: "6"})
    book.settle()
    assert (totals(book)["ada"], book.student("ada").result.flags) == (96, ())


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_linked_sheet_stays_linked_and_private(course, book, link):
    sheet, shared = course.out / "marks.csv", course.root / "shared.csv"
    sheet.rename(shared).chmod(0o600)
    link(sheet, shared)
    book.change([Edit("ada", "comment", "Neat")], by="Ann")
    book.settle()
    assert (sheet.samefile(shared), shared.stat().st_mode & 0o777, "Neat" in shared.read_text()) == (True, 0o600, True)


def test_a_change_on_a_stale_view_is_a_conflict_and_changes_nothing(course, book):
    view = book.student("ada")
    Markbook(course.out).change([Edit("ada", MARK, 3)], by="Bea")
    with pytest.raises(Conflict, match='For ada: Bea set "mark: design" to "3"'):
        book.change([Edit("bo", MARK, 1), Edit("ada", MARK, 5)], by="Ann", seen=view.version)
    assert totals(book) == {"ada": 93, "bo": 60, "cy": 0}
    book.change([Edit("ada", "comment", "Another field")], by="Ann", seen=view.version)
    course.hand_in(ada=SQUARES)
    course.grade()
    with pytest.raises(Conflict, match="For ada: The work has changed"):
        book.change([Edit("ada", MARK, 5, view.work)], by="Ann")


@pytest.mark.parametrize(
    "edit",
    [
        Edit("ada", MARK, 11),
        Edit("ada", MARK, float("nan")),
        Edit("ada", "mark: style", 1),
        Edit("nobody", MARK, 1),
        Edit("ada", fields.deduction("absent"), True),
        Edit("ada", fields.line("a"), LineComment("main.py", 1, 9, "Past the end")),
        Edit(CLASS, fields.deduction("a"), Deduction("Too much", 11, "design")),
    ],
)
def test_what_makes_no_sense_is_refused(course, edit):
    (course.source / "ada").mkdir()
    course.grade()
    with pytest.raises(UsageError):
        Markbook(course.out).change([edit], by="Ann")
    assert not (course.out / ".gradewright/history.jsonl").exists()


def test_a_reusable_deduction_changes_for_everybody_who_has_it(course, book):
    names, on_line = fields.deduction("n"), LineComment("main.py", 1, 1, "", deduction="n")
    made = Edit(CLASS, names, Deduction("Names", 2, "design"))
    book.change([made, Edit("ada", names, True), Edit("bo", fields.line("1"), on_line)], by="Ann")
    book.change([Edit("bo", fields.line("2"), on_line), Edit("bo", MARK, 3)], by="Ann")
    assert (totals(book), book.holders("n")) == ({"ada": 98, "bo": 63, "cy": 0}, ["ada", "bo"])
    change = book.change([Edit(CLASS, names, Deduction("Unclear names", 4, "design"))], by="Bea")
    assert totals(book) == {"ada": 96, "bo": 61, "cy": 0}
    assert course.result("bo").marking.line_comments[0].text == "Unclear names"
    book.undo(change.number, by="Bea")
    assert course.result("ada").marking.total == 98


def test_line_comments_follow_their_lines_or_are_outdated_and_both_are_flagged(course, book):
    comment = LineComment("main.py", 1, 1, "Name this number.")
    book.change([Edit(student, fields.line("a"), comment) for student in ("ada", "bo")], by="Ann")
    course.hand_in(ada="# Doubling\n" + RIGHT, bo=RIGHT)
    course.grade()
    notes = [course.result(student).marking.line_comments[0] for student in ("ada", "bo")]
    assert [(note.line, note.outdated) for note in notes] == [(2, False), (1, True)]
    assert book.student("ada").stale == ("line: a",)
    change = book.change([Edit("ada", fields.CONFIRMED, True)], by="Ann")
    assert [bool(course.result(student).flags) for student in ("ada", "bo")] == [False, True]
    book.undo(change.number, by="Ann")
    assert "since it was marked" in course.result("ada").flags[0]


def test_a_mend_from_the_markbook_is_kept_by_a_regrade_and_can_be_undone(course, book):
    tried = book.try_mend("cy", {"main.py": RIGHT})
    assert (tried.score, tried.isolation != "none", totals(book)["cy"]) == (90, True, 0)
    course.runs()
    first = book.mend("cy", {"main.py": RIGHT}, "5", by="Ann", reason="A bracket.")
    course.grade()
    assert (course.column("total")["cy"], course.runs()) == ("85", 0)
    course.command("mend", course.out, "cy", "--deduct", 10)
    copy = course.out / "mended/cy/main.py"
    assert copy.read_text() == RIGHT
    copy.write_text(SQUARES)
    course.grade()
    assert totals(book)["cy"] == 50
    course.command("history", course.out, "--undo", first.number + 1)
    assert (course.column("total")["cy"], copy.exists()) == ("85", False)
    course.grade()
    assert totals(book)["cy"] == 85


def test_marks_that_are_made_during_a_regrade_are_all_there_after_it(course, book):
    course.hand_in(ada=SLOW)
    (course.signs / "hold").touch()
    grader = course.start("--jobs", 1)
    try:
        until(course.held)
        book.change([Edit("ada", MARK, 4), Edit("bo", MARK, 5)], by="Ann")
        course.enter("cy", {DESIGN: "6"})
        assert book.student("bo").result.marking.total == 65
    finally:
        (course.signs / "hold").unlink()
        grader.communicate()
    assert course.column("total") == {"ada": "94", "bo": "65", "cy": "6"}
    assert "since it was marked" in course.result("ada").flags[0]
    assert [row[DESIGN] for row in course.table("marks.csv")] == ["4", "5", "6"]


WRITER = """
import itertools, pathlib, sys
from grader.classroom.markbook import Markbook
from grader.marking.history import Edit
book = Markbook(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    book.change([Edit(sys.argv[2], "comment", f"n{number}")], by="writer")
    print(number, flush=True)
"""


def test_several_writers_who_are_killed_lose_nothing_that_was_saved(course, book):
    command = [sys.executable, "-c", WRITER, course.out]
    writers = {s: subprocess.Popen([*command, s], stdout=subprocess.PIPE, text=True) for s in ("ada", "bo")}
    try:
        for writer in writers.values():
            assert writer.stdout.readline() == "0\n"
        with ThreadPoolExecutor(3) as threads:
            list(threads.map(lambda n: book.change([Edit("cy", MARK, n)], by="thread"), range(6)))
    finally:
        for writer in writers.values():
            writer.kill()
    for student, writer in writers.items():
        saved = [f"n{number}" for number in ["0", *writer.communicate()[0].split()]]
        assert [entry.after for entry in book.changes(student)][: len(saved) - 1] == saved[:-1]
    assert len(book.changes("cy")) == 6
    with book.folder.history.open("ab") as history:
        history.write(b'{"format":1,"number":9')
    Markbook(course.out).change([Edit("cy", MARK, 10)], by="Ann")
    marked = [student.result.marking for student in read_graded(course.out).students]
    assert [marking.comment for marking in marked[:2]] == [book.values(s)["comment"] for s in writers]
    assert marked[2].total == 10


def test_a_full_disk_refuses_a_change_whole_and_spoils_none_that_was_saved(course, book):
    book.change([Edit("ada", MARK, 1)], by="Ann")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (book.folder.history.stat().st_size + 400, limits[1]))
    try:
        with pytest.raises(OSError, match="too large"):
            book.change([Edit("ada", "comment", "long " * 200)], by="Ann")
        book.change([Edit("ada", MARK, 2)], by="Ann")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert (course.result("ada").marking.total, totals(book)["ada"]) == (91, 92)
    assert (read_graded(course.out).students[0].result.marking.total, book.values("ada")) == (92, {MARK: 2})


@pytest.mark.parametrize("release", ["0.1.0", "0.1.1"])
def test_a_folder_from_before_the_history_exports_as_it_is_and_opens_whole(tmp_path, release):
    out = shutil.copytree(Path(__file__).parents[1] / "released" / release / "results", tmp_path / "results")
    stored = [Result.from_json(path.read_bytes()).marking for path in sorted((out / "results").iterdir())]
    assert [student.result.marking for student in read_graded(out).students] == stored
    book = Markbook(out)
    assert [book.student(row.student).result.marking for row in book.rows()] == stored
    book.settle()
    assert [student.result.marking for student in read_graded(out).students] == stored
