"""Runs tests under pytest, and reports each as it begins and ends."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator
from typing import Any

import pytest

from .doctest_runner import Doctests
from .reporting import LONGEST_OUTPUT, PLANTED, Case, Reporter, was_switched_on

OPTIONS: tuple[str, ...] = (
    "--rootdir=.",
    "--confcutdir=.",
    "--basetemp=.temporary",
    "-o",
    "cache_dir=.temporary-cache",
)
OPTIONS += ("--maxfail=0", "--continue-on-collection-errors", "-q", "--no-header", "--tb=no")
"""They follow the course's own, and so win: every test gets a verdict, and nothing outside the folder counts."""
_PRELOADED_PLUGIN = ("-W", "ignore::pytest.PytestAssertRewriteWarning")


def collect_nothing() -> None:
    kept = dict(os.environ), sys.stdout
    with open(os.devnull, "w") as sys.stdout:
        quick = ["--capture=no", "--assert=plain", "-p", "no:cacheprovider", "-p", "no:faulthandler"]
        pytest.main([*OPTIONS, *quick, "-c", os.devnull, "--collect-only", "."])
    os.environ.clear()
    os.environ.update(kept[0])
    sys.stdout = kept[1]


def run_pytest(reporter: Reporter) -> str | None:
    """Returns the reason if pytest could not run at all."""
    plan, plugin = reporter.plan, _Plugin(reporter)
    settings = [] if "-c" in plan["options"] else ["-c", os.devnull]
    arguments = [*OPTIONS, *_PRELOADED_PLUGIN, *settings, *plan["options"], *plan["tests"]]
    status = pytest.main(arguments, [plugin, Doctests(plan["doctests"])])
    if plugin.started:
        return None
    return f"pytest ended with {status!r} before it had looked for tests. Check its settings among the tests."


class _Plugin:
    def __init__(self, reporter: Reporter) -> None:
        self.started = False
        self._reporter = reporter
        self._cases: dict[int, Case] = {}
        self._ending: dict[str, Any] = {}
        self._tracer: Any = None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Generator[None, object, object]:
        try:
            return (yield)
        except Exception as error:
            self.started = True
            self._reporter.end_group("", error)
            raise

    def pytest_sessionstart(self) -> None:
        self.started = True

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.File):
            self._reporter.begin_group(_group_key(collector))

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, Any]:
        key = _group_key(collector)
        try:
            report = yield
        except (SystemExit, KeyboardInterrupt) as error:
            self._reporter.end_group(key, error)
            return pytest.CollectReport(collector.nodeid, "passed", None, [])
        if report.failed:
            call = getattr(report, "call", None)
            self._reporter.end_group(key, call.excinfo.value if call else AssertionError(report.longreprtext))
        elif report.skipped:
            self._reporter.end_group(key, skipped=str(report.longrepr[2]))
        elif isinstance(collector, pytest.File):
            self._reporter.end_group(key)
        return report

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[Any]) -> Generator[None, object, object]:
        """The course's own hooks and settings choose and order the tests, and never see the planted ones."""
        planted = [item for item in items if PLANTED in name_of(item)]
        items[:] = [item for item in items if PLANTED not in name_of(item)]
        result = yield
        self._reporter.watch.tests_are_loaded()
        self._cases = {id(item): self._case(item) for item in (*items, *planted)}
        items[:] = [item for item in (*items, *planted) if self._reporter.wants(self._cases[id(item)])]
        for node in {node for item in items if self._cases[id(item)].disabled for node in item.listchain()}:
            node.own_markers[:] = [mark for mark in node.own_markers if mark.name != "skip"]
        return result

    def _case(self, item: Any) -> Case:
        # Suites that an earlier release listed run as doctest suites do, and are known by what the hooks called them.
        as_listed = self._reporter.plan["framework"] == "doctest" and PLANTED not in name_of(item)
        name = item.nodeid if as_listed else name_of(item)
        key = name.removesuffix(item.name) + item.name.partition("[")[0]
        key += f"[{self._reporter.count(key)}]" if "[" in item.name else ""
        function = getattr(item, "function", None)
        skipped = item.get_closest_marker("skip") or was_switched_on(function, getattr(item, "cls", None))
        return Case(key, name, function, self._reporter.plan["switch_on"] and bool(skipped))

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Generator[None, object, object]:
        self._reporter.begin(self._cases[id(item)])
        self._ending = {"status": "passed"}
        self._pause_tracing()
        result = yield
        self._reporter.end(self._cases[id(item)], self._ending)
        return result

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_runtest_call(self) -> Generator[None, object, object]:
        if self._tracer:
            sys.settrace(self._tracer)
        try:
            return (yield)
        finally:
            self._pause_tracing()

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    def _pause_tracing(self) -> None:
        """Between a test's phases only pytest's own code runs, and tracing would make it several times as slow."""
        if self._reporter.plan.get("trace"):
            self._tracer = sys.gettrace()
            sys.settrace(None)

    def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
        self._reporter.failures.sides = (left, right) if op in ("==", "is") else None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, Any]:
        report = yield
        thrown = call.excinfo.value if call.excinfo else None
        if isinstance(thrown, MemoryError):
            raise thrown
        if report.failed and thrown is not None:
            report.gradewright_failure = self._reporter.failures.describe(thrown)
        self._reporter.failures.sides = None
        return report

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: Any) -> None:
        """Only a report that is logged counts, since a plugin may run a test again."""
        if report.failed and self._ending["status"] != "failed":
            failure = getattr(report, "gradewright_failure", None)
            failure = failure or self._reporter.failures.describe(AssertionError(report.longreprtext))
            subtest = report.head_line.removeprefix(report.location[2]).strip() if hasattr(report, "context") else ""
            self._ending = {"status": "failed", "subtest": subtest, **failure}
        elif report.skipped and self._ending["status"] == "passed":
            reason = "it is marked as expected to fail" if hasattr(report, "wasxfail") else str(report.longrepr[2])
            self._ending = {"status": "skipped", "reason": reason.removeprefix("Skipped: ")}
        if self._ending["status"] == "failed" and report.capstdout:
            self._ending["output"] = report.capstdout[:LONGEST_OUTPUT]

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_report_teststatus(self) -> Generator[None, Any, Any]:
        """With no letter and no word, pytest prints no progress, which during a subtest would pass for the test's."""
        status = yield
        return status[0], "", ""

    def pytest_internalerror(self, excinfo: Any) -> None:
        if isinstance(excinfo.value, MemoryError):
            raise excinfo.value


def name_of(item: Any) -> str:
    """The id that pytest gave a test. A course's hook may since have put a sentence in its place."""
    return f"{item.parent.nodeid}::{item.name}"


def _group_key(collector: Any) -> str:
    if collector.nodeid in ("", "."):
        return ""
    return f"{collector.nodeid}{'/' if isinstance(collector, pytest.Directory) else '::'}"
