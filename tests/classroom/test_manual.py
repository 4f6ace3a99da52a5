"""The commands in docs/instructors.md, run as they are written."""

import re
import shlex
import zipfile

import pytest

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
