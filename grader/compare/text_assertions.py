"""Compares two texts, and fails the check if they differ."""

from collections.abc import Sequence
from dataclasses import replace

from grader.compare.text import Difference, lines, nearest_difference
from grader.compare.text_causes import quoted
from grader.running.failures import Failure, WrongAt


def expect_text(
    actual: str, expected: str | Sequence[str], strictness: str, what: str = "The output", label: str = "printed"
) -> None:
    alternatives = [expected] if isinstance(expected, str) else list(expected)
    if difference := nearest_difference(alternatives, actual, strictness):
        difference = _as_repetition(difference, alternatives, actual, strictness) or difference
        rows = lines(actual)
        line = rows[difference.line : difference.line + 1]
        equal = [index for index, row in enumerate(rows) if [row] == line]
        raise Failure(
            f"{what} is not as it should be. {difference.message_with(label)}",
            wrong_line=line[0] if line else None,
            wrong_at=WrongAt(equal.index(difference.line), len(equal), difference.column) if line else None,
            expected="\n".join(alternatives),
            cause=difference.cause,
            expected_line=difference.expected_line,
        )


def _as_repetition(difference: Difference, expected: Sequence[str], actual: str, strictness: str) -> Difference | None:
    """The difference in other words, if all that is wrong is that a line of the answer is printed again."""
    rows, at = lines(actual), difference.line
    line = "".join(rows[at : at + 1]).strip()
    if not line or not any(f" {row}".endswith(f" {line}") for row in rows[:at]):
        return None
    without_repeats = "".join(f"{row}\n" for index, row in enumerate(rows) if index < at or row.strip() != line)
    if nearest_difference(expected, without_repeats, strictness):
        return None
    kind = "This line is right, but it is printed too often."
    message = kind + difference.message.removeprefix(difference.kind)
    return replace(difference, message=message, kind=kind, cause=f"The line {quoted(line)} is printed too often.")
