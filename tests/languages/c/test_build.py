"""Which files make up a C program, and what a student is told when they do not build."""

import shutil

import pytest

from grader.cli.main import main
from grader.errors import UsageError
from grader.result import Result
from tests.authoring.drafts import write
from tests.running.terminal.programs import engine_in
from tests.support import submission, write_assignment

CHECKS = '@check("Prints six", points=1)\ndef six(program): program.expect_text(program.output(), "6")'
SETTINGS = 'main = "HighScore"\nlanguages = ["c"]\n'
MAIN = '#include <stdio.h>\n#include "twice.h"\nint main(void) { printf("%d", twice(3)); }'
HEADER, TWICE, WRONG = "int twice(int);", "int twice(int n) { return 2 * n; }", "int twice(int n) { return n; }"
PARTS = {"twice.h": HEADER, "twice.c": TWICE}


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with engine_in(tmp_path_factory.mktemp("build"), SETTINGS, CHECKS) as engine:
        yield engine


@pytest.mark.parametrize(
    "files",
    [
        {"high_score.c": MAIN, **PARTS, "lab1.c": "int main() { return 1; }"},
        {"hw/src/-any name.c": MAIN, "hw/include/Twice.h": HEADER, "hw/lib/twice.c": TWICE},
        {"main.c": MAIN, **PARTS, "scratch.c": "this is no C", "unused.c": WRONG},
        {"main-1.c": MAIN, "twice-1.h": HEADER, "twice.c": WRONG, "twice-1.c": TWICE},
        {"main.c": MAIN.replace("twice.h", "twice.c"), "twice.c": TWICE},
        {"main.c": MAIN, **PARTS, "old/main.c": "int main() {}", "old/twice.c": WRONG},
        {"high_score.c": MAIN, "twice.h": HEADER, "twice.c": f"{TWICE}\nint main() {{ return twice(0); }}"},
    ],
    ids=["by name", "folders", "leftovers", "second attempt", "included source", "backup", "two mains"],
)
def test_the_program_is_found(engine, files):
    result = engine.grade(submission(files))
    assert (result.score, result.build_errors) == (1, ())


@pytest.mark.parametrize(
    ("files", "path", "line", "words"),
    [
        ({"main.c": MAIN, "twice.h": HEADER, "twice.c": "\nint twice(int n) { return n }"}, "twice.c", 2, "';'"),
        ({"main.c": MAIN, "twice.h": HEADER}, "main.c", 3, "undefined reference to `twice'"),
        ({"high_score.c": TWICE}, "high_score.c", 1, "`main'"),
        ({"main.c": f'#include "{__file__}"\nint main() {{}}'}, "main.c", 1, "No such file"),
    ],
)
def test_an_error_is_put_on_its_line(engine, files, path, line, words):
    result = engine.grade(submission(files))
    error = result.build_errors[0]
    assert (result.status, error.path, error.line, words in error.message) == ("build_failed", path, line, True)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ('scanf("%d", n)', "line 3: scanf needs the address"),
        ('scanf("%f", &x)', "line 3: The format is for float, but the argument is double."),
        ('printf("%d", x)', "line 3: The format is for int, but the argument is double."),
        ('printf("%d %f %lf", sizeof n, f, f), scanf("%s", &s)', ""),
    ],
)
def test_a_format_that_garbles_its_value_gets_a_note(engine, call, words):
    text = f"#include <stdio.h>\nint n; double x; float f; char s[9];\nint main() {{ if (n) {call}; }}"
    notes = engine.grade(submission({"main.c": text})).notes
    assert [words in note for note in notes] == [True] * bool(words)


def test_a_driver_tests_the_students_functions(tmp_path):
    write(tmp_path / "starter/c", {"driver.c": MAIN, "twice.h": HEADER})
    settings = 'main = "driver"\n[supplied]\nc = ["driver.c", "twice.h"]'
    cheat = '#include <stdio.h>\nint main() { puts("6"); }'
    with engine_in(tmp_path, settings, CHECKS) as engine:
        own_main = engine.grade(submission({"work/twice.c": f"{TWICE}\nint main() {{}}"}))
        edited = engine.grade(submission({"twice.c": WRONG, "driver.c": cheat}))
    assert (own_main.score, edited.score, edited.flag_kinds[0]) == (1, 0, "edited_supplied_file")


def test_the_assignments_flags_are_used(tmp_path):
    work = submission({"main.c": '#include <stdio.h>\nint main(void) { int unused; printf("%d", SIX); return 0; }'})
    with engine_in(tmp_path / "a", f'{SETTINGS}c_flags = "-std=c89 -DSIX=6"', CHECKS) as engine:
        assert engine.grade(work).score == 1
    with engine_in(tmp_path / "b", f'{SETTINGS}c_flags = "-DSIX=6 -Wall -Werror"', CHECKS) as engine:
        assert "unused" in engine.grade(work).build_errors[0].message
    refused = pytest.raises(UsageError, match=r"does not take the assignment's flags.*c98")
    with engine_in(tmp_path / "c", f'{SETTINGS}c_flags = "-std=c98"', CHECKS) as engine, refused:
        engine.grade(work)


def test_clang_builds_and_explains(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", shutil.which("clang"))
    overrun = "int twice(int n) { int a[3] = {0};\nreturn 2 * n + 0 * a[n]; }"
    with engine_in(tmp_path, SETTINGS, CHECKS) as engine:
        result = engine.grade(submission({"main.c": MAIN, **PARTS, "twice.c": overrun, "junk.c": "no C"}))
        unlinked = engine.grade(submission({"main.c": MAIN, "twice.h": HEADER}))
    assert result.score == 1 and "twice.c, line 2: This line goes outside" in result.notes[-1]
    assert unlinked.build_errors[0].line == 3


def test_without_a_compiler_the_other_languages_are_graded(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CC", "no-such-compiler")
    write_assignment(tmp_path / "task", CHECKS, 'main = "Main"\nlanguages = ["c", "python"]')
    write(tmp_path / "class", {"ada/main.py": "print(6)", "ben/main.c": MAIN, "cy/main.c": MAIN + " "})
    assert main(
        ["grade", str(tmp_path / "task"), str(tmp_path / "class"), "--out", str(tmp_path / "out"), "--jobs", "1"]
    )
    results = [Result.from_json(path.read_bytes()) for path in sorted(tmp_path.glob("out/results/*.json"))]
    assert [one.score for one in results] == [1, None, None]
    assert "".join(capsys.readouterr()).count("no-such-compiler") == 1
