"""The `check` decorator."""

import math
from collections.abc import Callable, Iterable

from grader.api.program import Program
from grader.assignment.model import Check
from grader.result import tidy

CheckFunction = Callable[[Program], None]
DECLARED = "__gradewright_checks__"
"""The name under which a module keeps its checks, in order. A second function of one name cannot hide the first."""


def check_id(function: CheckFunction) -> str:
    return function.__name__.replace("_", "-")


def declared_beside(function: CheckFunction) -> list[Check]:
    """All the checks of this one's module, in order."""
    import inspect

    return list(inspect.unwrap(function).__globals__.get(DECLARED, ()))


def check(
    title: str,
    *,
    points: float,
    hint: str = "",
    hidden: bool = False,
    outcome: str | None = None,
    needs: Iterable[CheckFunction] = (),
    per_case: bool = False,
) -> Callable[[CheckFunction], CheckFunction]:
    """Declare a check. It passes unless an `assert` in it fails, or the student's program does."""
    if not isinstance(title, str) or not title.strip():
        raise TypeError('a check needs a title, as in @check("It says hello", points=5)')
    if isinstance(points, bool) or not isinstance(points, int | float) or not 0 <= points < math.inf:
        raise ValueError(f"points must be a number, 0 or more, not {points!r}")
    if callable(needs) or not all(map(callable, needs := tuple(needs))):
        raise TypeError("`needs` is a list of checks, without quotes, as in needs=[says_hello]")

    def declare(function: CheckFunction) -> CheckFunction:
        import inspect

        # Calling a generator or a coroutine runs none of it, so such a check could never fail.
        if inspect.isgeneratorfunction(function) or inspect.iscoroutinefunction(function):
            raise TypeError(f"{function.__name__} must be a plain function, without yield or async")
        try:
            inspect.signature(function).bind("program")
        except TypeError:
            raise TypeError(f"a check takes one argument, as in `def {function.__name__}(program):`") from None
        needed = tuple(map(check_id, needs))
        declared = Check(check_id(function), title, tidy(points), function, hint, hidden, outcome, needed, per_case)
        inspect.unwrap(function).__globals__.setdefault(DECLARED, []).append(declared)
        return function

    return declare
