"""A class without a main is started from the one other file that uses it."""

import pytest

from tests.support import grade, write_assignment

CHECKS = '@check("Greets", points=1)\ndef greets(program): program.expect_text(program.output(), "Hello")'
WORK = {
    "game.py": "class Game:\n def play(self): print('Hello')",
    "latest.py": "from game import Game\nGame().play()",
    "test_game.py": "from game import Game\nassert Game()",
}


@pytest.mark.parametrize("around", ["", "contest/", "test 2/"])
def test_the_launcher_is_found_in_a_folder_of_any_name(tmp_path, around):
    assignment = write_assignment(tmp_path, CHECKS, 'main = "Game"')
    assert grade(assignment, {around + path: text for path, text in WORK.items()}).score == 1
