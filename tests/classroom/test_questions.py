"""An item has one net mark. Decisions that conflict are a question, which blocks the export until it is answered."""

import json
import shutil
from pathlib import Path

import pytest

from grader.classroom.graded_class import read_graded
from grader.classroom.markbook import Markbook
from grader.errors import UsageError
from grader.marking import fields
from grader.marking.history import CLASS, Conflict, Deduction, Edit, LineComment
from tests.classroom.course import RIGHT, SQUARES, Course

DESIGN, MARK = "mark: design (out of 10)", fields.mark("design")
NAMES, LENGTH = fields.deduction("names"), fields.deduction("length")
TYPED, DEDUCTED = Edit("ada", MARK, 5), Edit("ada", NAMES, True)
ON_A_LINE = Edit("ada", fields.line("a"), LineComment("main.py", 1, 1, "", deduction="length"))


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("questions"))
    course.hand_in(ada=RIGHT, bo=SQUARES)
    course.grade("--jobs", 1)
    return course.out


@pytest.fixture
def book(graded, course):
    book = Markbook(shutil.copytree(graded, course.out))
    made = {NAMES: Deduction("Names", 3, "design"), LENGTH: Deduction("Length", 1, "design")}
    book.change([Edit(CLASS, *each) for each in made.items()], by="Ann")
    return book


def exported(course):
    return [student.result.marking.total for student in read_graded(course.out).students]


@pytest.mark.parametrize(("answer", "totals"), [("--use", [90, 20]), ("--keep", [20, 20])])
def test_a_correction_in_an_open_sheet_is_asked_about_until_it_is_answered(course, book, answer, totals):
    sheet = course.out / "marks.csv"
    opened = sheet.read_bytes()
    for student in ("ada", "bo"):
        sheet.write_bytes(opened)
        course.enter(student, {"total override": "20"})
        saved = sheet.read_bytes()
        book.settle()
    book.settle()
    assert "for ada. Not applied" in course.command("history", course.out).out
    assert "Nothing is exported until you choose" in course.command("export", course.out, "--to", "table").err
    assert course.command("history", course.out, answer, "all").code == 0
    assert exported(course) == totals
    sheet.write_bytes(saved)
    assert exported(course) == totals


def test_the_sheets_show_an_items_net_mark_and_typing_it_again_changes_nothing(course, book):
    book.change([DEDUCTED], by="Ann")
    book.settle()
    assert (course.table("marks.csv")[0][DESIGN], course.column(MARK)["ada"]) == ("7", "7")
    assert book.change([Edit("ada", MARK, "7")], by="Bea") is None
    for typed, total in (("7.0", 97), ("9", 99), ("7", 97)):
        course.enter("ada", {DESIGN: typed})
        book.settle()
        assert exported(course)[0] == total
    book.change([ON_A_LINE], by="Ann")
    assert exported(course)[0] == 96
    book.change([Edit("ada", NAMES, None)], by="Ann")
    assert exported(course)[0] == 99


@pytest.mark.parametrize(
    ("first", "second", "kept", "used"),
    [(TYPED, DEDUCTED, 95, 92), (DEDUCTED, TYPED, 97, 95), (DEDUCTED, ON_A_LINE, 97, 96), (ON_A_LINE, TYPED, 99, 95)],
)
def test_two_markers_changes_to_one_item_conflict(course, book, first, second, kept, used):
    seen = book.version
    book.change([first], by="Ann", seen=seen)
    with pytest.raises(Conflict) as conflict:
        book.change([second], by="Bea", seen=seen)
    with pytest.raises(UsageError, match="Not applied: Bea"):
        exported(course)
    answer = book.answer(conflict.value.question, use=True, by="Bea")
    assert exported(course)[0] == used
    book.undo(answer.number, by="Bea")
    book.answer(book.questions()[0].number, use=False, by="Ann")
    assert exported(course)[0] == kept


def test_a_marker_who_decides_again_has_answered_their_own_question(course, book):
    seen = book.version
    book.change([DEDUCTED], by="Ann")
    with pytest.raises(Conflict):
        book.change([TYPED], by="Bea", seen=seen)
    book.change([Edit("ada", MARK, 8)], by="Ann", seen=book.version)
    assert len(book.questions()) == 1
    book.change([Edit("ada", MARK, 6)], by="Bea", seen=book.version)
    assert exported(course)[0] == 96


def test_a_bonus_that_an_item_cannot_hold_states_its_cap(course, book):
    bonus = Edit(CLASS, fields.deduction("neat"), Deduction("Neat", -2, "design"))
    book.change([bonus, Edit("ada", MARK, 9)], by="Ann")
    book.change([Edit("ada", bonus.field, True)], by="Ann")
    assert exported(course)[0] == 100
    assert "a bonus of 2, but Design stops at 10" in (course.out / "reports/ada.html").read_text()


def test_a_mark_typed_below_its_bonus_is_not_called_the_items_cap(course, book):
    bonus = Edit(CLASS, fields.deduction("neat"), Deduction("Neat", -2, "design"))
    book.change([bonus, Edit("ada", bonus.field, True)], by="Ann")
    book.change([Edit("ada", MARK, 1)], by="Ann")
    assert exported(course)[0] == 91
    assert "a bonus of 2, but Design was set to 1" in (course.out / "reports/ada.html").read_text()
    assert book.changes("ada")[0].words({}) == 'applied "Neat (+2 points)"'


@pytest.mark.parametrize(("applied", "after"), [(DEDUCTED, 97), (ON_A_LINE, 99)])
def test_a_deduction_that_is_applied_again_comes_off_the_mark_that_is_shown(course, book, applied, after):
    book.change([applied], by="Ann")
    book.change([Edit("ada", MARK, 9.5)], by="Ann")
    removed = book.change([Edit("ada", applied.field, None)], by="Ann")
    assert exported(course)[0] == 100
    again = book.change([applied], by="Ann")
    assert exported(course)[0] == after
    book.undo(book.change([Edit("ada", applied.field, None)], by="Ann").number, by="Ann")
    assert exported(course)[0] == after
    book.undo(again.number, by="Ann")
    book.undo(removed.number, by="Ann")
    assert exported(course)[0] == 99.5


def test_a_cell_that_0_2_0_passed_over_becomes_a_question(tmp_path):
    out = shutil.copytree(Path(__file__).parents[1] / "released/0.2.0/results", tmp_path / "results")
    totals = [student.result.marking.total for student in read_graded(out).students]
    assert totals == [14.5, 12.1, 11.1, 0, 11, 10]
    history = out / ".gradewright/history.jsonl"
    lines = history.read_text(encoding="utf-8").splitlines()
    edits = [{"student": "ada-quill_71", "field": "not applied: mark: style", "value": "2"}]
    with history.open("a", encoding="utf-8") as file:
        print(json.dumps(json.loads(lines[0]) | {"number": len(lines) + 1, "edits": edits}), file=file)
    with pytest.raises(UsageError, match='set "mark: style" to "2"'):
        read_graded(out)
    Markbook(out).answer(len(lines) + 1, use=True, by="Ann")
    assert read_graded(out).students[0].result.marking.total == 13
