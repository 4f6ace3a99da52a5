"""Runs a course's checks with check50 itself, one after another, and tells the grader what it said of each."""

from __future__ import annotations

import contextlib
import importlib
import inspect
import os
import signal
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from .processes import FileGuard, Supervisor
from .reporting import Case, Reporter

SLUG = "slug.txt"
_ERROR = "The check could not use what your program did, and stopped with {type}: {value}"
_SKIPPED: dict[str, object] = {
    "status": "failed",
    "reason": "This can be checked once the check that it builds on passes.",
    "steps": [],
}


def run_check50(reporter: Reporter, supervisor: Supervisor) -> None:
    with contextlib.ExitStack() as stack:
        try:
            checks = _Checks(reporter, supervisor, stack)
        except Exception as error:
            reporter.end_group("", error)
            return
        checks.run()


class _Checks:
    def __init__(self, reporter: Reporter, supervisor: Supervisor, stack: contextlib.ExitStack) -> None:
        self._reporter, self._supervisor, self._root = reporter, supervisor, Path.cwd()
        self._check50: Any = importlib.import_module("check50")
        lib50, internal, runner = importlib.import_module("lib50"), self._check50.internal, self._check50.runner
        internal.slug = Path(SLUG).read_text(encoding="utf-8").strip() if Path(SLUG).is_file() else "."
        internal.check_dir = self._root / internal.slug
        config = internal.load_config(internal.check_dir)
        self._file = Path(lib50.config.get_config_filepath(internal.check_dir))
        if isinstance(config["checks"], dict):
            path = Path(tempfile.mkdtemp(), "checks.py")
            internal.compile_checks(config["checks"], out_file=path)
        else:
            self._file = path = (internal.check_dir / config["checks"]).resolve()
        os.makedirs(submission := reporter.plan["submission"] or ".submission", exist_ok=True)
        os.chdir(submission)
        try:
            self._missing, files = [], lib50.files(config.get("files"))[0]
        except lib50.MissingFilesError as error:
            self._missing, files = error.payload["files"], []
        self._runner = stack.enter_context(runner.CheckRunner(path, files))
        self._passed: dict[str, object] = {}
        """What each check that passed has returned."""
        self._included: dict[str | None, set[str]] = {None: set()}
        """For each check, the paths in its folder of the course's files that it included or inherited."""
        self._own_files = FileGuard((), ())
        runner._timeout = self._timeout
        self._check50._api._copy = partial(self._copy, self._check50._api._copy)
        internal.register.before_every(self._watch_included)
        self._watch_all(internal.run_root_dir / "-")

    def run(self) -> None:
        """After a fresh start, the checks that a wanted one builds on run again, unreported."""
        runner, reporter = self._runner, self._reporter
        module = self._check50.internal.import_file("checks", runner.checks_path)
        checks = {name: getattr(module, name) for name in runner.check_names if name in runner.check_descriptions}
        cases = {name: self._case(name, check) for name, check in checks.items()}
        needed = runner.dependencies_of([name for name, case in cases.items() if reporter.wants(case)])
        for name, case in cases.items():
            needs = getattr(checks[name]._check_dependency, "__name__", None)
            if reporter.wants(case):
                reporter.begin(case)
                ending = self._judged(name, needs)
                title = (checks[name].__doc__ or "").strip().partition("\n")[0]
                about = {"title": title, "hidden": _is_hidden(checks[name]), "needs": needs and cases[needs].key}
                reporter.end(case, {**about, **ending}, self._own_files.changed())
            elif name in needed:
                reporter.run_again(case, partial(self._judged, name, needs))

    def _case(self, name: str, check: Any) -> Case:
        path = Path(inspect.unwrap(check).__code__.co_filename)
        file = os.path.relpath(path, self._root).replace(os.sep, "/")
        file = file if file in self._reporter.plan["sources"] else self._file.relative_to(self._root).as_posix()
        return Case(f"{file}::{name}", f"{file}::{name}", None, False)

    def _judged(self, name: str, needs: str | None) -> dict[str, object]:
        if self._missing:
            return {**_SKIPPED, "reason": f"Your work must have {', '.join(self._missing)}, under just that name."}
        if needs and needs not in self._passed:
            return _SKIPPED
        self._running = self._included[name] = set(self._included[needs])
        self._own_files = FileGuard((), self._reporter.plan["changing"])
        job = self._check50.runner.run_check(name, self._runner.checks_spec, self._passed.get(needs or ""))
        result, state = job()
        self._supervisor.end_programs()
        if not result.passed:
            return _failure(result)
        self._passed[name] = state
        if self._runner.dependency_graph.get(name):
            self._watch_all(self._check50.internal.run_dir)
        return {"status": "passed"}

    def _watch_all(self, folder: Path) -> None:
        """Later checks start from a copy of this folder."""
        for path in folder.rglob("*"):
            self._reporter.guard.watch(str(path), os.path.relpath(path, folder.parent))

    def _watch_included(self) -> None:
        for path in self._running:
            self._own_files.watch(str(self._check50.internal.run_dir / path), path)

    def _copy(self, copy: Any, source: Path, folder: str) -> None:
        copy(source, folder)
        inside = [path for path in source.rglob("*") if path.is_file()] if source.is_dir() else [source]
        for path in (Path(folder, one.relative_to(source.parent)) for one in inside):
            self._running.add(name := os.path.relpath(path, self._check50.internal.run_dir))
            self._own_files.watch(str(path), name)

    @contextlib.contextmanager
    def _timeout(self, seconds: float) -> Iterator[None]:
        """A check's own timeout, on the fair clock."""
        deadline = self._supervisor.time() + seconds

        def look(*_: object) -> None:
            if self._supervisor.time() >= deadline:
                raise self._check50.runner.Timeout(seconds)

        signal.signal(signal.SIGALRM, look)
        signal.setitimer(signal.ITIMER_REAL, seconds, 0.2)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)


def _is_hidden(check: Any) -> bool:
    if getattr(getattr(check, "__code__", None), "co_qualname", "").startswith("hidden.<locals>"):
        return True
    return hasattr(check, "__wrapped__") and _is_hidden(check.__wrapped__)


def _failure(result: Any) -> dict[str, object]:
    """check50's own sentence cuts both values short, so we give them whole."""
    cause, advice = result.cause, str(result.cause.get("help") or "")
    steps = [("log", str(line)[:300]) for line in result.log]
    if "expected" in cause:
        compared = [repr(cause[side])[:20000] for side in ("expected", "actual")]
        return {"status": "failed", "steps": steps, "reason": advice, "compared": compared}
    if "missing_item" in cause:
        reason = f"We looked for {cause['missing_item'][:1000]!r}, and found only {cause['collection'][:1000]!r}."
    else:
        reason = _ERROR.format(**cause["error"]) if "error" in cause else str(cause["rationale"])
    return {"status": "failed", "steps": steps, "reason": f"{reason}\n{advice}".strip()}
