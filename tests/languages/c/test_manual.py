"""What docs/c.md shows, and the example that it names."""

import re

import pytest

from grader.assignment.loading import load_assignment
from grader.cli.main import main
from grader.desk.highlighting import highlighted
from grader.desk.proposals import propose
from grader.errors import UsageError
from tests.release.kits import write
from tests.support import ROOT, edited_solution, grade, run_grader, write_assignment

GAME = str(ROOT / "examples/guessing-game")
BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/c.md").read_text(encoding="utf-8"), re.S)
SHOWN = dict(reversed(BLOCKS))
LARGEST = """#include "stats.h"
int largest(const int *values, int count) {
    int best = values[0];
    for (int i = 1; i < count; i++) if (values[i] > best) best = values[i];
    return best;
}
"""


def test_the_example_passes_verify():
    assert main(["verify", GAME, "--seeds", "1", "--jobs", "1"]) == 0


def test_the_driver_tests_a_function(tmp_path):
    given = {"stats.h": "int largest(const int *values, int count);\n", "driver.c": SHOWN["c"]}
    files = {f"{at}/{name}": text for name, text in given.items() for at in ("starter/c", "reference/c/solution")}
    files |= {"assignment.toml": SHOWN["toml"], "checks.py": SHOWN["python"], "reference/c/solution/stats.c": LARGEST}
    main(["verify", str(write(tmp_path, files)), "--record", "--seeds", "1", "--jobs", "1"])
    assignment = load_assignment(str(tmp_path))
    assert grade(assignment, {"mine.c": LARGEST + "int main(void) { return 1; }"}).score == 5
    assert grade(assignment, {"stats.c": LARGEST.replace("= values[0]", "= 0")}).score == 1
    assert grade(assignment, {"stats.c": LARGEST.replace("return", "goto end; end: return")}).score == 4


def test_a_question_with_no_answer_in_c_is_refused(tmp_path):
    checks = '@check("Private", points=1)\ndef private(program):\n    assert not program.code.exposed_fields()'
    assignment = write_assignment(tmp_path, checks, 'main = "Main"\nlanguages = ["c"]')
    with pytest.raises(UsageError, match=r"`code.exposed_fields\(\)` has no answer in C\."):
        grade(assignment, {"main.c": "int main(void) { int a = 0; return a; }"})


def test_the_desk_offers_a_semicolon_that_gcc_misses_on_the_next_line():
    assignment, files = load_assignment(GAME), edited_solution(GAME, "c", ("= draw_secret();", "= draw_secret()"))
    proposal = propose(grade(assignment, files), files, lambda texts: grade(assignment, texts))
    assert proposal.texts == edited_solution(GAME, "c")


def test_cpp_beside_the_supplied_header_is_named_and_not_marked_as_the_starter(tmp_path):
    files = edited_solution(GAME, "c")
    work = write(tmp_path, {"game.h": files["game.h"], "guessing_game.cpp": files["guessing_game.c"]})
    assert "We found guessing_game.cpp, but" in run_grader("check", GAME, work).stdout


def test_an_overrun_at_only_the_highest_draw_is_noted():
    counted = "int seen[HIGHEST] = {0};\n    if (seen[secret] == 12345) return 1;\n    int guess = read"
    result = grade(load_assignment(GAME), edited_solution(GAME, "c", ("int guess = read", counted)))
    assert result.score == 10 and "guessing_game.c, line 23" in " ".join(result.notes)


def test_pairs_of_files_become_an_assignment(tmp_path):
    given = {"add.h": "int add(int, int);\n"}
    given["main.c"] = """#include <stdio.h>
        #include "add.h"
        int main(void) { int a; scanf("%d", &a); printf("%d\\n", add(a, 5)); }"""
    answer = {"add.c": "int add(int a, int b) { return a + b; }"}
    stub = {"add.c": "int add(int a, int b) { return 0; }"}
    write(tmp_path / "tests", {"1.in": "1\n", "1.out": "6\n", "2.in": "0\n", "2.out": "5\n", "a.out": "\x7fELF"})
    folders = ["--tests", str(tmp_path / "tests"), "--solution", str(write(tmp_path / "answer", given | answer))]
    assert main(["new", str(tmp_path / "whole"), *folders]) == 0
    assert [file.text.count("add") for file in load_assignment(str(tmp_path / "whole")).starters["c"]] == [0]
    assert main(["new", str(tmp_path / "part"), *folders, "--starter", str(write(tmp_path / "s", given | stub))]) == 0
    assignment = load_assignment(str(tmp_path / "part"))
    assert [file.path for file in assignment.supplied["c"]] == ["add.h", "main.c"]
    assert (grade(assignment, answer).score, grade(assignment, {"add.c": stub["add.c"].replace("0", "5")}).score) == (
        2,
        1,
    )


def test_the_desk_colours_c_and_shows_an_unknown_language_plainly():
    assert all('class="k">int<' in highlighted(("int a;",), name)[0] for name in ("c", "cpp"))
    assert highlighted(("a < b",), "our-own") == ["a &lt; b"]
