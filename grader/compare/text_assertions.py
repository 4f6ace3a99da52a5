"""A difference in text becomes a failure of the check."""

from collections.abc import Sequence

from grader.compare.text import lines, nearest_difference
from grader.running.failures import Failure


def expect_text(actual: str, expected: str | Sequence[str], strictness: str, what: str = "The output") -> None:
    alternatives = [expected] if isinstance(expected, str) else list(expected)
    if difference := nearest_difference(alternatives, actual, strictness):
        line = lines(actual)[difference.line : difference.line + 1]
        raise Failure(
            f"{what} is not as it should be. {difference.message}",
            wrong_line=line[0] if line else None,
            expected="\n".join(alternatives),
            cause=difference.cause,
        )
