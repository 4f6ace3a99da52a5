"""Each lost point belongs to one cause."""

import pytest

from grader.grading.losses_by_cause import causes
from tests.support import grade, write_assignment

PARTS = """
    @check("All are right", points=10)
    def right(program):
        with program.part(1, "The first is wrong."):
            assert program.static("Three").first() == 1, "Not 1."
        with program.part(6, "The second is wrong."):
            assert program.static("Three").second() == 2, "Not 2."
        third = program.static("Three").third()
        with program.part(3, "The third is wrong."):
            assert third == 3, "Not 3."
    """
CASES = """
    @check("Halves", points=8, per_case=True)
    def halves(program):
        for number in program.each([0, 1, 2, 3]):
            assert program.static("Three").twelfth(number) == 4, f"Wrong for {number}."
    """


def costs(result):
    assert sum(cause.lost for cause in causes(result)) == result.max_score - result.score
    return {cause.loss.cause: cause.lost for cause in causes(result)}


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ((0, 0, 3), {"The first is wrong.": 1, "The second is wrong.": 6}),
        ((1, 0, 0), {"The second is wrong.": 6, "The third is wrong.": 3}),
        ((0, 2, "1 / 0"), {"The first is wrong.": 1, "The program crashes with ZeroDivisionError in third.": 3}),
    ],
)
def test_each_part_goes_to_its_own_cause(tmp_path, values, expected):
    text = "def first(): return {}\ndef second(): return {}\ndef third(): return {}".format(*values)
    result = grade(write_assignment(tmp_path, PARTS, 'classes = ["Three"]'), {"three.py": text})
    assert costs(result) == expected
    assert not any("first" in flag for flag in result.flags)


def test_cases_that_fail_alike_are_one_cause(tmp_path):
    assignment = write_assignment(tmp_path, CASES, 'classes = ["Three"]')
    assert list(costs(grade(assignment, {"three.py": "def twelfth(n): return 12 // n"})).values()) == [2, 4]


def test_a_cause_keeps_the_numbers_of_its_line(tmp_path):
    checks = """
        @check("Rounds", points=1)
        def rounds(program): program.expect_text(program.output(), "Round 7")
        """
    (loss,) = grade(write_assignment(tmp_path, checks, 'main = "Game"'), {"game.py": "print('Bye')"}).checks[0].losses
    assert '"Round #"' in loss.cause and '"Round 7"' in loss.exact_cause
