"""What the runners of pytest and unittest share: which tests to run, and what to tell the grader about each."""

from __future__ import annotations

import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from .failures import Failures
from .forgery import ForgeryWatch
from .processes import FileGuard

PLANTED = "GradewrightPlanted"
LONGEST_OUTPUT = 4000
Tell = Callable[..., None]


class Case:
    """One test as the framework found it."""

    def __init__(self, key: str, name: str, function: Any, disabled: bool) -> None:
        self.key, self.name, self.function, self.disabled = key, name, function, disabled
        owner = key.partition("[")[0].rpartition("::")[0]
        self.family = f"{key.partition('[')[0]}[" if "[" in key else f"{owner}::" if "::" in owner else ""
        """What the keys of its function's other cases start with, or else those of its class's other tests."""


class Reporter:
    """The runner's line to the grader."""

    def __init__(self, plan: dict[str, Any], tell: Tell) -> None:
        self.plan, self.tell = plan, tell
        self.failures = Failures(plan["work"], plan["sources"])
        self.watch = ForgeryWatch(plan)
        self.guard = FileGuard(plan.get("guarded", ()), plan.get("changing", ()))
        self._wanted = None if plan["wanted"] is None else set(plan["wanted"])
        self._unwanted = set(plan["unwanted"])
        self._counts: Counter[str] = Counter()

    def count(self, function: str) -> int:
        """A case is known by its number, since its values may come from chance or from the student's code."""
        self._counts[function] += 1
        return self._counts[function]

    def wants(self, case: Case) -> bool:
        """A case that the model answer did not give rise to runs with the rest of its family."""
        if PLANTED in case.key or case.key in (self._wanted or ()):
            return True
        if not self._unwanted.isdisjoint(zlib.crc32(one.encode(errors="replace")) for one in (case.key, case.name)):
            return False
        if self._wanted is None:
            return True
        return (
            bool(case.family) and not case.disabled and any(f"{one}[".startswith(case.family) for one in self._wanted)
        )

    def begin(self, case: Case) -> None:
        self.tell(event="begin", key=case.key, name=case.name, family=case.family, disabled=case.disabled)

    def end(self, case: Case, ending: dict[str, Any], more_changed: Sequence[str] = ()) -> None:
        changed, forgery = [*self.guard.changed(), *more_changed], self.watch.take()
        forgery = "changed_files" if changed and self._wanted is not None else forgery
        about = {"name": case.name, "family": case.family, "disabled": case.disabled, "forgery": forgery}
        about |= {"origin": case.key.partition("::")[0], "changed": changed}
        self.tell(event="end", key=case.key, **about | _marks(case.function, self.plan["visibility"]) | ending)

    def run_again(self, case: Case, run: Callable[[], object]) -> None:
        """Runs an earlier test for what it leaves behind, unless it is why the last run ended."""
        if {case.key, key := f"{case.key}:"}.isdisjoint(self.plan["harmful"]):
            self.begin_group(key)
            run()
            self.end_group(key)

    def begin_group(self, key: str) -> None:
        self.tell(event="begin", key=key, group=True)

    def end_group(self, key: str, error: BaseException | None = None, skipped: str | None = None) -> None:
        if skipped is not None:
            self.tell(event="end", key=key, group=True, status="skipped", reason=skipped)
        elif error is not None:
            self.tell(event="end", key=key, group=True, status="failed", **self.failures.describe(error))
        else:
            self.tell(event="end", key=key, group=True, status="passed")


def switch_on_skipped_tests() -> None:
    """A test that is skipped whatever happens is there for students to switch on."""
    import unittest

    def marked(test: Any) -> Any:
        test.gradewright_disabled = True
        return test

    vars(unittest)["skip"] = lambda reason="": marked(reason) if callable(reason) else marked


def was_switched_on(*holders: object) -> bool:
    return any(hasattr(one, "gradewright_disabled") for one in holders)


def _marks(function: Any, visibility: str) -> dict[str, object]:
    """The test's title, and what the decorators of gradescope-utils say about it."""
    weight, score = getattr(function, "__weight__", None), getattr(function, "__score__", None)
    ranks = bool(getattr(function, "__leaderboard_column__", None))
    return {
        "title": (getattr(function, "__doc__", None) or "").strip().partition("\n")[0],
        "weight": None if weight is None else float(weight),
        "unscored": ranks,
        "hidden": (getattr(function, "__visibility__", None) or visibility) != "visible",
        "share": min(max(float(score) / weight, 0), 1) if weight and score is not None and not ranks else None,
        "mask": str(getattr(function, "__hide_errors__", None) or ""),
    }
