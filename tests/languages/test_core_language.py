"""A language that has only the core can be graded, and an assignment that needs more of it is refused."""

import csv
from dataclasses import replace

import pytest

from grader.assignment.loading import load_assignment
from grader.cli.main import main
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.language import Build, BuildRequest, Language
from grader.languages.registry import LANGUAGES
from grader.result import Result
from tests.authoring.drafts import write
from tests.support import grade, write_assignment

CHECKS = '@check("Greets", points=4)\ndef greets(program): program.expect_text(program.output(), "Hello")'
SETTINGS = 'main = "Main"\nlanguages = ["say"]\n'


class SayToolchain:
    """It compiles lines such as `say Hello` to Python, whose host then runs them."""

    def __init__(self):
        self.python = LANGUAGES["python"].toolchain()
        self.host_command, self.close = self.python.host_command, self.python.close

    def build(self, files, request):
        (file,) = files
        lines = dict(enumerate(file.text.splitlines(), 1))
        if errors := tuple(file.finding(at, "expected say") for at, line in lines.items() if line[:4] != "say "):
            return Build((file,), broken={request.main: errors})
        compiled = SourceFile("main.py", "".join(f"print({line[4:]!r})\n" for line in lines.values()))
        return replace(self.python.build([compiled], BuildRequest(("Main",), "Main", "3.11")), sources=(file,))


class Say(Language):
    name, title, suffixes = "say", "Say", (".say",)

    def version(self):
        return "1"

    def toolchain(self):
        return SayToolchain()


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(LANGUAGES, "say", Say())


def test_a_class_is_read_listed_and_reported_on(tmp_path):
    write_assignment(tmp_path / "hello", CHECKS, SETTINGS)
    work = {"ada/main.say": "say Hello", "ben/main.say": "say Bye", "cy/main.say": "shout Hello", "di/main.py": "pass"}
    write(tmp_path / "class", work)
    out = tmp_path / "results"
    assert main(["grade", str(tmp_path / "hello"), str(tmp_path / "class"), "--out", str(out), "--jobs", "1"]) == 0
    results = {path.stem: Result.from_json(path.read_bytes()) for path in out.glob("results/*.json")}
    assert {student: (one.status, one.score) for student, one in results.items()} == {
        "ada": ("graded", 4),
        "ben": ("graded", 0),
        "cy": ("build_failed", 0),
        "di": ("no_submission", 0),
    }
    assert [source.text for source in results["ada"].sources] == ["say Hello"]
    with (out / "grades.csv").open(encoding="utf-8-sig") as sheet:
        assert [row[0] for row in csv.reader(sheet)][1:] == ["ada", "ben", "cy", "di"]
    pages = "".join(path.read_text(encoding="utf-8") for path in out.rglob("*.html"))
    assert "say Bye" in pages and "expected say" in pages


@pytest.mark.parametrize(
    ("settings", "capability"),
    [
        ('classes = ["Counter"]\nlanguages = ["say"]', "object calls"),
        (SETTINGS + 'libraries = ["numpy"]', "suites and libraries"),
    ],
)
def test_settings_that_need_more_are_refused_on_loading(tmp_path, settings, capability):
    with pytest.raises(UsageError, match=f'assignment.toml.*"{capability}", which Say lacks'):
        write_assignment(tmp_path, CHECKS, settings)


@pytest.mark.parametrize(
    ("asked", "capability"),
    [
        ('program.code.uses("loop")', "source questions"),
        ('program.static("Main")', "object calls"),
        ('program.field("Main", "size")', "source questions"),
    ],
)
def test_a_check_that_needs_more_is_refused_and_is_nobodys_zero(tmp_path, asked, capability):
    write_assignment(tmp_path, f'@check("More", points=1)\ndef more(program): {asked}', SETTINGS)
    with pytest.raises(UsageError, match=f'"{capability}", which Say lacks'):
        grade(load_assignment(str(tmp_path)), {"main.say": "say Hello"})
