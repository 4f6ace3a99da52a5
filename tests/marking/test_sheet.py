import pytest

from grader.errors import UsageError
from grader.marking import fields
from grader.marking.fields import Rubric
from grader.marking.sheet import read_sheet, row_key

RUBRIC = Rubric({"hints": 80}, {"design": 20})
STUDENTS = ["ada", "007", "20260000000123456", "3-4", "李雷"]
CLEAN = "student,mark: design (out of 20),override: hints,comment\nada,7.5,,Très bien\n007,,40,\n"
EXPECTED = {"ada": {"mark: design": 7.5, "comment": "Très bien"}, "007": {"override: hints": 40}}


def filled_in(sheet):
    return {row.student: row.values for row in sheet.rows if row.student and row.values}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "marks.csv").write_bytes(text.encode(encoding))
        return read_sheet(tmp_path / "marks.csv", RUBRIC, STUDENTS)

    return read


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", ";").replace("7.5", "7,50"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        ("Week 3 marks,,,\n,,,\n" + CLEAN + ",,,\n", "utf-8"),
        (CLEAN.replace("7.5,", "7.5E+00,n/a").replace("(out of 20)", "（out of 20）"), "utf-8"),
        (CLEAN.replace("007", "7").replace("ada", " ADA "), "utf-8"),
        (CLEAN.replace("mark: design (out of 20)", "Design").replace("7.5", "7.5/20"), "utf-8"),
    ],
)
def test_however_a_spreadsheet_saves_it(read, text, encoding):
    sheet = read(text, encoding)
    assert (filled_in(sheet), len(sheet.warnings)) == (EXPECTED, encoding == "cp1252")


def test_the_row_key_outlives_an_id_that_a_spreadsheet_ruins(read):
    ruined = {"20260000000123456": "2.026E+16", "3-4": "04-Mar", "李雷": "??"}
    rows = "".join(f"{cell},50,{row_key(student)}\n" for student, cell in ruined.items())
    assert filled_in(read("student,total override,row key\n" + rows)) == {s: {"total override": 50} for s in ruined}


def test_a_zero_is_a_mark(read):
    assert filled_in(read("student,total override,days late\nada,0,0\n")) == {
        "ada": {"total override": 0, "days late": 0}
    }


@pytest.mark.parametrize(
    ("cell", "entered"),
    [
        ("3", 3),
        ("2 days", 2),
        ("36h", 1.5),
        ("1 week", 7),
        ("1 hour", 1 / 24),
        ("3h", 0.125),
        ("08-Oct-26", "2026-10-08 23:59:59"),
    ],
)
def test_extensions(read, cell, entered):
    assert filled_in(read(f"student,extension\nada,{cell}\n")) == {"ada": {"extension": entered}}
    assert fields.parse("extension", fields.shown("extension", entered, ","), RUBRIC) == entered


def test_what_is_not_used_is_named(read):
    sheet = read("student,total override,overide,empty\nadda,50,,\nada,,60,\nSum,900,,\n")
    assert filled_in(sheet) == {}
    assert '"adda" (row 2) and "Sum" (row 4)' in sheet.warnings[0]
    assert sheet.warnings[1].endswith("not used: overide.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("student,mark: design\nada,21", 'row 2: under "mark: design", "21" is not a mark.*0 to 20'),
        ("student,mark: design\nada,-1", "not a mark"),
        ("student,mark: design\nada,7/10", "not a mark"),
        ("student,mark: design\nada,07-Oct", "not a mark"),
        ("student,total override\nada,85%", "not a mark"),
        ("student,total override\nada,nan", "not a mark"),
        ("student,days late\nada,1.5", "whole number"),
        ("student,extension\nada,10/8/2026", "day or the month first"),
        ("student,extension\nada,46303", "not an extension"),
        ("student,override: hnits\nada,5", "head it .*override: hints"),
        ("student,total override\nada,5\nada,6", "row 3: ada is also marked in row 2"),
        ("student,comment,Comment\nada,a,b", "two columns"),
        (f"student,comment,row key\nada,a,{row_key('007')}", "names ada, but its row key is 007's"),
        ("who,comment\nada,a", 'no column is headed "student"'),
    ],
)
def test_what_is_unclear_names_the_row_and_the_cause(read, text, message):
    with pytest.raises(UsageError, match=message):
        read(text + "\n")
