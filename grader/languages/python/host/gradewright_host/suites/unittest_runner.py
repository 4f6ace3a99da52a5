"""Runs tests under unittest, as `python -m unittest -b` does, and reports each as it begins and ends."""

from __future__ import annotations

import io
import os
import sys
import unittest
from collections.abc import Collection, Iterator
from typing import Any

from .reporting import LONGEST_OUTPUT, PLANTED, Case, Reporter, was_switched_on
from .working_folder import relative


class Loader(unittest.TestLoader):
    """unittest's own discovery, which also notes the file that each test came from, and why a file did not load."""

    def __init__(self, only: Collection[str] | None) -> None:
        super().__init__()
        self.root, self.only = os.getcwd(), only
        self.files: dict[int, str] = {}
        """By the `id` of a test."""
        self.visited: set[str] = set()
        self._error: BaseException | None = None

    def load(self, also: Collection[str]) -> Any:
        """`also` are files to load even if discovery passes them by, unless some test has imported them."""
        suite = self.discover(self.root, top_level_dir=self.root)
        for path in also:
            imported = (getattr(module, "__file__", None) for module in list(sys.modules.values()))
            whole = os.path.join(self.root, *path.split("/"))
            if path not in self.visited and (self.only is not None or whole not in imported):
                top = os.path.dirname(whole)
                while top != self.root and os.path.isfile(os.path.join(top, "__init__.py")):
                    top = os.path.dirname(top)
                only, self.only = self.only, [path]
                suite.addTest(self.discover(os.path.dirname(whole), top_level_dir=top))
                self.only = only
        return suite

    def loading(self, key: str) -> None:
        """A file or a package is about to be imported."""

    def loaded(self, key: str, error: BaseException | None) -> None:
        """Its tests were found, unless there is an `error`."""

    def _match_path(self, path: str, full_path: str, pattern: str) -> bool:
        return self.only is not None or super()._match_path(path, full_path, pattern)

    def _get_module_from_name(self, name: str) -> Any:
        try:
            return super()._get_module_from_name(name)  # type: ignore[misc]
        except BaseException as error:
            self._error = error
            raise

    def _find_test_path(self, full_path: str, *more: Any) -> Any:
        path = relative(full_path, self.root)
        if self.only is not None and not any(one == path or one.startswith(f"{path}/") for one in self.only):
            return None, False
        key = f"{path}/" if os.path.isdir(full_path) else f"{path}::"
        self.loading(key)
        suite, goes_deeper = super()._find_test_path(full_path, *more)  # type: ignore[misc]
        error, self._error = self._error, None
        if suite is not None:
            self.visited.add(path)
            # In place of what it cannot load, unittest puts a test of its own making.
            for test in [test for test in tests_in(suite) if type(test).__module__ == "unittest.loader"]:
                error, suite = error or getattr(test, "_exception", None), unittest.TestSuite()
            for test in tests_in(suite):
                self.files.setdefault(id(test), f"{path}/__init__.py" if key.endswith("/") else path)
        self.loaded(key, error)
        return suite, goes_deeper

    def name_of(self, test: Any) -> str:
        method = getattr(test, "_testMethodName", "")
        name = f"{type(test).__name__}::{method}" if test.id().endswith(f".{method}") else test.id()
        return f"{self.files[id(test)]}::{name}"


def tests_in(suite: Any) -> Iterator[Any]:
    if isinstance(suite, unittest.BaseTestSuite):
        for inner in suite:
            yield from tests_in(inner)
    else:
        yield suite


class _Printed(io.TextIOWrapper):
    """A test may read it as it would under `-b`, and a program may use its `buffer` as it would without."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO(), encoding="utf-8", errors="replace", newline="", write_through=True)

    def getvalue(self) -> str:
        return self.buffer.getvalue().decode(errors="replace")  # type: ignore[attr-defined,no-any-return]

    def close(self) -> None:
        """A program that closes its output must not take the later tests with it."""


class BufferedResult(unittest.TestResult):
    def __init__(self) -> None:
        super().__init__()
        self.buffer = True
        self._stdout_buffer, self._stderr_buffer = _Printed(), _Printed()


class _ReportingLoader(Loader):
    def __init__(self, reporter: Reporter) -> None:
        super().__init__(reporter.plan["tests"])
        self._reporter = reporter

    def loading(self, key: str) -> None:
        self._reporter.begin_group(key)

    def loaded(self, key: str, error: BaseException | None) -> None:
        _end_group(self._reporter, key, error)


class _Result(BufferedResult):
    def __init__(self, reporter: Reporter, cases: dict[int, Case]) -> None:
        super().__init__()
        self.reporter, self.cases = reporter, cases
        self.groups: list[str] = []
        """The classes and modules whose fixtures are running, the innermost last."""
        self._ending: dict[str, Any] = {}

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        if id(test) in self.cases:
            self._ending = {}
            self.reporter.begin(self.cases[id(test)])

    def stopTest(self, test: Any) -> None:
        output = self._stdout_buffer.getvalue()[:LONGEST_OUTPUT]
        super().stopTest(test)
        if self._ending and id(test) in self.cases:  # With no ending, the test has interrupted unittest itself.
            self.reporter.end(self.cases[id(test)], {**self._ending, "output": output})

    def addSuccess(self, test: Any) -> None:
        self._ending = self._ending or {"status": "passed"}

    def addError(self, test: Any, err: Any, subtest: str = "") -> None:
        if self.groups or isinstance(err[1], MemoryError):
            _end_group(self.reporter, "".join(self.groups[-1:]), err[1])
        elif self._ending.get("status") != "failed":
            self._ending = {"status": "failed", "subtest": subtest, **self.reporter.failures.describe(err[1])}

    def addFailure(self, test: Any, err: Any) -> None:
        self.addError(test, err)

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.addError(test, err, subtest.id().removeprefix(test.id()).strip())

    def addSkip(self, test: Any, reason: str) -> None:
        if self.groups:
            self.reporter.end_group(self.groups[-1], skipped=str(reason))
        else:
            self._ending = self._ending or {"status": "skipped", "reason": str(reason)}

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.addSkip(test, "it is marked as expected to fail")

    def addUnexpectedSuccess(self, test: Any) -> None:
        self.addError(test, (None, AssertionError("It is marked as expected to fail, and it passed."), None))


def run_unittest(reporter: Reporter) -> None:
    loader = _ReportingLoader(reporter)
    suite = loader.load(reporter.plan["tests"])
    reporter.watch.tests_are_loaded()
    tests = list(tests_in(suite))  # They stay alive, so that no other test gets the `id` of one.
    cases = {}
    for test in tests:
        name, function = loader.name_of(test), getattr(test, getattr(test, "_testMethodName", ""), None)
        name += f"[{number}]" if (number := reporter.count(name)) > 1 else ""
        case = Case(name, name, function, was_switched_on(function, type(test)))
        if reporter.wants(case):
            cases[id(test)] = case
    planted = [test for test in tests if PLANTED in loader.name_of(test)]
    _keep_only(suite, cases.keys() - set(map(id, planted)))
    unittest.TestSuite([suite, *planted]).run(_Result(reporter, cases))


def _keep_only(suite: Any, ids: Collection[int]) -> None:
    """A course's own kinds of suite stay as they are."""
    suite._tests = [one for one in suite if isinstance(one, unittest.BaseTestSuite) or id(one) in ids]
    for inner in suite:
        if isinstance(inner, unittest.BaseTestSuite):
            _keep_only(inner, ids)


def _end_group(reporter: Reporter, key: str, error: BaseException | None) -> None:
    if isinstance(error, MemoryError):
        raise error
    reporter.end_group(key, error, str(error) if isinstance(error, unittest.SkipTest) else None)


def report_fixtures() -> None:
    """unittest tells a result nothing while it sets up or tears down a class or a module, so we wrap those steps."""
    latest: dict[bool, str] = {}

    def wrap(step: str, *, of_module: bool, sets_up: bool) -> None:
        original = getattr(unittest.TestSuite, step)

        def reported(suite: Any, *arguments: Any) -> None:
            result, test = arguments[-1], arguments[0]
            key = None
            if isinstance(result, _Result) and type(test) is not getattr(result, "_previousTestClass", None):
                key = _group_of(test, result, of_module) if sets_up else latest.get(of_module)
            if key is None:
                original(suite, *arguments)
                return
            result.groups.append(key)
            result.reporter.begin_group(key)
            original(suite, *arguments)
            result.reporter.end_group(result.groups.pop())
            latest[of_module] = key

        setattr(unittest.TestSuite, step, reported)

    wrap("_handleModuleFixture", of_module=True, sets_up=True)
    wrap("_handleModuleTearDown", of_module=True, sets_up=False)
    wrap("_handleClassSetUp", of_module=False, sets_up=True)
    wrap("_tearDownPreviousClass", of_module=False, sets_up=False)


def _group_of(test: Any, result: _Result, of_module: bool) -> str | None:
    if not (case := result.cases.get(id(test))):
        return None
    file = case.key.partition("::")[0]
    is_own = f"/{file}".endswith(f"/{type(test).__module__.rpartition('.')[2]}.py")
    return f"{file}::" if of_module and is_own else f"{file}::{type(test).__name__}::"
