"""The built-in names that the grader's compiler inserts into a student's code."""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_IN_A_FUNCTION = 0x1


class Unwinding(BaseException):
    """An exception that leaves the student's code. The compiler sees to it that no `except` there catches it."""


def install() -> None:
    vars(builtins).update(__gradewright_unwinding__=Unwinding, __gradewright_hint__=_annotation)


def _annotation(annotation: str, evaluate: Callable[[], object]) -> object:
    """Evaluate an annotation, or return its text. As on Python 3.14, one that fails stops no program."""
    caller = sys._getframe(1)
    try:
        code = evaluate.__code__
        if caller.f_code.co_flags & _IN_A_FUNCTION or caller.f_locals is caller.f_globals:
            return evaluate()
        if not code.co_freevars and not any(name in caller.f_locals for name in code.co_names):
            return evaluate()
        return eval(annotation, caller.f_globals, caller.f_locals)  # A lambda would not see the names of a class.
    except Exception:
        return annotation
