"""Describes why a test failed: the exception, its way through the course's files, and the two values compared."""

from __future__ import annotations

import ast
import os
import re
import sys
import traceback
from typing import Any

from ..tables import as_table

LONGEST = 3000
MOST_FRAMES = 50
_COMPARISONS = re.compile(r"assert(Equals?|AlmostEquals?|Is|(List|Dict|Set|Tuple|MultiLine)Equal)")
_EXPECTED = re.compile(r"expect|want|correct|answer|solution|^exp$", re.IGNORECASE)


class Failures:
    def __init__(self, work: list[str], tests: list[str]) -> None:
        self.sides: tuple[object, object] | None = None
        """Those of the comparison that a plain `assert` last found false."""
        self._root = os.getcwd() + os.sep
        self._work, self._tests = set(work), set(tests)

    def describe(self, error: Any) -> dict[str, object]:
        while type(error).__name__ in ("CollectError", "ConftestImportFailure") and error.__cause__:
            error = error.__cause__
        error, example = _of_doctest(error)
        example |= getattr(error, "gradewright_example", {})
        steps = list(traceback.walk_tb(error.__traceback__))
        frames = [(self._path(frame.f_code.co_filename), line or 0, frame.f_code.co_name) for frame, line in steps]
        if isinstance(error, SyntaxError):
            frames.append((self._path(error.filename or ""), error.lineno or 1, "<module>"))
        frames = [frame for frame in reversed(frames) if frame[0] in self._work or frame[0] in self._tests]
        types = [kind.__name__ for kind in type(error).__mro__[:-1]] or ["Error"]
        assertion = isinstance(error, AssertionError) or types[0] in ("Failed", "DocTestFailure")
        described: dict[str, object] = {
            "exception": {
                "types": types[:MOST_FRAMES],
                "message": _spell_safely(str, error).replace(self._root, ""),
                "frames": list(dict.fromkeys(frames))[:MOST_FRAMES],
            },
            "assertion": assertion and not (frames and frames[0][0] in self._work),
            "timed_out": types[0] == "Failed" and str(error).startswith("Timeout"),
        }
        if example:
            return {**described, **example}
        return {**described, **self._compared(error, steps, frames[0])} if assertion and frames else described

    def _path(self, path: str) -> str:
        return path.removeprefix(self._root).replace(os.sep, "/")

    def _compared(self, error: BaseException, steps: list[Any], place: tuple[str, int, str]) -> dict[str, object]:
        sides: Any = self.sides
        reason = re.split(r"(?:^|\n)assert ", _spell_safely(str, error))[0]
        tolerance: list[object] = []
        for frame, _ in steps:
            if frame.f_globals.get("__name__", "").startswith(("numpy.testing", "pandas._testing")):
                sides, reason = tuple(frame.f_locals.get(name) for name in frame.f_code.co_varnames[:2]), ""
                tolerance = [_tolerance(frame.f_locals, name) for name in ("rtol", "atol")]
                break
            if frame.f_globals.get("__name__") == "unittest.case" and frame.f_code.co_name.startswith("assert"):
                if not _COMPARISONS.fullmatch(frame.f_code.co_name):
                    return {}
                first, second = (frame.f_locals[name] for name in frame.f_code.co_varnames[1:3])
                sides, reason = (first, second), str(frame.f_locals.get("msg") or "")
                break
        written = self._operands(*place[:2]) if sides else None
        ranks = [_likelihood_of_being_expected(operand) for operand in written or ()] or [0, 0]
        # numpy and pandas put what is expected second.
        if not sides or (ranks[0] == ranks[1] and not tolerance):
            return {}
        expected, actual = sides if ranks[0] > ranks[1] else sides[::-1]
        if tolerance:
            tables = [
                as_table(sys.modules["numpy"].array(one) if type(one) is list and _is_rectangular(one) else one)
                for one in (expected, actual)
            ]
            return {"tables": [*tables, *tolerance]} if all(tables) else {}
        texts = type(expected) is type(actual) is str
        spelt = [_spell_safely(str if texts else repr, value) for value in (expected, actual)]
        return {"compared": spelt, "texts": texts, "reason": reason} if spelt[0] != spelt[1] else {}

    def _operands(self, path: str, line: int) -> list[ast.expr] | None:
        try:
            with open(self._root + path, "rb") as file:
                tree = ast.parse(file.read())
        except (OSError, SyntaxError, ValueError):
            return None
        for node in ast.walk(tree):
            if isinstance(node, ast.Assert | ast.Call) and node.lineno <= line <= (node.end_lineno or 0):
                if isinstance(node, ast.Assert):
                    test = node.test
                    return (
                        [test.left, *test.comparators] if isinstance(test, ast.Compare) and len(test.ops) == 1 else None
                    )
                name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
                if name.startswith("assert") and len(node.args) > 1:
                    return node.args[:2]
        return None


def _of_doctest(error: Any) -> tuple[Any, dict[str, object]]:
    """For a doctest's failure: what was raised, and the examples up to the one that failed."""
    error = error.failures[0] if type(error).__name__ == "MultipleDoctestFailures" else error
    if type(error).__module__ != "doctest" or not hasattr(error, "example"):
        return error, {}
    examples = [one for one in error.test.examples if one.lineno <= error.example.lineno]
    shown = "\n".join(">>> " + one.source.rstrip("\n").replace("\n", "\n... ") for one in examples)
    if hasattr(error, "exc_info"):
        return error.exc_info[1], {"shown": shown}
    return error, {"shown": shown, "compared": (error.example.want[:LONGEST], error.got[:LONGEST]), "texts": True}


def _is_rectangular(items: list[Any]) -> bool:
    """It makes an array, not a ragged one."""
    return len({len(one) if isinstance(one, list) else -1 for one in items}) == 1


def _tolerance(settings: Any, name: str) -> float:
    """As the test's own comparison has it, so that the cell that we name is one that it refused."""
    if isinstance(settings.get(name), int | float):
        return float(settings[name])
    if "decimal" in settings:
        return 1.5 * 10.0 ** -int(settings["decimal"]) if name == "atol" else 0
    return {"rtol": 1e-5, "atol": 1e-8}[name] if name in settings else 0


def _likelihood_of_being_expected(operand: ast.expr) -> int:
    """Authors write the two sides in either order. A literal is what they expect, and a call is what they test."""
    if isinstance(operand, ast.Call) and ast.unparse(operand.func).endswith(("approx", "DataFrame", "Series", "array")):
        return 3
    inner = list(ast.walk(operand))
    if not any(isinstance(node, ast.Name) for node in inner):
        return 2
    if any(isinstance(node, ast.Call) for node in inner):
        return 0
    return int(bool(_EXPECTED.search(ast.unparse(operand))))


def _spell_safely(spell: Any, value: object) -> str:
    try:
        return str(spell(value))[:LONGEST].encode(errors="replace").decode()
    except Exception:
        return f"<{type(value).__name__} object>"
