"""Values alone, in collections and in tables are held to one rule."""

import math
from decimal import Decimal

import pytest

from grader.compare.scalars import Tolerance
from grader.compare.tables import Table
from grader.compare.values import mismatch


@pytest.mark.parametrize(
    ("expected", "actual", "strictness", "equal"),
    [
        (0.3, 0.1 + 0.2, "exact", True),
        (0.3, 0.3000001, "exact", False),
        (1, sum([0.1] * 10), "exact", True),
        (0, 0.1 + 0.2 - 0.3, "exact", True),
        (3e-10, 0, "exact", False),
        (5 * 10**9, 5 * 10**9 + 0.5, "exact", False),
        (math.factorial(25), float(math.factorial(25)), "exact", False),
        (10**400, 1.5, "exact", False),
        (1e308, -1e308, "exact", False),
        (0.1, 0.10000000149011612, "exact", True),
        (1000000.0, 1000000.5, "exact", False),
        (Decimal("0.3"), 0.3, "exact", True),
        (math.nan, math.nan, "exact", True),
        (math.inf, 1e308, "exact", False),
        (True, 1, "exact", True),
        (True, 1.001, "numbers:0.01", False),
        (0.67, 0.68, "numbers:0.01", True),
        (0.67, 0.681, "numbers:0.01", False),
        ("Ada", "ada", "case", True),
        ("Ada", "ada", "exact", False),
        ("1", 1, "numbers", False),
        (None, 0, "exact", False),
    ],
)
def test_one_rule(expected, actual, strictness, equal):
    tolerance = Tolerance(strictness, truth_is_number=True)
    table = Table("array", ("0",), None, ((actual,),), tolerance=tolerance)
    pairs = [(expected, actual), ({"a": [expected]}, {"a": [actual]}), ([expected], table)]
    assert [not mismatch(*pair, tolerance) for pair in pairs] == [equal] * 3
    assert (table == [expected]) == equal


def test_one_cell_of_32_bits_shows_the_precision_of_the_whole_table():
    table = Table("array", ("0", "1"), None, ((0.10000000149011612,), (123456.75,)))
    assert table == [0.1, 123456.752] and table != [0.1, 123457.0]
