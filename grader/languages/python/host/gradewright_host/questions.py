"""What the tests that `grader new` makes from ok, otter and nbgrader call. Stored assignments rely on these names."""

from __future__ import annotations

import ast
import doctest
import functools
import inspect
import io
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, redirect_stderr, suppress
from typing import Any

from .ok_console import run_case
from .stepped_notebook import SteppedNotebook, compiled

_ACTUAL = "gradewright actual"
"""No source code can spell this name."""
_ANSWER_FROM_NUMPY_2 = re.compile(r"^(?!\s*(>>>|\.\.\.)).*\bnp\.(True_|False_|\w+\()", re.MULTILINE)


class Work:
    """The student's work: a notebook, or else modules that the tests import."""

    def __init__(
        self, notebook: str = "", cells: Mapping[str, str | None] | None = None, before_each_cell: str = ""
    ) -> None:
        self._open = functools.partial(SteppedNotebook, notebook, cells or {}, before_each_cell) if notebook else None
        self._notebook: Any = None
        self._question = ""
        self._score: float | None = None
        self._earlier: list[tuple[str, Callable[[], None]]] = []
        self._to_repeat: list[tuple[str, Callable[[], None]]] = []
        """The earlier tests that have not run since the notebook started again. Later ones may use what they define."""
        self._outcomes: dict[str, BaseException | None] = {}

    def test(self, question: str, *, points: float, hidden: bool = False, part_of: str = "") -> Callable[..., Any]:
        """Where the hidden test `part_of` has run, this one's code has run within it, and must not run twice."""

        def decorate(function: Callable[[], None]) -> Callable[[], None]:
            @functools.wraps(function)
            def run() -> None:
                if part_of not in self._outcomes:
                    self._outcomes[function.__name__] = self._attempt(question, function)
                    vars(run)["__score__"] = self._score
                if error := self._outcomes[part_of if part_of in self._outcomes else function.__name__]:
                    raise error

            vars(run).update(__weight__=points, __visibility__="hidden" if hidden else "visible")
            return run

        return decorate

    def _attempt(self, question: str, function: Callable[[], None]) -> BaseException | None:
        # Where the student has moved a question up, or taken its cell out, the notebook runs again from the top.
        if self._open and (not self._notebook or self._notebook.cells_before(question) < 0):
            self._notebook, self._to_repeat = self._open(), list(self._earlier)
        for test in sorted(self._to_repeat, key=lambda test: self._notebook.cells_before(test[0])):
            if self._notebook.cells_before(test[0]) < self._notebook.cells_before(question):
                self._to_repeat.remove(test)
                self._run(*test)
        self._earlier.append((question, function))
        return self._run(question, function)

    def _run(self, question: str, function: Callable[[], None]) -> BaseException | None:
        self._question, self._score = question, None
        try:
            with self._notebook.as_kernel() if self._notebook else nullcontext():
                if self._notebook:
                    self._notebook.run_to(question)
                    self._notebook.seed()
                function()
        except (Exception, SystemExit) as error:
            return self._with_cause(error)
        return None

    def _with_cause(self, error: Any) -> BaseException:
        if self._notebook and isinstance(error, doctest.UnexpectedException):
            cause = self._notebook.cause_of(error.exc_info[1])
            return doctest.UnexpectedException(error.test, error.example, (type(cause), cause, cause.__traceback__))
        if isinstance(error, doctest.DocTestFailure):
            sides = [one.strip()[:3000] for one in (error.example.want, error.got)]
            if all(one and "\n" not in one for one in sides) and sides[0] != sides[1]:
                vars(error)["gradewright_example"] = {"compared": sides, "texts": False}
        cause = self._notebook.cause_of(error) if self._notebook else error
        vars(cause)["gradewright_example"] = getattr(error, "gradewright_example", {})
        return cause  # type: ignore[no-any-return]

    def assert_ok_case(self, case: str, setup: str = "", teardown: str = "") -> None:
        with _numbers_shown_as_in(case):
            run_case(setup, case, teardown, dict(self._notebook.names) if self._notebook else {})

    def assert_doctest(self, examples: str) -> None:
        test = doctest.DocTestParser().get_doctest(examples, self._notebook.names, self._question, None, 0)
        with redirect_stderr(io.StringIO()), _numbers_shown_as_in(examples):
            doctest.DebugRunner(verbose=False).run(test, clear_globs=False)

    def assert_function(self, source: str) -> None:
        """Each parameter of otter's test function gets the notebook's variable of its name, and `env` gets all."""
        names, own, node = self._notebook.names, dict[str, Any](), ast.parse(source).body[0]
        exec(compiled(node), own)
        function = own[node.name]  # type: ignore[attr-defined]
        try:
            function(
                **{one: names if one == "env" else names.get(one) for one in inspect.signature(function).parameters}
            )
        except Exception as error:
            vars(error)["gradewright_example"] = {"shown": _shown(source, _last_line(error))}
            raise

    def assert_cell(self, source: str) -> None:
        """As under nbgrader, writing to stderr fails it, and a number as its value is the points that it earns."""
        nodes, value = ast.parse(source).body, None
        with redirect_stderr(io.StringIO()) as stderr:
            for index, node in enumerate(nodes):
                value = self._run_statement(node, (f"<test {self._question}>", node.lineno, str(index)), source)
        if stderr.getvalue():
            raise AssertionError(
                f"Nothing may be written to stderr during this test, but this was:\n{stderr.getvalue()}"
            )
        if value is not None and not source.rstrip().endswith(";"):
            with suppress(ValueError):
                self._score = score if (score := float(repr(value))) >= 0 else None

    def _run_statement(self, node: ast.stmt, place: tuple[str, int, str], source: str) -> object:
        seen, expected = list[object](), _watch_actual(node)
        self._notebook.names["__builtins__"][_ACTUAL] = lambda value: seen.append(value) or value  # type: ignore[func-returns-value]
        try:
            return self._notebook.run_statement(compiled(node), place)
        except (Exception, SystemExit) as error:
            details: dict[str, object] = {"shown": _shown(source, node.end_lineno or 1, node.lineno)}
            if seen and type(error) is AssertionError:
                details |= {"compared": (expected[:3000], repr(seen[0])[:3000]), "reason": str(error)[:3000]}
            vars(error)["gradewright_example"] = details
            raise


def _numbers_shown_as_in(examples: str) -> AbstractContextManager[object]:
    """numpy 2 shows `np.True_` where numpy 1 showed `True`, which would fail a right answer to an older test."""
    numpy = sys.modules.get("numpy")
    if not numpy or numpy.__version__.startswith("1.") or _ANSWER_FROM_NUMPY_2.search(examples):
        return nullcontext()
    options = numpy.get_printoptions()
    return nullcontext() if options["legacy"] else numpy.printoptions(legacy="1.25", formatter=options["formatter"])


def _watch_actual(node: ast.stmt) -> str:
    """In `assert total(2) == 3`, has the left side shown to `_ACTUAL`, and returns the right."""
    test = node.test if isinstance(node, ast.Assert) else None
    if not (isinstance(test, ast.Compare) and [type(one) for one in test.ops] == [ast.Eq]):
        return ""
    try:
        expected = repr(ast.literal_eval(test.comparators[0]))
    except (ValueError, TypeError):
        return ""
    test.left = ast.fix_missing_locations(
        ast.copy_location(ast.Call(ast.Name(_ACTUAL, ast.Load()), [test.left], []), test)
    )
    return expected


def _last_line(error: BaseException) -> int:
    step, line = error.__traceback__, 1
    while step:
        line, step = step.tb_lineno if step.tb_frame.f_code.co_filename == "<doctest cell>" else line, step.tb_next
    return line


def _shown(source: str, last: int, first: int = 0) -> str:
    """The lines up to the statement that failed, which gets a prompt."""
    lines = enumerate(source.split("\n")[:last], 1)
    return "\n".join((">>> " if at == (first or last) else "    ") + line for at, line in lines if line.strip())
