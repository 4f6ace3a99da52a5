"""What students really hand in for the guessing game, beyond the references."""

# ruff: noqa: E501  (a sample program reads best on one line)
import pytest

from grader.authoring.references import not_passed
from tests.support import check_named, edited_solution, submission

JAVA, PYTHON = "RandomGuessGame.java", "random_guess_game.py"
BROKEN = "class Unfinished { void f( {"


@pytest.fixture
def engine(bundled_engine):
    return bundled_engine("random-guess-game")


def model(language, *edits):
    (text,) = edited_solution("random-guess-game", language, *edits).values()
    return text


@pytest.mark.parametrize(
    ("path", "first_line", "others"),
    [
        (JAVA, "package week3;", {}),
        (f"Lab/src/{JAVA}", "", {"Lab/src/module-info.java": "module lab { requires javafx.base; }"}),
        (f"src/main/java/edu/lab/{JAVA}", "package edu.lab;", {"src/test/java/edu/lab/GameTest.java": "import org.junit.*; class GameTest {}"}),
        (JAVA, "", {"Unfinished.java": BROKEN, "Window.java": "import javafx.stage.*; class Window { RandomGuessGame game; }"}),
        (JAVA, "import client.*;", {"client/Client.java": "package client; import validator.Jar; class Client {}"}),
        ("RandomGuessGame (1).java", "", {}),
        ("randomguessgame.java", "", {}),
        ("Main.java", "", {}),
        ("random_guess_game-2.py", "", {"unfinished.py": "def f(:"}),
        ("Lab 3/main.py", "", {"Lab 3/random.py": "raise SystemExit", "Lab 3/conftest.py": "1 / 0"}),
    ],
)  # fmt: skip
def test_any_project_gets_full_marks(engine, path, first_line, others):
    text = f"{first_line}\n{model('java' if path.endswith('java') else 'python')}"
    result = engine.grade(submission({path: text, **others}))
    assert (result.score, result.flags) == (100, ())


@pytest.mark.parametrize(
    ("kept", "dropped"),
    [
        ("RandomGuessGame (2).java", JAVA),
        ("RandomGuessGame-10.java", "RandomGuessGame-9.java"),
        (f"game/{JAVA}", f"old/{JAVA}"),
        ("random_guess_game (1).py", PYTHON),
    ],
)
def test_one_rule_picks_between_copies_and_says_so(engine, kept, dropped):
    language = "java" if kept.endswith("java") else "python"
    result = engine.grade(submission({dropped: model(language, ("High", "high")), kept: model(language)}))
    assert result.score == 100
    assert f"graded {kept} rather than {dropped}" in result.notes[0]
    assert kept in result.flags[0]


def test_work_is_preferred_to_an_untouched_starter(engine):
    starter = engine.assignment.starters["java"][0].text
    assert engine.grade(submission({JAVA: starter, "Mine.java": model("java")})).score == 100


@pytest.mark.parametrize("language", ["java", "python"])
def test_the_starter_builds_and_earns_nothing(engine, language):
    result = engine.grade(submission({file.path: file.text for file in engine.assignment.starters[language]}))
    assert (result.status, result.score) == ("graded", 0)


@pytest.mark.parametrize(
    "reader", ["System.console()", "new java.io.BufferedReader(new java.io.InputStreamReader(System.in))"]
)
def test_reading_without_the_scanner_field_costs_only_that_part(engine, reader):
    reading = f"try {{ userGuess = Integer.parseInt({reader}.readLine()); }} catch (Exception e) {{}}"
    text = model(
        "java", ("Scanner userInput = new Scanner(System.in);", ""), ("userGuess = userInput.nextInt();", reading)
    )
    result = engine.grade(submission({JAVA: text}))
    assert (result.score, not_passed(result)) == (99, {"fields"})


@pytest.mark.parametrize(
    ("path", "edit", "line", "words"),
    [
        (JAVA, ("nextInt();", "nextInt()"), 11, "semicolon"),
        (JAVA, ('"Too High!"', "“Too High!”"), 16, "curly"),
        (JAVA, ("import java.util.Scanner;", ""), 7, "import"),
        (PYTHON, ('"Too High!"', "“Too High!”"), 17, "curly"),
        (PYTHON, ("def play_game(self):", "def play_game(self)"), 21, "colon"),
        (PYTHON, ('"Too High!"', 'f"Too {"High"}!"'), 17, ""),
    ],
)
def test_a_build_error_names_its_line_and_cause(engine, path, edit, line, words):
    result = engine.grade(submission({path: model("java" if path == JAVA else "python", edit)}))
    error = result.build_errors[0]
    assert (result.status, result.score, error.path, error.line) == ("build_failed", 0, path, line)
    assert error.source and words in error.advice.lower()
    assert {check.status for check in result.checks} == {"blocked"}


@pytest.mark.parametrize(
    ("path", "edit", "words", "still_passed"),
    [
        (JAVA, ("Too Low!\");", "Too Low!\"); while (userGuess > -9) {}"), "loop for ever", {"prompt-text", "hint-text", "fields"}),
        (PYTHON, ("game.play_game()", "while True: pass"), "loop for ever", {"fields", "newline-character"}),
        (JAVA, ("game.playGame();", "for (var all = new java.util.ArrayList<>(); ; all.add(new long[999]));"), "memory", {"fields"}),
        (PYTHON, ("game.play_game()", "game.play_game()\n    while True: print()"), "print for ever", {"number-range", "hints-correct"}),
    ],
)  # fmt: skip
def test_a_runaway_is_named_and_the_rest_is_still_judged(engine, path, edit, words, still_passed):
    result = engine.grade(submission({path: model("java" if path == JAVA else "python", edit)}))
    assert words in check_named(result, "plays-until-found").message
    assert not still_passed & not_passed(result)


@pytest.mark.parametrize(
    ("edits", "lost"),
    [
        ([("while (userGuess != numberToGuess)", "while (userGuess != -77)")], {"plays-until-found", "ending-text", "methods"}),
        ([("while (userGuess != numberToGuess)", "for (int i = 0; i < 3 && userGuess != numberToGuess; i++)")], {"plays-until-found"}),
        ([("computerChecksAnswer();", "computerChecksAnswer(); if (userGuess != numberToGuess && userGuess != ++numberToGuess) {}")], {"number-fixed"}),
        ([("computerChecksAnswer();", "computerChecksAnswer(); computerChecksAnswer();")], {"hint-text"}),
        ([("Too Low!", "Too High!")], {"hints-correct"}),
        ([("Too Low!", "Too Low!\\n"), ("Too High!", "Too High!\\n")], {"hint-text"}),
        ([("Too Low!", "Çok küçük"), ("Too High!", "Çok büyük")], {"hint-text"}),
        ([("You got the Secret Number!\\nGame Over!", "Well done.\\nBye.")], {"ending-text"}),
        ([("I'm thinking of a number between 1 and 10!\\nType in your guess!", "Pick one.\\nWell?")], {"prompt-text"}),
        ([("Type in your guess!", "Type in your guess!\\n")], {"prompt-text"}),
        ([("else if (userGuess < numberToGuess)", "else")], {"hints-correct"}),
        ([("(int) (Math.random() * 10) + 1", "(int) Math.random() * 10 + 1")], {"number-range"}),
        ([("(int) (Math.random() * 10) + 1", "(int) Math.round(Math.random() * 10)")], {"number-range"}),
        ([("(int) (Math.random() * 10) + 1", "new java.util.Random().nextInt() % 10 + 1")], {"number-range"}),
        ([("(int) (Math.random() * 10) + 1", "(int) (Math.random() * 10)"), ("while (userGuess != numberToGuess) {", "for (boolean go = true; go; go = userGuess != numberToGuess) {")], {"number-range"}),
    ],
)  # fmt: skip
def test_one_mistake_costs_once(engine, edits, lost):
    assert not_passed(engine.grade(submission({JAVA: model("java", *edits)}))) == lost


@pytest.mark.parametrize(
    ("path", "edit", "launcher"),
    [
        (JAVA, ("void main", "void unused"), {"Main.java": "class Main { public static void main(String[] a) { new RandomGuessGame().playGame(); } }"}),
        (PYTHON, ('if __name__ == "__main__":', "def unused():"), {"main.py": "from random_guess_game import RandomGuessGame\nRandomGuessGame().play_game()"}),
    ],
)  # fmt: skip
def test_a_main_in_another_file_costs_only_its_point(engine, path, edit, launcher):
    result = engine.grade(submission({path: model("java" if path == JAVA else "python", edit), **launcher}))
    assert (result.score, not_passed(result)) == (99, {"methods"})
