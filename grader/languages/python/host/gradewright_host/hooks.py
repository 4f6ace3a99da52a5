"""What the grader's compiler makes a student's code refer to."""

from __future__ import annotations

import builtins
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_IN_A_FUNCTION = 0x1


class Unwinding(BaseException):
    """Leaves the student's code. The compiler sees to it that no `except` there can catch this."""


def install() -> None:
    vars(builtins).update(__gradewright_unwinding__=Unwinding, __gradewright_hint__=_hint)


def _hint(annotation: str, work_out: Callable[[], object]) -> object:
    """One that cannot be worked out yet stops no program on Python 3.14, so it stops none on an older one."""
    caller = sys._getframe(1)
    try:
        if caller.f_code.co_flags & _IN_A_FUNCTION:
            return work_out()
        return eval(annotation, caller.f_globals, caller.f_locals)  # A lambda would not see the names of a class.
    except Exception:
        return annotation
