"""A part that rests on another is not charged for that one's mistake."""

import pytest

from tests.support import check_named, grade, write_assignment

CHECKS = """
def doubles(program, number):
    assert program.static("main").double(number) == 2 * number, "double is wrong."

@check("Double", points=2)
def double(program):
    doubles(program, 3)

@check("Quadruple", points=4)
def quadruple(program):
    with program.part(3, rests_on=[JUDGE]):
        assert program.static("main").quadruple(3) == 12, "quadruple is wrong."
    with program.part(1):
        assert program.static("main").name() == "four", "The name is wrong."
"""
WRONG, CRASH = "n + 2", "n // 0"


def graded(folder, double, quadruple="double(double(n))", name="four", judge="(doubles, 3)", checks=CHECKS):
    source = f"def double(n):\n    return {double}\ndef name():\n    return {name!r}\n"
    source += f"def quadruple(n):\n    return {quadruple}\n" * bool(quadruple)
    return grade(write_assignment(folder, checks.replace("JUDGE", judge), 'classes = ["main"]'), {"main.py": source})


@pytest.mark.parametrize(("double", "judge"), [(WRONG, "double"), (CRASH, "(doubles, 3)")])
def test_the_first_cause_alone_is_charged_and_both_are_told(tmp_path, double, judge):
    result = graded(tmp_path, double, judge=judge)
    assert [check.points for check in result.checks] == [0, 4]
    assert 'kept us from judging part of "Quadruple"' in result.notes[-1]
    assert "forgiven_parts" in result.flag_kinds


@pytest.mark.parametrize(
    ("double", "quadruple"),
    [("2 * n", "n"), (WRONG, CRASH), (CRASH, CRASH), (CRASH, "n"), (WRONG, None)],
    ids=["alone", "a crash", "another crash", "a wrong answer", "not written"],
)
def test_a_mistake_of_its_own_is_charged(tmp_path, double, quadruple):
    result = graded(tmp_path, double, quadruple)
    assert (check_named(result, "quadruple").points, result.notes) == (1, ())


def test_a_check_that_earns_nothing_itself_is_blocked_and_not_forgiven(tmp_path):
    check = check_named(graded(tmp_path, WRONG, name="", judge="double"), "quadruple")
    assert (check.points, check.status) == (0, "failed")
    one_part = CHECKS[: CHECKS.index("    with program.part(1)")]
    check = check_named(graded(tmp_path / "one", WRONG, judge="double", checks=one_part), "quadruple")
    assert (check.points, check.status, check.blocked_by) == (0, "blocked", "double")


def test_nothing_is_said_of_a_hidden_check(tmp_path):
    checks = CHECKS.replace("points=2", "points=2, hidden=True").replace("points=4", "points=4, hidden=True")
    result = graded(tmp_path, WRONG, checks=checks)
    assert (result.score, result.notes) == (4, ())


@pytest.mark.parametrize(
    ("judge", "checks", "words"),
    [
        ("quadruple", CHECKS, "only on checks above"),
        ("double", CHECKS.replace("points=2", "points=2, hidden=True"), "hidden check double"),
        ("'double'", CHECKS, "without quotes"),
    ],
    ids=["itself", "hidden", "quoted"],
)
def test_a_misuse_is_the_checks_fault_even_with_right_work(tmp_path, judge, checks, words):
    result = graded(tmp_path, "2 * n", judge=judge, checks=checks)
    assert (result.status, result.score) == ("error", None)
    assert words in result.message
