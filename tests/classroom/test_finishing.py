"""Attempts, extra credit, written work, workbooks, and the export of an assignment or a term."""

import csv
import io
import shutil
import subprocess

import openpyxl
import pytest

from grader.classroom.markbook import Markbook
from grader.intake.files import size_limits
from grader.marking.history import Edit
from tests.classroom.course import BROKEN, RIGHT, SQUARES
from tests.intake.samples import write, zipped

DESIGN = "mark: design (out of 10)"
POLICY = ("--due", "2026-10-05 23:59", "--time-zone", "UTC", "--late-penalty", "20")
# UTF-8, and with "detect special numbers", which turns whatever it can into a date.
AS_TYPED = "--infilter=CSV:44,34,76,1,,0,false,true"


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text("utf-8-sig"))))


def save_workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(path)


def test_the_best_attempt_is_the_one_with_the_best_total(course):
    attempts = {"ada": {1: SQUARES, 2: RIGHT, 3: BROKEN}, "bo": {4: SQUARES, 7: RIGHT}, "cy": {1: RIGHT}}
    for who, days in attempts.items():
        for day, text in days.items():
            start = f"Lab_{who}_attempt_2026-10-0{day}-09-00-00"
            write(course.source, {f"{start}_main.py": text, f"{start}_day{day}.pdf": "%PDF"})
    course.grade("--attempt", "best", *POLICY)
    assert course.column("total") == {"ada": "90", "bo": "60", "cy": "90"}
    assert [written.name for written in course.result("ada").written] == ["day2.pdf"]
    course.runs()
    course.enter("bo", {"extension": "1 day"})
    course.grade("--attempt", "best")
    assert (course.column("total")["bo"], course.column("submitted_at")["bo"][:10]) == ("70", "2026-10-07")
    assert (course.runs(), [path.name for path in (course.out / "written/bo").iterdir()]) == (0, ["day7.pdf"])
    assert "Marks moved" not in course.grade().out


def test_extra_credit_adds_to_the_total_and_not_to_full_marks(course):
    settings = course.assignment / "assignment.toml"
    settings.write_text('extra_credit = ["doubles-more"]\n' + settings.read_text())
    course.hand_in(ada=RIGHT, bo=SQUARES)
    course.grade()
    course.enter("bo", {"extra credit": "2,5", DESIGN: "10"})
    course.grade()
    assert (course.column("total"), course.column("max_total")["ada"]) == ({"ada": "90", "bo": "72.5"}, "70")
    assert course.result("ada").marking.max_total == 70


def test_written_work_is_kept_within_limits_and_a_new_report_flags_its_mark(course):
    many = {f"bo/part{number}.pdf": "%PDF" for number in range(size_limits.WRITTEN_FILES + 1)}
    work = {"main.py": RIGHT, "docs/My report.PDF": "%PDF one", "a/uml.png": "1", "b/UML.png": "2", "page.html": "<b>"}
    write(course.source, {"ada.zip": zipped(work), "bo/main.py": RIGHT, **many})
    course.grade()
    kept = {path.name: path.read_text() for path in (course.out / "written/ada").iterdir()}
    assert kept == {"My report.pdf": "%PDF one", "uml.png": "1", "UML-2.png": "2"}
    assert 'href="./written/ada/My%20report.pdf"' in (course.out / "index.html").read_text()
    assert "past the limit" in course.column("flags")["bo"]
    assert [note for note in course.result("ada").notes if "Not read" in note] == [
        "Not read as source code: page.html."
    ]
    course.enter("ada", {DESIGN: "8"})
    course.runs()
    write(course.source, {"ada.zip": zipped({**work, "docs/My report.PDF": "%PDF two"})})
    course.grade()
    # A test may look at the report, which lies in the working folder, so her checks alone run again.
    assert ("since it was marked" in course.column("flags")["ada"], course.runs()) == (True, 1)


def test_an_export_names_what_is_still_open(course):
    course.hand_in(ada=SQUARES, bo=RIGHT)
    (course.source / "cy").mkdir()
    course.grade()
    course.enter("ada", {DESIGN: "8"})
    course.enter("cy", {"extension": "1 week"})
    course.hand_in(ada=RIGHT)
    course.grade()
    (course.out / "marks.numbers").touch()
    for to in ("canvas", "feedback"):
        said = course.command("export", course.out, "--to", to).err
        for words in (
            "older work, and have not been checked since, for: ada",
            "marked yet for: bo",
            "there is an extension, for: cy",
            "numbers is not read",
        ):
            assert words in said


def test_a_workbook_beside_the_sheet_is_read_and_never_written(course):
    course.hand_in(ada=RIGHT, bo=RIGHT)
    course.grade()
    rows, workbook = rows_of(course.out / "marks.csv"), course.out / "marks.xlsx"
    rows[1][2] = 7.5
    save_workbook(workbook, rows)
    saved = workbook.read_bytes()
    assert "marks.xlsx has changed" in course.command("export", course.out, "--to", "table").err
    course.enter("bo", {DESIGN: "3"})
    course.grade()
    assert (course.column("total"), workbook.read_bytes()) == ({"ada": "97.5", "bo": "93"}, saved)
    for mark in (4, 5, 4):
        rows[1][2] = mark
        save_workbook(workbook, rows)
        course.grade()
    assert 'to "4". But' in course.command("export", course.out, "--to", "table").err
    course.command("history", course.out, "--keep", "all")
    assert course.command("export", course.out, "--to", "table").code == 0
    course.enter("ada", {DESIGN: ""})
    course.grade()
    assert course.column("total") == {"ada": "90", "bo": "93"}
    assert course.command("export", course.out, "--to", "table").code == 0
    book = openpyxl.load_workbook(workbook)
    book.active["Z1"], book.active["Z3"], book.active["C3"] = "share", 0.3, 0.5
    book.active["Z3"].number_format = "0%"
    book.save(workbook)
    course.grade()
    book.active["D3"], book.active["D3"].number_format = 0.85, "0%"
    book.save(workbook)
    assert "may be 85%" in course.grade(code=2).err


def test_a_term_fills_one_gradebook_and_comes_with_a_table(course):
    weeks = {
        "Lab 1": {"Ada Quill_11": RIGHT, "Bo Reed_12": SQUARES},
        "Lab 2": {"Bo Reed_11": RIGHT, "Cy Marsh_12": SQUARES},
    }
    settings = (course.assignment / "assignment.toml").read_text()
    for title, works in weeks.items():
        (course.assignment / "assignment.toml").write_text(settings.replace("Doubling", title))
        course.out, course.source = course.root / f"{title} out", course.root / title
        write(course.source, {f"{who}_assignsubmission_file/main.py": text for who, text in works.items()})
        course.grade()
    folders, out = [course.root / f"{title} out" for title in weeks], course.root / "term.csv"
    people = [["Quill, Ada", 41, "aq", None, 5], ["Reed, Bo", 42, "br"], ["Marsh, Cy", 43, "cm"]]
    save_workbook(course.root / "own.xlsx", [["Student", "ID", "SIS Login ID", "Lab 1 (7)", "Lab 2 (8)"], *people])
    words = ["export", *folders, "--to", "canvas", "--into", course.root / "own.xlsx", "--out", out]
    assert course.command(*words).code == 0
    assert [row[3:] for row in rows_of(out)[1:]] == [["90", "5"], ["60", "90"], ["", "60"]]
    assert [row[1:] for row in rows_of(course.root / "term-table.csv")] == [
        ["name", "Lab 1 (out of 100)", "Lab 2 (out of 100)", "total (out of 200)"],
        ["Ada Quill", "90", "", "90"],
        ["Bo Reed", "60", "90", "150"],
        ["Cy Marsh", "", "60", "60"],
    ]
    assert "same column" in course.command(*words, "--column", "Lab 1", "--column", "Lab 1").err
    assert "once for each" in course.command(*words, "--column", "Lab 1").err


@pytest.mark.full
@pytest.mark.parametrize("saved_as", ["csv", "xlsx", "ods"])
def test_a_sheet_that_libreoffice_opens_and_saves_reads_back_the_same(course, saved_as):
    students = ["007", "1e5", "3-4", "20260000000123456", "李雷", "=1+1", "Zoë"]
    for student in students:
        (course.source / student).mkdir()
    course.grade()
    values = [
        {"mark: design": 7.5, "comment": 'Très bien, "Bo"\nand; more'},
        {"extension": "2026-10-08 23:59:59", "adjustment": -2.25},
        {"extension": 1.5, "days late": 0},
        {"total override": 0, "comment": "=SUM(A1)"},
        {"comment": "- 很好", "override: doubles": 12.125},
        {"extra credit": 0.5},
        {},
    ]
    book = Markbook(course.out)
    entered = dict(zip(students, values, strict=True))
    book.change([Edit(s, field, value) for s in students for field, value in entered[s].items()], by="Ann")
    book.settle()

    def convert(source, to, *more):
        profile = f"-env:UserInstallation={(course.root / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", *more, "--convert-to", to, "--outdir", course.root, source]
        subprocess.run(command, check=True, capture_output=True)
        return course.root / f"marks.{to.partition(':')[0]}"

    opened = convert(course.out / "marks.csv", saved_as.replace("csv", "ods"), AS_TYPED)
    saved = convert(opened, "csv:Text - txt - csv (StarCalc):59,34,76") if saved_as == "csv" else opened
    shutil.copy(saved, course.out)
    course.grade()
    assert (book.version, {student: book.values(student) for student in students}) == (1, entered)
    # With no history to lean on, the sheet alone gives the same.
    course.out = course.root / "afresh"
    course.out.mkdir()
    shutil.copy(saved, course.out)
    course.grade()
    assert {student: Markbook(course.out).values(student) for student in students} == entered
    write(course.root, {"typed/marks.csv": "student,total override\nZoë,85%\n"})
    shutil.copy(convert(course.root / "typed/marks.csv", opened.suffix[1:], AS_TYPED), course.out)
    assert "may be 85%" in course.grade(code=2).err
