"""Runs a suite under its framework, or the work's programs for their figures, as the grader's plan says."""

from __future__ import annotations

import runpy
from typing import Any

from .. import figures
from . import working_folder
from .check50_runner import run_check50
from .classroom_runner import build_failure, run_classroom
from .processes import Supervisor
from .reporting import PLANTED, Reporter, Tell, switch_on_skipped_tests
from .unittest_runner import report_fixtures, run_unittest


def warm_up(framework: str) -> None:
    """So that a fork finds everything imported that the framework imports on the way."""
    import doctest  # noqa: F401
    import unittest.mock  # noqa: F401

    figures.warm_up()
    if framework != "unittest":
        from .pytest_runner import collect_nothing

        collect_nothing()


def run_suite(plan: dict[str, Any], tell: Tell, supervisor: Supervisor | None) -> str | None:
    """Returns the reason if the framework could not run at all. There is a supervisor where tests start programs."""
    if supervisor:
        supervisor.install()
        if tool := {"check50": run_check50, "classroom": run_classroom}.get(plan["framework"]):
            tool(Reporter(plan, tell), supervisor)
            return None
    figures.watch(lambda title, png: tell(event="drawn", title=title, png=png))
    if "draw" in plan:
        working_folder.enter(plan)
        _draw(plan["programs"], tell)
        return None
    if plan["framework"] == "unittest":
        report_fixtures()
        run: Any = run_unittest
    else:
        from .pytest_runner import run_pytest

        run = run_pytest
    if plan["switch_on"]:
        switch_on_skipped_tests()
    if plan["wanted"] is not None:  # A file whose import ended an earlier run is not imported again.
        files = {key.partition("::")[0] for key in plan["wanted"]}
        if not plan.get("trace"):  # A trace gives no verdict that could be forged.
            files.add(plan["planted"])
        plan["tests"] = [path for path in plan["tests"] if path in files]
    reporter = Reporter(plan, tell)
    if supervisor and (failure := build_failure(plan, supervisor)):
        tell(event="end", key="", group=True, **failure)
        return None
    working_folder.enter(plan)
    if reason := run(reporter):
        return str(reason)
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
