"""Arrays and data frames, compared cell by cell."""

import pytest

from grader.compare.scalars import Tolerance
from grader.compare.tables import Table, table_difference

RAIN = Table("data frame", ("north", "south"), ("mean", "max"), ((0.3, 7), (None, 9)))


def test_rounding_and_missing_values_are_no_difference():
    assert table_difference({"mean": [0.1 + 0.2, float("nan")], "max": [7.0, 9]}, RAIN) is None
    assert table_difference([[0.31, 7], [None, 9]], RAIN, Tolerance(absolute=0.02)) is None


@pytest.mark.parametrize(
    ("expected", "said"),
    [
        ([[0.31, 7], [None, 9]], 'row "north", column "mean".\n  expected: 0.31\n  actual:   0.3'),
        ([[0.3, 7], [0, 9]], "expected: 0\n  actual:   a missing value"),
        ([[0.3, 7]], "We expected 1 row, but there are 2."),
        ({"mean": [0.3, None], "min": [7, 9]}, 'There is no column "min". We did not expect the column "max".'),
        ({"max": [7, 9], "mean": [0.3, None]}, "The columns are in another order"),
        (5, "We expected 5, but got a data frame with 2 rows and 2 columns."),
    ],
)
def test_a_difference_is_named(expected, said):
    assert said in table_difference(expected, RAIN)
