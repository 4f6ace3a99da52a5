"""A program that works with a compiler on Windows or macOS is graded on what it does."""

import pytest

from tests.running.terminal.programs import SETTINGS, c_main, engine_in, program_of
from tests.support import submission

CONIO = "#include <conio.h>\n#include <Windows.h>\n"
NAME = 'int n; char s[20]; scanf("%d", &n); {} printf("%d %s", n, s);'


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    with engine_in(tmp_path_factory.mktemp("windows")) as engine:
        yield engine


@pytest.mark.parametrize(
    ("before", "body", "typed", "printed"),
    [
        (CONIO, 'clrscr(); getch(); getch(); Sleep(9000); puts("getch();"); _getch();', [], "getch();\n"),
        ("", 'printf("%d", getchar()); getch();', ["a"], "97"),
        (CONIO, 'scanf("%d", &argc); putchar(getch()); while (getch() != 13) putchar(42);', [1, "y", "abc"], "y***"),
        (
            "",
            'int n; char c, s[9]; scanf_s(" %c %s %d", &c, 1, s, 9, &n); printf_s("%c%s%d", c, strupr(strrev(s)), n);',
            ["a bcd 5"],
            "aDCB5",
        ),
        ("int random = 4; int getline(char *s) { return 5; }\n", 'printf("%d", random + getline(""));', [], "9"),
        (CONIO + "void strrev(int n) { putchar(n); }\n", "Sleep(1); strrev(65);", [], "A"),
        ("", NAME.format("fflush(stdin); gets(s);"), [3, "Ada L"], "3 Ada L"),
        ("", NAME.format("fflush(stdin); getchar(); gets(s);"), [3, "Ada"], "3 Ada"),
        ("", NAME.format("fflush(stdin); while (getchar() != 10); gets(s);"), [3, "Ada"], "3 Ada"),
        ("", NAME.format('fflush(stdin); scanf("%s", s);'), ["3 Ada"], "3 Ada"),
        ("", 'while (scanf("%d", &argc) != 1) { putchar(63); fflush(stdin); }', ["a b", "x", 3], "??"),
    ],
)
def test_it_does_what_it_does_at_home(engine, before, body, typed, printed):
    with program_of(engine, c_main(body, before)) as program:
        assert program.output(*typed) == printed


def test_a_flush_loses_no_line_of_a_file(engine):
    body = "char s[9]; gets(s); fflush(stdin); gets(s); puts(s);"
    with program_of(engine, c_main(body)) as program:
        assert program.run(stdin="in", files={"in": "a\nb\n"}).output == "b\n"


def test_a_program_from_visual_studio(engine):
    text = """#include "stdafx.h"\n#include <cstdio>\n#include <conio.h>\nvoid main(int n, _TCHAR **words) {
        char s[9]; gets(s); if (*s) { printf("%s", s); _getch(); return; } }\nvoid after() { return; }"""
    with program_of(engine, {"main.cpp": text}) as program:
        assert program.output("hi") == "hi"


def test_headers_that_come_with_iostream_elsewhere(engine):
    text = "#include <iostream>\nint main() { int a[] = {4, 1}; std::sort(a, a + 2); return sqrt(a[1]) > INT_MAX; }"
    result = engine.grade(submission({"main.cpp": text, "main.h": "// Nothing yet."}))
    assert result.score == 1
    assert [note.split("<")[1].split(">")[0] for note in result.notes] == ["climits", "algorithm", "cmath"]


def test_cpp_may_sleep_and_include_everything(engine):
    text = "#include <bits/stdc++.h>\n#include <windows.h>\nint main() { Sleep(5000); }"
    with program_of(engine, {"main.cpp": text}) as program:
        assert program.run().elapsed_ms == 5000


def test_commands_of_the_windows_console_are_silent(engine):
    with program_of(engine, c_main('system("CLS"); system("pause>nul"); system("color F0"); system("echo a");')) as one:
        console = one.run()
        assert (console.output, console.errors) == ("a\n", "")


def test_the_student_is_told_and_real_errors_keep_their_lines(engine):
    assert "has no Sleep." in engine.grade(submission(c_main("Sleep(1);"))).notes[0]
    (error,) = engine.grade(submission({"main.c": CONIO + "int main() { getch(\n);\nreturn x; }"})).build_errors
    assert (error.line, error.source.strip()) == (5, "return x; }")


def test_a_function_that_the_student_was_to_write_is_not_lent(engine):
    (error,) = engine.grade(submission(c_main("strrev(*argv);", "char *strrev(char *text);"))).build_errors
    assert "no file defines it" in error.advice


@pytest.mark.parametrize("flags", ["-std=c89", "-std=c99 -Wall -Wextra -pedantic -Werror"])
def test_the_stand_ins_build_under_an_assignments_flags(tmp_path, flags):
    text = f"#include <stdio.h>\n{CONIO}int main(void) {{ Sleep(1); clrscr(); fflush(stdin); getch(); return 0; }}\n"
    with engine_in(tmp_path, f'c_flags = "{flags}"\n{SETTINGS}') as engine:
        assert engine.grade(submission({"main.c": text})).build_errors == ()


def test_an_assignment_may_allow_only_the_standard(tmp_path):
    with engine_in(tmp_path, f'c_flags = "-pedantic-errors"\n{SETTINGS}') as engine:
        assert "only on Windows" in engine.grade(submission(c_main("", CONIO))).build_errors[0].advice
