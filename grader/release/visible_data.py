"""Finds the files in data/ that an assignment's visible checks need, by watching what they open."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from itertools import count
from pathlib import Path

from grader.api.built_submission import BuiltSubmission
from grader.api.case_choices import Plan
from grader.assignment.importing import import_checks
from grader.assignment.model import Assignment, Check
from grader.authoring.references import build_reference, references_of
from grader.errors import UsageError
from grader.grading.check_attempt import attempt
from grader.grading.engine import Engine, Options
from grader.sandbox.isolation import choose_isolation

_OPENED: ContextVar[set[Path] | None] = ContextVar("opened", default=None)


def opened_by_checks(kit: Assignment, whole: Assignment, candidates: set[Path]) -> set[Path]:
    """The candidates that the kit's checks open, as they load and as they run on `whole`'s references."""
    with _opened_files() as opened:
        import_checks(kit.folder / "checks.py", "gradewright_observed")
    checks = [check for check in kit.checks if check.id not in kit.from_suite]
    with Engine(kit, Options(isolation=choose_isolation(required=False))) as engine:
        for language in kit.languages if checks and candidates - opened else ():
            for reference in references_of(whole, language):
                # A faulty reference shows what a check reads only to explain a failure. It need not compile.
                with suppress(UsageError), build_reference(engine, reference) as built, _opened_files() as more:
                    for check in checks:
                        _try_every_pick(check, built, once=reference.kind != "solution")
                    opened |= more
                if candidates <= opened:
                    return candidates
    return candidates & opened


def _try_every_pick(check: Check, built: BuiltSubmission, *, once: bool) -> None:
    """Another seed picks other options, and one of them may name a file."""
    picks: dict[tuple[int, ...], int] = {}
    for index in count():
        try:
            picked = attempt(check, replace(built), Plan(picks=picks)).picked
        except Exception:
            return  # The proof of the kit reports a check that cannot run.
        # A pick wraps round past its last option.
        if once or not picked or (index and all(picked.get(key) != option for key, option in picks.items())):
            return
        picks = dict.fromkeys(picked, index)


@contextmanager
def _opened_files() -> Iterator[set[Path]]:
    _add_audit_hook()
    token = _OPENED.set(opened := set[Path]())
    try:
        yield opened
    finally:
        _OPENED.reset(token)


@cache
def _add_audit_hook() -> None:
    """It is added once, since Python cannot take one away."""

    def note(event: str, arguments: tuple[object, ...]) -> None:
        is_open = event in ("open", "sqlite3.connect") and isinstance(arguments[0], str | bytes | os.PathLike)
        if is_open and (opened := _OPENED.get()) is not None:
            opened.add(Path(os.path.abspath(os.fsdecode(arguments[0]))))  # type: ignore[arg-type]

    sys.addaudithook(note)
