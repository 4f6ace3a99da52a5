"""Which of two files of one name is graded."""

import pytest

from tests.support import grade, write_assignment

CHECKS = '@check("Greets", points=1)\ndef greets(program): program.expect_text(program.output(), "Hello")'
RIGHT, WRONG = 'print("Hello")', 'print("Goodbye")'


@pytest.mark.parametrize("unused", [WRONG, "class Main: pass", "print("])
@pytest.mark.parametrize(("work", "other"), [("", "zoo/"), ("game/", ""), ("game/", "practice/")])
def test_an_unused_namesake_in_another_folder_costs_nothing(tmp_path, work, other, unused):
    result = grade(write_assignment(tmp_path, CHECKS), {f"{work}main.py": RIGHT, f"{other}main.py": unused})
    assert (result.score, result.flags) == (1, (f"Handed in more than one copy; graded {work}main.py.",))


@pytest.mark.parametrize(
    ("work", "other"),
    [
        ("test_greeting/main.py", "greeting/main.py"),
        ("starter/main.py", "practice/main.py"),
        ("greeting.py", "scribbles.py"),
        ("task1.py", "task2.py"),
    ],
)
def test_no_word_in_a_path_keeps_the_work_from_being_tried(tmp_path, work, other):
    assert grade(write_assignment(tmp_path, CHECKS), {work: RIGHT, other: WRONG}).score == 1


def test_of_two_that_do_equally_badly_the_one_with_the_name_is_shown(tmp_path):
    broken = "class Main:\n    print("
    result = grade(write_assignment(tmp_path, CHECKS), {"greet/main.py": broken, "zoo/sketch.py": broken + "1"})
    assert [source.path for source in result.sources] == ["greet/main.py"]


@pytest.mark.parametrize(
    ("earlier", "later"), [("main.py", "main (1).py"), ("v9/main.py", "v10/main.py"), ("old/main.py", "main.py")]
)
def test_an_earlier_attempt_never_counts_however_good(tmp_path, earlier, later):
    assert grade(write_assignment(tmp_path, CHECKS), {earlier: RIGHT, later: WRONG}).score == 0
