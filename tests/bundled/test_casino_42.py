"""What casino-42 promises beyond its references, which test_references.py grades."""

import re
import shutil
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from functools import partial

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.handout_parts import HandoutParts
from grader.authoring.references import not_passed, references_of, solution_of
from grader.grading.engine import Engine, Options
from grader.intake.submission import SourceFile, Submission
from tests.support import check_named

SLUG = "casino-42"
LANGUAGES = ("java", "python")
DESIGN = {"interfaces-unchanged", "no-lambdas", "encapsulation", "low-coupling", "no-duplication", "comments"}


@pytest.fixture(scope="module")
def assignment():
    return load_assignment(SLUG)


def edited(assignment, language, old, new):
    solution = solution_of(assignment, language).submission
    assert sum(file.text.count(old) for file in solution.files) == 1
    return replace(solution, files=tuple(replace(file, text=file.text.replace(old, new)) for file in solution.files))


def grade_only(assignment, submission, *checks):
    with Engine(assignment, Options(only=checks, debug=True)) as engine:
        return engine.grade(submission)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_starter_builds_and_earns_nothing_by_absence(bundled_engine, assignment, language):
    result = bundled_engine(SLUG).grade(Submission("sample", assignment.starters[language]))
    assert (result.status, result.score, result.build_errors) == ("graded", 0, ())
    assert {check.id for check in result.checks if check.status == "blocked"} == DESIGN


def test_the_starters_build_as_the_handout_says(assignment, tmp_path):
    shutil.copytree(assignment.folder / "starter", tmp_path, dirs_exist_ok=True)
    assert (tmp_path / "java/.project").is_file() and (tmp_path / "java/.classpath").is_file()
    javac = ["javac", "-d", "bin", "-sourcepath", "src", "src/client/SimpleClient.java"]
    subprocess.run(javac, cwd=tmp_path / "java", check=True)
    client = subprocess.run([sys.executable, "client.py"], cwd=tmp_path / "python", capture_output=True, text=True)
    assert "add_game_engine_callback is not written yet" in client.stderr


@pytest.mark.parametrize(("language", "client"), [("java", "SimpleClient"), ("python", "client")])
def test_the_handouts_run_is_what_the_solution_logs(assignment, language, client):
    with closing(HandoutParts(replace(assignment, classes=(*assignment.classes, client)), language)) as parts:
        assert parts.session(main=client) in (assignment.folder / f"handout/{language}.md").read_text()


@pytest.mark.parametrize("language", LANGUAGES)
def test_there_are_four_other_designs_and_a_fault_for_every_check_alone(assignment, language):
    references = references_of(assignment, language)
    assert sum(reference.kind == "correct" for reference in references) >= 4
    assert {reference.fails for reference in references} >= {frozenset([check.id]) for check in assignment.checks}


def test_every_check_has_an_outcome_and_one_item_is_marked_by_hand(assignment):
    assert {check.outcome for check in assignment.checks} == {"CLO1", "CLO2", "CLO4"}
    assert [item.id for item in assignment.manual] == ["cohesion"]


def test_a_broken_client_costs_nothing(assignment):
    solution = solution_of(assignment, "java").submission
    files = [file for file in solution.files if "client" not in file.path]
    broken = SourceFile("src/client/SimpleClient.java", "package client; public class SimpleClient { void main( }")
    result = grade_only(assignment, replace(solution, files=(*files, broken)), "card-scores", *DESIGN)
    assert (not_passed(result), result.build_errors) == (frozenset(), ())


@pytest.mark.parametrize(
    ("language", "old", "new", "name"),
    [
        ("java", "@Override\n    public int getScore()", "private int score()", "getScore"),
        ("python", "def get_score(self) -> int:\n        return", "def _score(self):\n        return", "get_score"),
    ],
)
def test_a_missing_method_fails_only_what_needs_it_and_is_named(assignment, language, old, new, name):
    result = grade_only(assignment, edited(assignment, language, old, new), "card-scores", "players")
    assert not_passed(result) == {"card-scores"}
    assert f"has no method named {name}" in check_named(result, "card-scores").message


def test_a_class_under_another_name_is_checked_and_flagged(assignment):
    (renamed,) = [one for one in references_of(assignment, "python") if one.name.startswith("renamed-engine")]
    result = grade_only(assignment, renamed.submission, "players", "encapsulation")
    assert not_passed(result) == {"encapsulation"}
    assert "Checked TableEngine in place of GameEngineImpl." in result.flags


def test_a_renamed_copy_of_an_interface_is_a_change(assignment):
    solution = solution_of(assignment, "java").submission
    renamed = partial(re.sub, r"\bGameEngine(Callback)?\b", r"Dealer\1")
    files = [SourceFile(renamed(file.path), renamed(file.text)) for file in solution.files]
    result = grade_only(assignment, replace(solution, files=tuple(files)), "interfaces-unchanged")
    assert "GameEngineImpl should extend or implement GameEngine" in result.checks[0].message


def test_a_method_that_never_returns_fails_its_own_check(assignment):
    assignment = replace(assignment, limits=type(assignment.limits)(cpu_seconds=0.3))
    looping = edited(assignment, "python", "self._name = player_name", "while True: pass")
    result = grade_only(assignment, looping, "players", "log-output")
    assert not_passed(result) == {"players"}
    assert "set_player_name may loop for ever" in check_named(result, "players").message


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [("java", "total += card.getScore();", ""), ("python", "total += card.get_score()", "pass")],
)
def test_a_hand_that_never_ends_is_stopped(assignment, language, old, new):
    result = grade_only(assignment, edited(assignment, language, old, new), "dealing", "players", "card-scores")
    assert not_passed(result) == {"dealing"}
    assert "seems to loop for ever: it kept calling our listener" in check_named(result, "dealing").message


def test_a_wrong_hand_is_shown_as_cards_and_scores(assignment):
    submission = edited(assignment, "python", "        return total\n", "        return total + 1\n")
    message = check_named(grade_only(assignment, submission, "dealing"), "dealing").message
    assert "the total without a bust card" in message
    assert message.count(" scores ") >= 4 and "announced as the bust card" in message


def getters_of(solution):
    """Each `return` of the Python model, as a file and a line."""
    return [
        (file, row)
        for file in solution.files
        if file.path.startswith("model/") and "interfaces" not in file.path
        for row in dict.fromkeys(file.text.split("\n"))
        if row.strip().startswith("return ") and not row.endswith("(")
    ]


MODEL = solution_of(load_assignment(SLUG), "python").submission


@pytest.mark.full
@pytest.mark.parametrize("wrong", ["None", "'text'", "[None]", "object()"])
@pytest.mark.parametrize(("target", "row"), getters_of(MODEL), ids=lambda one: getattr(one, "path", one).strip()[:40])
def test_no_wrong_type_is_a_fault_of_ours(bundled_engine, target, row, wrong):
    text = target.text.replace(f"{row}\n", f"{row.partition('return')[0]}return {wrong}\n")
    files = tuple(replace(file, text=text) if file is target else file for file in MODEL.files)
    assert bundled_engine(SLUG).grade(replace(MODEL, files=files)).status == "graded"
