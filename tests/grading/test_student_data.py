"""A student's data files lie beside the program, but for those that would spoil a check."""

import pytest

from grader.grading.engine import Engine, Options
from tests.languages.python.programs import work
from tests.support import write_assignment

CHECKS = """
    NAME = "scores" + ".txt"  # No name can be read from this file's text. "greeting.txt" is the student's affair.

    @check("Counts", points=1)
    def counts(program):
        program.expect_text(program.output(), "Hello\\n0")
        program.expect_text(program.output(files={NAME: "5 6"}), "Hello\\n2")

    @check("Reports", points=1, hidden=HIDDEN)
    def reports(program):
        assert program.run().file("./report" + ".txt") == "Done", "No."
    """
PROGRAM = """
import os
print(open("greeting.txt").read())
print(len(open("scores.txt").read().split()) if os.path.exists("scores.txt") else 0)
"""
WRITES = "open('report.txt', 'a').write('Done')"


def graded(folder, files, *, hidden=False, only=()):
    with Engine(write_assignment(folder, CHECKS.replace("HIDDEN", str(hidden))), Options(only=only)) as engine:
        return engine.grade(work(files))


@pytest.mark.parametrize("around", ["", "lab/"])
def test_what_the_checks_give_or_read_is_left_out_and_the_rest_stays(tmp_path, around):
    files = {"main.py": PROGRAM + WRITES, "greeting.txt": "Hello", "scores.txt": "1 2 3", "report.txt": "Done"}
    result = graded(tmp_path, {around + path: text for path, text in files.items()})
    assert result.score == 2 and "without your report.txt and scores.txt" in result.notes[0]


@pytest.mark.parametrize("hidden", [False, True])
def test_a_leftover_earns_nothing_and_a_hidden_checks_file_is_not_named(tmp_path, hidden):
    result = graded(tmp_path, {"main.py": PROGRAM, "greeting.txt": "Hello", "report.txt": "Done"}, hidden=hidden)
    assert [check.points for check in result.checks] == [1, 0]
    assert ("report.txt" in str(result.notes)) != hidden


def test_a_file_of_the_same_name_in_another_folder_stays(tmp_path):
    program = PROGRAM.replace("greeting.txt", "texts/scores.txt") + WRITES
    result = graded(tmp_path, {"main.py": program, "texts/scores.txt": "Hello"})
    assert (result.score, result.notes) == (2, ())


def test_saved_state_that_no_check_names_is_left_out_if_that_only_helps(tmp_path):
    program = PROGRAM.replace('open("greeting.txt").read()', '"Welcome back" if os.path.exists("seen") else "Hello"')
    assert graded(tmp_path, {"main.py": program + WRITES, "seen": "yes"}, only=("counts",)).score == 1
