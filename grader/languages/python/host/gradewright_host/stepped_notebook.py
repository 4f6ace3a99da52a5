"""Runs a student's notebook a part at a time, so that each question is tested at its own place in it."""

from __future__ import annotations

import ast
import io
import linecache
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from types import CodeType, ModuleType
from typing import Any

from . import hooks
from .cells import Progress
from .figures import close_when_shown, show
from .jupyter import Capture, Jupyter
from .notebook_import import HOLD, ImportedCells

_ASKS_FOR_TESTS = re.compile(r"""^[^#\n]*\b(?:check|grade)\(\s*["'](?:tests/)?([^"']+?)(?:\.py)?["']""", re.MULTILINE)


class SteppedNotebook(ImportedCells):
    """`course_cells` are the ids of the course's cells in order, with the code of those that are not the student's."""

    def __init__(self, module: str, course_cells: Mapping[str, str | None], before_each_cell: str) -> None:
        hooks.install()
        if not any(isinstance(finder, Jupyter) for finder in sys.meta_path):
            Jupyter().install()
        self._main = ModuleType("__main__")
        self.names: dict[str, Any] = vars(self._main)
        super().__init__(_cells_of(f"{module.replace('.', '/')}.py"), self.names, {})
        self._course_cells, self._before_each_cell = course_cells, before_each_cell
        self._places = {mark: at for at, cell in enumerate(self._cells) for mark in _marks(cell, course_cells)}
        self._replaced = {at: mark for mark, at in self._places.items() if course_cells.get(mark) is not None}
        self._position = 0
        self._missing_names: ModuleNotFoundError | None = None
        """From `from package import *`, which could have given any name."""
        self._filters: list[object] = [("default", None, DeprecationWarning, re.compile("__main__"), 0)]
        self._filters += [("ignore", None, kind, None, 0) for kind in _UNSHOWN_WARNINGS]
        self._warned: set[object] = set()

    def cells_before(self, question: str) -> int:
        """How many have yet to run before its tests. Below zero, its place has been passed."""
        return self._end_for(question) - self._position

    def run_to(self, question: str) -> None:
        """As in Jupyter, an error ends its cell. One that comes of a missing package, such as `otter`, does not."""
        end = self._end_for(question)
        close_when_shown(True)
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            for at in range(self._position, end):
                _, captured, statements, count, text, _ = self._cells[at]
                if mark := self._replaced.get(at):
                    nodes = ast.parse(self._course_cells[mark] or "").body
                    statements = [
                        (compiled(one), "", "", (f"<{mark}>", 1, str(index))) for index, one in enumerate(nodes)
                    ]
                self._history.begin_cell(count, text)
                self.seed()
                with Capture(captured, self._names):
                    for code, kind, _, place in statements:
                        try:
                            self.run_statement(code, place, shows=kind == "value")
                        except MemoryError:
                            raise
                        except (Exception, SystemExit, KeyboardInterrupt) as error:
                            if isinstance(error, ModuleNotFoundError) and ("*",) in code.co_consts:
                                self._missing_names = error
                            if not isinstance(self.cause_of(error), ModuleNotFoundError):
                                self._leave_undefined(statements, self.cause_of(error))
                                break
                show()
        self._position = end

    def seed(self) -> None:
        exec(self._before_each_cell, self.names)

    def run_statement(self, code: CodeType, place: tuple[str, int, str], *, shows: bool = False) -> object:
        Progress.report(place)
        try:
            return self._run(code, place, shows=shows)
        finally:
            if not isinstance(sys.exception(), MemoryError):  # The grader then starts again without this statement.
                Progress.report(None)

    def cause_of(self, error: BaseException) -> BaseException:
        """For a name that is missing because its cell failed, that failure."""
        cause = self.failures.get(error.name or "", error) if isinstance(error, NameError) else error
        return (self._missing_names or cause) if isinstance(cause, NameError) else cause

    @contextmanager
    def as_kernel(self) -> Iterator[None]:
        """pytest resets the warnings for each test. A kernel keeps its filters, and shows each warning once."""
        main, sys.modules["__main__"] = sys.modules["__main__"], self._main
        library: Any = warnings
        with warnings.catch_warnings():
            library.filters[:], library.showwarning = self._filters, self._show_warning
            try:
                yield
            finally:
                self._filters, sys.modules["__main__"] = list(library.filters), main

    def _show_warning(self, message: object, category: type, path: str, line: int, *_: object) -> None:
        if (key := (str(message), category, path, line)) not in self._warned:
            self._warned.add(key)
            print(f"{category.__name__}: {message}", file=sys.stderr)

    def _leave_undefined(self, statements: Any, cause: BaseException) -> None:
        for code, _, name, _ in statements if isinstance(cause, Exception) else ():
            for one in (name, *code.co_names):
                self.failures.setdefault(one, cause)  # type: ignore[arg-type]

    def _end_for(self, question: str) -> int:
        """How many cells run before its tests. If its cell is gone, all up to the course's next one."""
        if question in self._places:
            return self._places[question] + 1
        order = list(self._course_cells)
        later = order[order.index(question) :] if question in order else []
        return next((self._places[mark] for mark in later if mark in self._places), len(self._cells))


_UNSHOWN_WARNINGS = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)


def compiled(statement: ast.stmt) -> CodeType:
    """By doctest's `compile`, where the watch for forgeries has put its own."""
    is_value = isinstance(statement, ast.Expr)
    tree = ast.Expression(statement.value) if isinstance(statement, ast.Expr) else ast.Module([statement], [])
    build = getattr(sys.modules.get("doctest"), "compile", compile)
    code: CodeType = build(tree, "<doctest cell>", "eval" if is_value else "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, True)
    return code


def _marks(cell: Any, course_cells: Mapping[str, object]) -> list[str]:
    return [*cell[5], *(() if course_cells else _ASKS_FOR_TESTS.findall(cell[4]))]


def _cells_of(path: str) -> Any:
    """In a script that was handed in for the notebook, each statement is a cell."""
    try:
        with open(path, encoding="utf-8") as file:
            text = file.read()
    except FileNotFoundError:
        raise AssertionError(f"Your work has no notebook named {path.removesuffix('.py')}.ipynb.") from None
    if text.startswith("__import__('gradewright_host."):
        exec(text, names := {HOLD: None})
        cells: Any = names[HOLD]
        lines = [f"{line}\n" for cell in cells for line in cell[4].split("\n")]
        for origin in {place[0] for cell in cells for *_, place in cell[2]}:
            linecache.cache[origin] = (0, None, lines, origin)  # For a test that calls `inspect.getsource`.
        return cells
    nodes = ast.parse(text, path).body
    codes = [(compile(ast.Module([one], []), path, "exec", dont_inherit=True), one.lineno) for one in nodes]
    return [(1, (), [(code, "", "", (path, line, ""))], 1, "", ()) for code, line in codes]
