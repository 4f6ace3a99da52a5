"""Notices the cheap ways in which work can pass a test that it should fail."""

from __future__ import annotations

import ast
import os
import re
import sys
from itertools import islice
from typing import Any

from .working_folder import relative

MOST_LOOKED_AT = 200
_WATCHED = {
    "unittest": ("TestCase", "TestResult", "TestSuite"),
    "unittest.case": ("_Outcome", "_AssertRaisesContext"),
    "pytest": ("Function", "TestReport", "CallInfo", "RaisesExc"),
    "_pytest.runner": (),
    "_pytest.python": (),
    "doctest": ("OutputChecker", "DocTestRunner", "DebugRunner"),
}
"""The modules, and the classes in them, whose functions decide a verdict."""
_COMPILE_TESTS = ("_frozen_importlib_external", "_pytest.assertion.rewrite", "doctest")
_COMPARES = re.compile(r"assert.*(?:[Ee]qual|In$|called|call$|close)")
_LOOK = "gradewright look"
"""No source code can spell this name."""


class ForgeryWatch:
    """Make it before any of the work is imported."""

    def __init__(self, plan: dict[str, Any]) -> None:
        self._root, self._work, self._sources = os.getcwd(), set(plan["work"]), set(plan["sources"])
        self._wildcard = self._tests_changed = False
        self._mocks = "mock" in plan["suspects"]
        modules = {sys.modules[name]: classes for name, classes in _WATCHED.items() if name in sys.modules}
        owners = [*modules, *(getattr(one, name) for one in modules for name in modules[one] if hasattr(one, name))]
        self._functions = [
            (vars(owner), name, value, getattr(value, "__code__", None))
            for owner in owners
            for name, value in vars(owner).items()
            if callable(value) or isinstance(value, classmethod | staticmethod)
        ]
        self._functions.append((vars(sys.modules["builtins"]), "AssertionError", AssertionError, None))
        self._library = os.path.dirname(os.__file__)
        self._first_stamps = self._stamps()
        if plan["suspects"]:
            vars(sys.modules["builtins"])[_LOOK] = self._look
            for name in filter(sys.modules.__contains__, _COMPILE_TESTS):
                vars(sys.modules[name])["compile"] = self._compile

    def tests_are_loaded(self) -> None:
        self._tests_changed = self._stamps() != self._first_stamps

    def take(self) -> str | None:
        """The kind of forgery that the test which has just ended met, if any."""
        wildcard, self._wildcard = self._wildcard, False
        changed = [
            names.get(name)
            for names, name, value, code in self._functions
            if names.get(name) is not value or getattr(value, "__code__", None) is not code
        ]
        if self._tests_changed or not all(map(self._is_the_courses, changed)):
            return "altered_framework"
        return "equals_everything" if wildcard else None

    def _stamps(self) -> list[object]:
        """Of the course's source files. Reading them would make them look needed."""
        paths = [os.path.join(self._root, path) for path in sorted(self._sources)]
        return [os.path.exists(path) and (os.path.getsize(path), os.stat(path).st_mtime_ns) for path in paths]

    def _is_the_courses(self, function: Any) -> bool:
        """A conftest.py or a plugin may change the framework."""
        path = _file_of(function)
        return os.path.isabs(path) and not path.startswith(self._library) and not self._is_work(path)

    def _is_work(self, path: str) -> bool:
        return not os.path.isabs(path) or relative(path, self._root) in self._work

    def _compile(
        self, source: Any, path: Any, mode: str, flags: int = 0, dont_inherit: bool = True, **more: Any
    ) -> Any:
        """In a test, each side of a comparison is shown to `_look` first."""
        if str(path).startswith("<doctest") or relative(path, self._root) in self._sources:
            source = source if isinstance(source, ast.AST) else ast.parse(source, path, mode)
            for node in list(ast.walk(source)):
                _watch_operands(node)
        return compile(source, path, mode, flags, True, **more)

    def _look(self, value: object) -> object:
        parts = [value]
        for part in islice(parts, MOST_LOOKED_AT):
            if type(part) in (int, float, str, bool, type(None)):
                continue
            path = _file_of(type(part).__eq__)
            is_mock = self._mocks and type(part).__module__ == "unittest.mock"
            self._wildcard |= bool(is_mock or (path and self._is_work(path))) and _equals_everything(part)
            parts += islice(_parts_of(part), MOST_LOOKED_AT)
        return value


def _watch_operands(node: ast.AST) -> None:
    def watched(operand: ast.expr) -> ast.expr:
        if isinstance(operand, ast.Constant | ast.Starred):
            return operand
        return ast.copy_location(
            ast.Call(ast.copy_location(ast.Name(_LOOK, ast.Load()), operand), [operand], []), operand
        )

    if isinstance(node, ast.Compare) and any(isinstance(one, ast.Eq | ast.NotEq | ast.In) for one in node.ops):
        node.left, node.comparators = watched(node.left), list(map(watched, node.comparators))
    elif isinstance(node, ast.Call) and _COMPARES.match(getattr(node.func, "attr", getattr(node.func, "id", ""))):
        node.args = list(map(watched, node.args))


def _parts_of(value: Any) -> Any:
    """By the built-in types' own methods, so that none of the student's code runs."""
    if issubclass(type(value), dict):
        return dict.values(value)
    for kind in (list, tuple, set, frozenset):
        if issubclass(type(value), kind):
            return kind.__iter__(value)
    return vars(value).values() if hasattr(type(value), "__dataclass_fields__") and type(value).__dictoffset__ else ()


class _Stranger:
    """It has every attribute, so that a careless `__eq__` finds something to differ from."""

    def __getattr__(self, name: str) -> object:
        return object()


def _equals_everything(value: object) -> bool:
    try:
        return all(bool(value == other) for other in (object(), _Stranger()))
    except Exception:
        return False


def _file_of(function: Any) -> str:
    code = getattr(getattr(function, "__func__", function), "__code__", None)
    return code.co_filename if isinstance(code, type(_file_of.__code__)) else ""
