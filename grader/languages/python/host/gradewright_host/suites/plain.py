"""Runs a course's tests on the model answer as its own command would, with none of the host's changes.

The framework reads its settings and finds the tests. What it says goes to the grader as lines of JSON.
"""

from __future__ import annotations

import doctest
import importlib
import io
import json
import os
import re
import sys
import unittest
from collections.abc import Callable
from contextlib import redirect_stderr
from typing import Any

from ..libraries import offer
from ..terminal import furnish
from . import working_folder
from .classroom_runner import build_failure
from .processes import Supervisor
from .unittest_runner import BufferedResult, Loader, tests_in

Tell = Callable[..., None]


def main() -> None:
    plan = json.loads(input())
    channel = os.fdopen(os.dup(1), "w")
    supervisor = Supervisor() if "imported" in plan else None
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    sys.path.pop()
    furnish()
    offer(plan["libraries"])
    from . import pytest_runner  # noqa: F401

    def tell(**event: object) -> None:
        print(json.dumps(event), file=channel, flush=True)

    def notice_a_start(event: str, details: tuple[object, ...]) -> None:
        """Only the sandbox for tests that start programs has a /tmp, so to use that counts too."""
        path = str(details[0]) if event in ("open", "os.mkdir", "os.chdir", "sqlite3.connect") else ""
        uses_tmp = path.startswith("/tmp/") and not os.path.exists("/".join(path.split("/")[:3]))
        if uses_tmp or event in ("subprocess.Popen", "os.system", "os.forkpty", "os.posix_spawn"):
            tell(event="starts")

    if supervisor:
        supervisor.install()
        build_failure(plan, supervisor)
    else:
        sys.addaudithook(notice_a_start)
    working_folder.enter(plan)
    {"pytest": _pytest, "unittest": _unittest, "doctest": _doctest}[plan["framework"]](plan, tell)
    tell(event="finished")
    os._exit(0)


class _Observer:
    """A pytest plugin that changes nothing."""

    def __init__(self, tell: Tell) -> None:
        self.tell, self.root = tell, os.getcwd()
        self.items: list[Any] = []
        self._outcomes: set[str] = set()
        self._running = ""

    def pytest_sessionstart(self, session: Any) -> None:
        if session.config.inipath:
            self.tell(event="settings", path=working_folder.relative(session.config.inipath, self.root))

    def pytest_warning_recorded(self, warning_message: Any) -> None:
        if found := re.match(r"Unknown config option: (\S+)", str(warning_message.message)):
            self.tell(event="unknown", name=found[1])

    def pytest_internalerror(self, excinfo: Any) -> None:
        self.tell(event="refused", reason=excinfo.exconly().replace(self.root + os.sep, ""))

    def pytest_collectreport(self, report: Any) -> None:
        if not report.passed and os.path.isfile(path := report.nodeid.partition("::")[0]):
            self.tell(event="found", path=path)

    def pytest_collection_finish(self, session: Any) -> None:
        self.items = list(session.items)
        for path in dict.fromkeys(item.parent.nodeid.partition("::")[0] for item in self.items):
            self.tell(event="found", path=path)
        # A mark's line in the settings file only names it. One that code has added belongs to that code.
        named = session.config.inipath.read_text(errors="replace") if session.config.inipath else ""
        known = {re.split(r"[(:]", line)[0].strip() for line in session.config.getini("markers") if line not in named}
        for name in dict.fromkeys(mark.name for item in self.items for mark in item.iter_markers()):
            self.tell(event="mark", name=name, known_to_a_plugin=name in known)

    def pytest_runtest_makereport(self, item: Any) -> None:
        from .pytest_runner import name_of

        self._running = name_of(item)

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._outcomes.add(report.outcome)

    def pytest_runtest_logfinish(self) -> None:
        status = next((one for one in ("failed", "skipped") if one in self._outcomes), "passed")
        self._outcomes.clear()
        self.tell(event="end", name=self._running, status=status)


def _run_pytest(observer: _Observer, *arguments: str) -> int:
    import pytest

    from .pytest_runner import OPTIONS

    with redirect_stderr(io.StringIO()) as said:
        status = pytest.main([*OPTIONS, *arguments], [observer])
    if status == pytest.ExitCode.USAGE_ERROR and "ERROR: " in said.getvalue():
        reason = re.split(r"(?i)error: ", said.getvalue())[-1].strip().partition("\n")[0]
        observer.tell(event="refused", reason=reason.replace(observer.root + os.sep, ""))
    return status


def _pytest(plan: dict[str, Any], tell: Tell) -> None:
    """Where pytest finds nothing by itself, the course must have named its files to it."""
    observer = _Observer(tell)
    if _run_pytest(observer, *plan["start"]) == 5 and plan["tests"]:
        _run_pytest(observer, *plan["tests"])


class _Loader(Loader):
    def __init__(self, tell: Tell) -> None:
        super().__init__(None)
        self._tell = tell

    def loaded(self, key: str, error: BaseException | None) -> None:
        if error:
            self._tell(event="found", path=key.removesuffix("::") if key.endswith("::") else f"{key}__init__.py")


class _Result(BufferedResult):
    def __init__(self, loader: Loader, tell: Tell) -> None:
        super().__init__()
        self._loader, self._tell = loader, tell

    def _counts(self) -> tuple[int, int]:
        failed = len(self.errors) + len(self.failures) + len(self.unexpectedSuccesses)
        return failed, len(self.skipped) + len(self.expectedFailures)

    def startTest(self, test: Any) -> None:
        super().startTest(test)
        self._before = self._counts()

    def stopTest(self, test: Any) -> None:
        super().stopTest(test)
        failed, skipped = (now > then for now, then in zip(self._counts(), self._before, strict=True))
        if id(test) in self._loader.files:
            status = "failed" if failed else "skipped" if skipped else "passed"
            self._tell(event="end", name=self._loader.name_of(test), status=status)


def _unittest(plan: dict[str, Any], tell: Tell) -> None:
    """If pytest finds a test that unittest cannot, the tests were written for pytest."""
    loader = _Loader(tell)
    suite = loader.load(plan["tests"])
    tests = list(tests_in(suite))
    for path in dict.fromkeys(loader.files[id(test)] for test in tests):
        tell(event="found", path=path)
    observer = _Observer(lambda **_: None)
    _run_pytest(observer, "--collect-only", "-p", "no:doctest", *(plan["tests"] or plan["start"]))
    classes = [getattr(item, "cls", None) or object for item in observer.items]
    if not all(issubclass(one, unittest.TestCase) for one in classes) or (classes and not tests):
        tell(event="instead", framework="pytest")
    else:
        suite.run(_Result(loader, tell))


def _doctest(plan: dict[str, Any], tell: Tell) -> None:
    from .doctest_runner import flags_named

    for path, (module, flags) in plan["doctests"].items():
        tell(event="found", path=path)
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read()
        runner = doctest.DocTestRunner(verbose=False, optionflags=flags_named(flags))
        try:
            tests = doctest.DocTestFinder().find(importlib.import_module(module)) if module else None
        except BaseException:
            continue  # The run in the host says why.
        if tests is None:
            tests = [doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, "examples", None, 0)]
        for test in filter(lambda test: test.examples, tests):
            name = "module" if test.name == module else test.name.removeprefix(f"{module}.")
            name = re.sub(r"\W|^(?=\d)", "_", name[len("__test__.") :]) if name.startswith("__test__.") else name
            status = "failed" if runner.run(test, out=lambda _: None).failed else "passed"
            tell(event="end", name=f"{path}::{name}", status=status)
