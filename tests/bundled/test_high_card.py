"""High card, on the kinds of submission that its references do not show."""

from functools import partial

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.references import not_passed
from tests.support import check_named, edited_solution, submission

LANGUAGES = ["java", "python"]


solution = partial(edited_solution, "high-card")


@pytest.fixture
def grade(bundled_engine):
    return lambda files: bundled_engine("high-card").grade(submission(files))


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_starter_builds_and_earns_nothing(grade, language):
    result = grade({file.path: file.text for file in load_assignment("high-card").starters[language]})
    assert (result.status, result.score) == ("graded", 0)
    assert [item.id for item in result.manual] == ["design-note"]


GAME_SCORE_FROM_ONE = ("get_score(player_no)\n", "get_score(player_no - 1)\n")
CLIENT_FROM_ONE = ("game.get_score(seat)", "game.get_score(seat + 1)")
FROM_ONE = {
    "the turn": [("return self._turn\n", "return self._turn + 1\n")],
    "names": [("[player_no].get_name()", "[player_no - 1].get_name()")],
    "the game's scores": [GAME_SCORE_FROM_ONE, CLIENT_FROM_ONE],
    "the score card's winners": [
        ("enumerate(self._scores)", "enumerate(self._scores, 1)"),
        ("[self._players[player_no] for", "[self._players[player_no - 1] for"),
    ],
    "a score card with an unused place 0": [
        ("[0] * players", "[-1] + [0] * players"),
        ("enumerate(faces)", "enumerate(faces, 1)"),
        ("get_score(player_no)\n", "get_score(player_no + 1)\n"),
        ("[self._players[player_no] for", "[self._players[player_no - 1] for"),
    ],
}


@pytest.mark.parametrize("where", FROM_ONE)
def test_counting_from_one_anywhere_costs_numbering_alone(grade, where):
    result = grade(solution("python", *FROM_ONE[where]))
    assert (not_passed(result), result.score) == ({"numbering"}, 99)


def test_a_turn_with_other_parameters_is_named_once_and_flagged(grade):
    declared = ("playTurn(Player player, Card card) {", "playTurn(Player player) { Card card = player.playCard();")
    result = grade(solution("java", declared, ("playTurn(players[seat], card)", "playTurn(players[seat])")))
    blocked = [check for check in result.checks if check.status == "blocked"]
    first = check_named(result, "turn-order")
    assert len(blocked) >= 5 and first.message.count("We tried") == 1
    assert {(check.blocked_by, check.message) for check in blocked} == {("turn-order", first.message)}
    assert any("quarter of the marks" in flag and "playTurn" in flag for flag in result.flags)


def test_a_missing_program_costs_console_game_alone(grade):
    files = solution("java")
    del files["cardgame/HighCard.java"]
    result = grade(files)
    assert not_passed(result) == {"console-game"}
    assert check_named(result, "console-game").message == "Your work has no class named HighCard."


@pytest.mark.parametrize(
    ("method", "needed_by"),
    [
        ("is_turn_of", {"turn-order"}),
        ("get_round_no", {"numbering"}),
        ("init_game", {"new-game"}),
        pytest.param("get_turn_of_player_no", {"turn-order"}, marks=pytest.mark.full),
        pytest.param("is_game_over", {"game-over"}, marks=pytest.mark.full),
        pytest.param("shuffle", {"shuffle"}, marks=pytest.mark.full),
        pytest.param("add_top_card", {"pack", "shuffle"}, marks=pytest.mark.full),
        pytest.param("update", {"score-card"}, marks=pytest.mark.full),
        pytest.param("get_suit", {"card"}, marks=pytest.mark.full),
        pytest.param("get_face_value", {"card"}, marks=pytest.mark.full),
        pytest.param("get_winners", {"score-card", "winners"}, marks=pytest.mark.full),
        pytest.param("get_score", {"score-card", "round-scoring", "tied-rounds"}, marks=pytest.mark.full),
    ],
)
def test_a_missing_method_fails_only_the_checks_that_need_it_and_they_name_it(grade, method, needed_by):
    files = {
        path: text.replace(f"{method}(", f"{method}x(").replace("random.shufflex", "random.shuffle")
        for path, text in solution("python").items()
    }
    result = grade(files)
    assert not_passed(result) == needed_by
    for check in needed_by:
        assert f"no method named {method}. The nearest match is {method}x" in check_named(result, check).message


@pytest.mark.parametrize(
    ("body", "words"),
    [
        pytest.param("while (roundNo >= 0) { }\n return 0;", "loop for ever", marks=pytest.mark.full),
        ("return getTurnOfPlayerNo();", "StackOverflowError"),
        ("System.exit(0);\n return 0;", "ended the whole program"),
    ],
)
def test_a_method_that_does_not_return_costs_the_check_that_needs_it(grade, body, words):
    result = grade(solution("java", ("return turnOfPlayerNo;", body)))
    assert not_passed(result) == {"turn-order"}
    assert words in check_named(result, "turn-order").message


def test_a_whole_project_is_graded_on_what_the_checks_need(grade):
    files = {f"Lab/src/{path.removeprefix('cardgame/')}": text for path, text in solution("java").items()}
    files["Lab/src/module-info.java"] = "module lab { requires java.desktop; requires validator; }"
    files["Lab/src/Unfinished.java"] = "package cardgame; public class Unfinished { void go( { }"
    files["Lab/src/client/Client.java"] = """
        package client;
        import org.example.Validator;
        public class Client { public static void main(String[] args) { Validator.check(new cardgame.Card(1)); } }
    """
    files["Lab/src/Window.java"] = """
        package cardgame;
        public class Window extends javax.swing.JFrame { CardGame game; javafx.scene.Scene scene; }
    """
    assert grade(files).score == 100


@pytest.mark.parametrize(
    ("language", "edit"),
    [
        ("java", ("/** Plays one whole game", "import org.example.Validator;\n/** Plays one whole game")),
        ("python", ("def main():", "def main(:")),
    ],
)
def test_a_program_that_does_not_build_costs_console_game_alone(grade, language, edit):
    assert not_passed(grade(solution(language, edit))) == {"console-game"}


def test_a_scoring_failure_shows_the_round_as_cards_and_scores_without_the_engines_chatter(grade):
    chatter = ("        self._turn += 1\n", "        self._turn += 1\n        print('chatter')\n")
    result = grade(solution("python", ("max(faces)", "min(faces)"), chatter))
    failure = check_named(result, "round-scoring")
    assert failure.message.startswith("In round 3, one point should go to North.")
    assert all(label in failure.message for label in (" of ", "cards:", "right points:", "your points:"))
    assert len(failure.transcript) < 6


@pytest.mark.full
@pytest.mark.parametrize("answer", ["None", "'text'", "[[1], None]", "{1: 2}", "self", "-1.5", "True"])
@pytest.mark.parametrize(
    "method",
    [
        "get_face_value",
        "get_top_card",
        "play_card",
        "get_name",
        "get_score",
        "get_winners",
        "is_game_over",
        "play_turn",
    ],
)
def test_no_wrong_answer_is_a_fault_of_the_grader(grade, method, answer):
    files = solution("python")
    files["cardgame.py"] += f"""
for kind in (Card, Cards, Player, ScoreCard, CardGame):
    if hasattr(kind, "{method}"):
        kind.{method} = lambda self, *_: {answer}
"""
    del files["high_card.py"]
    result = grade(files)
    assert result.status == "graded"
    assert not_passed(result) > {"console-game"}
