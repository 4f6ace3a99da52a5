"""The commands in docs/instructors.md, run as they are written."""

import re
import shlex
import zipfile

import pytest

from tests.classroom.course import BROKEN, RIGHT
from tests.support import ROOT


def test_the_instructors_page(course, monkeypatch):
    page = (ROOT / "docs" / "instructors.md").read_text(encoding="utf-8")
    game = next((ROOT / "reference/random-guess-game/python/solution").glob("*.py"))
    monkeypatch.chdir(course.root)
    with zipfile.ZipFile("submissions.zip", "w") as download:
        for student, text in {"ada": game.read_text(), "bo": game.read_text(), "cy": "class RandomGuessGame("}.items():
            download.writestr(f"{student}/{game.name}", text)
    people = "".join(f"{name.title()},{number},{name},A,\n" for number, name in enumerate(("ada", "bo", "cy"), 41))
    for name in ("roster.csv", "gradebook.csv"):
        (course.root / name).write_text("Student,ID,SIS Login ID,Section,Random guess game (7)\n" + people)
    (course.root / "times.csv").write_text(re.search(r"```csv\n(.*?)```", page, re.DOTALL)[1])
    commands = [shlex.split(line) for line in re.findall(r"^grader (.*)", page, re.MULTILINE)]
    for words in [*commands, [*commands[0], "--times", "times.csv"]]:
        ran = course.command(*words)
        assert ran.code == 0, ran.err
    course.out = course.root / "results"
    assert course.column("total") == {"ada": "100", "bo": "80", "cy": "0"}
    assert (course.out / "mended" / "cy" / game.name).is_file()


@pytest.mark.parametrize(
    ("headings", "word", "time"),
    [
        (
            "Identifier,Full name,Status,Grade,Last modified (submission),Last modified (grade)",
            "Participant ",
            "Tuesday, 6 October 2026, 2:22 PM",
        ),
        (
            "ID,Vollständiger Name,Status,Bewertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
            "Teilnehmer/in",
            "Dienstag, 6. Oktober 2026, 14:22",
        ),
    ],
)
def test_a_moodle_worksheet_is_a_times_file(course, headings, word, time):
    folder = course.source / "Ada Quill_11_assignsubmission_file"
    folder.mkdir()
    (folder / "main.py").write_text("print(int(input()) * 2)\n")
    (course.root / "worksheet.csv").write_text(
        f'{headings}\n{word}11,Ada Quill,Submitted,,"{time}",-\n{word}12,Bo Reed,No submission,,-,-\n', "utf-8"
    )
    course.grade("--due", "2026-10-05 23:59+02:00", "--late-penalty", 5, "--times", course.root / "worksheet.csv")
    assert course.column("total") == {"ada-quill_11": "85"}


def test_a_student_is_named_by_login_number_or_name(course):
    (course.source / "oakada_41_700_main.py").write_text(BROKEN)
    (course.root / "roster.csv").write_text('Student,ID,SIS User ID,SIS Login ID\n"Oak, Ada",41,S7,aoak\n')
    course.grade("--roster", course.root / "roster.csv")
    for name in ("aoak", "s7", "Ada Oak", "oak, ada"):
        assert "oakada_41's work" in course.command("mend", course.out, name, "--deduct", 5).out
    assert [course.command("history", course.out, name).code for name in ("aoak", "Ada", "-")] == [0, 2, 2]


def test_a_title_above_the_sheets_headings_is_kept(course):
    course.hand_in(ada=RIGHT)
    course.grade()
    course.enter("ada", {"extra credit": "2"})
    sheet = course.out / "marks.csv"
    sheet.write_text("Agreed on Monday,no half marks\n" + sheet.read_text())
    course.hand_in(bo=RIGHT)
    for _ in range(2):
        course.grade()
        title, headings, _ada, bo = sheet.read_text().splitlines()
        assert (title, headings[:8], bo[:3]) == ("Agreed on Monday,no half marks", "student,", "bo,")
        assert course.column("total") == {"ada": "92", "bo": "90"}


def test_a_file_that_is_added_to_a_mended_copy_is_named(course):
    course.hand_in(cy=BROKEN)
    course.grade()
    course.command("mend", course.out, "cy", "--deduct", 5)
    for name in ("main.py", "extra.py", "main.py~", ".#main.py"):
        (course.out / "mended/cy" / name).write_text(RIGHT)
    assert re.search(r"so extra.py in \S+ is not read", course.grade().out)
