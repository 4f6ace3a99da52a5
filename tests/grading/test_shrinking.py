"""An empty case often hides the bug, so an ordinary one is shown beside it."""

import pytest

from grader.api.case_choices import holds_nothing
from tests.support import grade, write_assignment

CHECKS = """
    @check("Adds up", points=1)
    def adds(program):
        for numbers in program.each([[], [4], [1, 2, 3], [5, 6]]):
            total = program.static("Sums").total(numbers)
            assert total == sum(numbers), f"The total should be {sum(numbers)}, not {total}."
    """


@pytest.mark.parametrize(
    ("body", "ordinary"),
    [
        ("1 + sum(numbers)", "The total should be 6, not 7."),
        ("sum(numbers) if numbers else None", None),
        ("len(numbers)", None),
    ],
)
def test_an_ordinary_case_is_shown_only_beside_an_empty_one(tmp_path, body, ordinary):
    assignment = write_assignment(tmp_path, CHECKS, 'classes = ["Sums"]')
    (result,) = grade(assignment, {"sums.py": f"def total(numbers): return {body}"}).checks
    _, said, shown = result.message.partition("This ordinary one fails too:")
    assert bool(said) == bool(ordinary)
    assert not ordinary or (ordinary in shown and "total([1, 2, 3])" in shown)


def test_what_counts_as_empty():
    assert all(map(holds_nothing, ["", [], {}, 0, ([], 3), ("ab", ""), (0, 0.0)]))
    assert not any(map(holds_nothing, ["a", [0], 1, ([1], 0), (0, 1), False, None, ()]))
