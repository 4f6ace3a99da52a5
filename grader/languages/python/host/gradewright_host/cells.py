"""Runs a notebook as "Run All" does, but carries on past a statement that fails or never finishes."""

from __future__ import annotations

import sys

from .jupyter import Capture, History, Inert

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

    Place = tuple[str, int, str]
    """A statement's file, its line, and its number in its cell."""
    Statement = tuple[CodeType, str, str, Place]
    """Its code, its kind ("import", "definition", "main", "value" or "other"), the name it defines, and its place."""
    Cell = tuple[int, tuple[str, ...], list[Statement], int, str, tuple[str, ...]]
    """Its number, the words of its `%%capture` line, its statements, execution count, text and marks."""

_AWAITS = 0x80


class NeverFinishes(Exception):
    """A statement that ran away in an earlier run raises this instead of running. The grader knows it by name."""


class Progress:
    """The grader times each statement of a notebook, and starts the run again without one that runs away."""

    report: Callable[[Place | None], None] = staticmethod(lambda place: None)
    """Tells the grader which statement begins, or with None that what follows cannot be left out."""
    skipped: frozenset[Place] = frozenset()

    @classmethod
    def start(cls, settings: dict[str, Any], report: Callable[[Place | None], None]) -> None:
        cls.report, cls.skipped = report, frozenset(map(tuple, settings["skip"]))


class Cells:
    """The cells of one notebook, and the names that they share."""

    def __init__(self, cells: list[Cell], names: dict[str, Any]) -> None:
        self._cells = cells
        self._names = names
        self._loop: Any = None
        self._history = History(names)
        names["display"] = Inert()

    def load(
        self, starts: tuple[type[BaseException], ...], after_cell: Callable[[], None] = lambda: None
    ) -> dict[str, Exception]:
        """Run every statement that does not start the program. Returns why each definition that failed did so."""
        failed = {}
        for _, captured, statements, count, text, _ in self._cells:
            self._history.begin_cell(count, text)
            with Capture(captured, self._names):
                for code, kind, name, place in statements:
                    Progress.report(place)
                    try:
                        self._run(code, place, shows=kind == "value" and not captured)
                    except MemoryError:
                        raise
                    except Exception as error:
                        failed[name] = error
                    except starts:
                        pass
            Progress.report(None)
            after_cell()
        return failed

    def run_all(self, traffic: Callable[[], tuple[int, int]]) -> None:
        """Run the notebook as a program. `traffic` counts the reads and the writes so far.

        A failure is the program's own crash if its cell had read input or is the main block, or if nothing is printed.
        """
        failures: list[Exception] = []
        for number, captured, statements, count, text, _ in self._cells:
            reads, stopped = traffic()[0], False
            self._history.begin_cell(count, text)
            with Capture(captured, self._names):
                for code, kind, _, place in statements:
                    if stopped and kind not in ("import", "definition"):
                        continue
                    Progress.report(None if kind == "main" else place)
                    try:
                        self._run(code, place, shows=kind == "value" and not captured)
                    except Exception as error:
                        if kind == "main" or traffic()[0] > reads or isinstance(error, MemoryError):
                            raise
                        # A package that Colab has, and the program never uses, must not stop the rest of its cell.
                        stopped |= kind != "import"
                        failures.append(error)
                        print(f"Cell {number} failed with {type(error).__name__}: {error}", file=sys.__stderr__)
        Progress.report(None)
        if failures and traffic() == (0, 0):
            raise next((one for one in failures if not isinstance(one, ImportError)), failures[0])

    def _run(self, code: CodeType, place: Place, *, shows: bool) -> object:
        if place in Progress.skipped:
            error = NeverFinishes("this statement ran until it reached a limit, so we went on without it")
            # Raised from the statement's own line, so that the student is shown that line.
            exec(compile("\n" * (place[1] - 1) + "raise error", code.co_filename, "exec"), {"error": error})
        result = eval(code, self._names)
        if code.co_flags & _AWAITS:
            self._loop = self._loop or __import__("asyncio").new_event_loop()
            result = self._loop.run_until_complete(result)
        if shows:
            self._history.keep_output(result)
        return result
