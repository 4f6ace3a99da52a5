"""Runs a notebook as "Run All" does, but carries on past a cell that fails."""

from __future__ import annotations

import io
import sys

from .jupyter import Inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    Statement = tuple[CodeType, str, str]
    """Its code, its kind ("import", "definition", "main" or "other"), and the name that it defines."""
    Cell = tuple[int, bool, list[Statement]]
    """Its number, whether `%%capture` hides what it prints, and its statements."""

_AWAITS = 0x80


class Cells:
    def __init__(self, cells: list[Cell], names: dict[str, Any]) -> None:
        self._cells = cells
        self._names = names
        self._loop: Any = None
        names["display"] = Inert()

    def load(self, starts: tuple[type[BaseException], ...]) -> dict[str, Exception]:
        """Run every statement that does not start the program. Returns why each definition that failed did so."""
        failed = {}
        for _, _, statements in self._cells:
            for code, _, name in statements:
                try:
                    self._run(code)
                except MemoryError:
                    raise
                except Exception as error:
                    failed[name] = error
                except starts:
                    pass
        return failed

    def run_all(self, traffic: Callable[[], tuple[int, int]]) -> None:
        """`traffic` counts the reads and the writes so far.

        A failure is the program's own crash if its cell had read input or is the main block, or if nothing is printed.
        """
        failures: list[Exception] = []
        for number, captured, statements in self._cells:
            reads, stopped, screen = traffic()[0], False, sys.stdout
            sys.stdout = io.StringIO() if captured else screen
            for code, kind, _ in statements:
                if stopped and kind not in ("import", "definition"):
                    continue
                try:
                    self._run(code)
                except Exception as error:
                    if kind == "main" or traffic()[0] > reads or isinstance(error, MemoryError):
                        raise
                    # A package that Colab has, and the program never uses, must not stop the rest of its cell.
                    stopped |= kind != "import"
                    failures.append(error)
                    print(f"Cell {number} failed with {type(error).__name__}: {error}", file=sys.__stderr__)
            if captured:
                sys.stdout = screen
        if failures and traffic() == (0, 0):
            raise next((one for one in failures if not isinstance(one, ImportError)), failures[0])

    def _run(self, code: CodeType) -> None:
        result = eval(code, self._names)
        if code.co_flags & _AWAITS:
            self._loop = self._loop or __import__("asyncio").new_event_loop()
            self._loop.run_until_complete(result)
