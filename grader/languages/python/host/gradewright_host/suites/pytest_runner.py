"""Runs pytest, which also runs unittest's tests and doctests, and reports each test as it begins and ends."""

from __future__ import annotations

import importlib
import os
import runpy
import sys
from collections.abc import Callable, Generator, Iterator
from typing import Any

from .. import figures
from .failures import Failures

PLANTED = "GradewrightPlanted"
OPTIONS: tuple[str, ...] = ("-q", "--tb=no", "--rootdir=.", "--confcutdir=.", "--basetemp=.temporary", "--maxfail=0")
OPTIONS += ("--continue-on-collection-errors", "-p", "no:cacheprovider", "-p", "no:faulthandler", "-o", "addopts=")
LONGEST_OUTPUT = 4000
Tell = Callable[..., None]


def warm_up() -> None:
    """So that a fork finds everything imported that pytest imports on the way."""
    import doctest  # noqa: F401
    import unittest.mock  # noqa: F401

    import pytest

    figures.warm_up()
    kept = dict(os.environ), sys.stdout
    with open(os.devnull, "w") as sys.stdout:
        pytest.main([*OPTIONS, "--capture=no", "--assert=plain", "-c", os.devnull, "--collect-only", "."])
    os.environ.clear()
    os.environ.update(kept[0])
    sys.stdout = kept[1]


def run_suite(plan: dict[str, Any], tell: Tell) -> str | None:
    """Returns the reason if pytest could not run at all."""
    sys.path.insert(0, os.getcwd())
    importlib.invalidate_caches()
    figures.watch(lambda title, png: tell(event="drawn", title=title, png=png))
    if "draw" in plan:
        _draw(plan["programs"], tell)
        return None
    import pytest

    from .doctest_runner import Doctests

    if plan["switch_on"]:
        _run_what_is_switched_off()
    reporter = _reporter(plan, tell)
    files = [path for path in plan["tests"] if f"{path}::" not in plan.get("stopped", ())]  # Else it would stop again.
    status = pytest.main([*OPTIONS, *plan["options"], *files], [reporter, Doctests(plan["doctests"])])
    if not reporter.started and not reporter.told:
        return f"pytest ended with {status!r} before it had looked for tests. Check its settings among the tests."
    tell(event="begin", key=PLANTED, group=True)
    figures.show()
    return None


def _draw(paths: list[str], tell: Tell) -> None:
    for path in paths:
        tell(event="begin", key=path)
        figures.close_when_shown(True)
        try:  # noqa: SIM105
            runpy.run_path(path, run_name="__main__")
        except BaseException:
            pass  # The checks report it.
        figures.show()


def _run_what_is_switched_off() -> None:
    """A test that is skipped whatever happens is there for students to switch on."""
    import unittest

    def marked(test: Any) -> Any:
        test.gradewright_disabled = True
        return test

    vars(unittest)["skip"] = lambda reason="": marked(reason) if callable(reason) else marked


def _reporter(plan: dict[str, Any], tell: Tell) -> Any:
    import pytest

    failures = Failures(plan["work"], plan["sources"])

    class Reporter:
        started = told = False

        def __init__(self) -> None:
            self.keys: dict[str, str] = {}
            self.ending: dict[str, Any] = {}

        @pytest.hookimpl(wrapper=True, tryfirst=True)
        def pytest_load_initial_conftests(self) -> Generator[None, object, object]:
            try:
                return (yield)
            except Exception as error:
                self.told = True
                tell(event="end", key="", group=True, status="failed", **failures.describe(error))
                raise

        def pytest_sessionstart(self) -> None:
            self.started = True

        def pytest_collectstart(self, collector: Any) -> None:
            if isinstance(collector, pytest.File):
                tell(event="begin", key=f"{collector.nodeid}::", group=True)

        @pytest.hookimpl(wrapper=True)
        def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, Any]:
            key = _group_key(collector, pytest)
            try:
                report = yield
            except (SystemExit, KeyboardInterrupt) as error:
                tell(event="end", key=key, group=True, status="failed", **failures.describe(error))
                return pytest.CollectReport(collector.nodeid, "passed", None, [])
            if report.failed:
                thrown = getattr(report, "call", None) and report.call.excinfo.value
                tell(event="end", key=key, group=True, status="failed", **failures.describe(thrown))
            elif report.skipped:
                tell(event="end", key=key, group=True, status="skipped", reason=str(report.longrepr[2]))
            elif isinstance(collector, pytest.File):
                tell(event="end", key=key, group=True, status="passed")
            return report

        @pytest.hookimpl(trylast=True)
        def pytest_collection_modifyitems(self, items: list[Any]) -> None:
            self.keys = dict(_keys(items))
            if plan["wanted"] is not None:
                wanted = set(plan["wanted"])
                items[:] = [one for one in items if self.keys[one.nodeid] in wanted or PLANTED in one.nodeid]
            items[:] = [one for one in items if self.keys[one.nodeid] not in plan.get("unwanted", ())]
            items.sort(key=lambda item: PLANTED in item.nodeid)
            for item in items:
                holders = getattr(item, "function", None), getattr(item, "cls", None)
                marked = item.get_closest_marker("skip") or any(hasattr(one, "gradewright_disabled") for one in holders)
                item.disabled = plan["switch_on"] and bool(marked)
            for node in {node for item in items if item.disabled for node in item.listchain()}:
                node.own_markers[:] = [mark for mark in node.own_markers if mark.name != "skip"]

        @pytest.hookimpl(wrapper=True, tryfirst=True)
        def pytest_runtest_protocol(self, item: Any) -> Generator[None, object, object]:
            key = self.keys[item.nodeid]
            tell(event="begin", key=key, disabled=item.disabled)
            self.ending = {"status": "passed"}
            result = yield
            tell(event="end", key=key, **_marks(item), **self.ending)
            return result

        def pytest_assertrepr_compare(self, op: str, left: object, right: object) -> None:
            failures.sides = (left, right) if op in ("==", "is") else None

        @pytest.hookimpl(wrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, Any]:
            report = yield
            thrown = call.excinfo.value if call.excinfo else None
            if isinstance(thrown, MemoryError):
                raise thrown
            if report.failed and self.ending["status"] != "failed":
                self.ending = {"status": "failed", **failures.describe(thrown or AssertionError(report.longreprtext))}
            elif report.skipped and self.ending["status"] == "passed":
                expected = hasattr(report, "wasxfail")
                reason = "it is marked as expected to fail" if expected else str(report.longrepr[2])
                self.ending = {"status": "skipped", "reason": reason.removeprefix("Skipped: ")}
            if self.ending["status"] == "failed":
                self.ending["output"] = report.capstdout[:LONGEST_OUTPUT]
            failures.sides = None
            return report

        def pytest_internalerror(self, excinfo: Any) -> None:
            if isinstance(excinfo.value, MemoryError):
                raise excinfo.value

    return Reporter()


def _group_key(collector: Any, pytest: Any) -> str:
    if collector.nodeid in ("", "."):
        return ""
    return f"{collector.nodeid}{'/' if isinstance(collector, pytest.Directory) else '::'}"


def _keys(items: list[Any]) -> Iterator[tuple[str, str]]:
    """A case is known by its number, since its values may come from chance or from the student's code."""
    counts: dict[str, int] = {}
    for item in items:
        function = item.nodeid.removesuffix(item.name) + item.name.partition("[")[0]
        counts[function] = counts.get(function, 0) + 1
        yield item.nodeid, f"{function}[{counts[function]}]" if "[" in item.name else function


def _marks(item: Any) -> dict[str, object]:
    """With those of Gradescope's decorators."""
    function = getattr(item, "function", None)
    weight, score = getattr(function, "__weight__", None), getattr(function, "__score__", None)
    return {
        "name": item.nodeid,
        "title": (getattr(function, "__doc__", None) or "").strip().partition("\n")[0],
        "origin": item.nodeid.partition("::")[0],
        "weight": weight,
        "hidden": getattr(function, "__visibility__", "visible") != "visible",
        "disabled": item.disabled,
        "share": min(max(score / weight, 0), 1) if weight and isinstance(score, int | float) else None,
    }
