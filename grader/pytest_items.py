"""A kit's checks as pytest's tests. The plugin imports this only inside a kit."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from grader.assignment.kit import read_work
from grader.assignment.loading import load_assignment
from grader.assignment.model import Assignment, Check
from grader.errors import GraderFault, UsageError
from grader.grading.case_code import replay_command
from grader.grading.engine import Engine, Options
from grader.reports import feedback
from grader.reports.disclosure import for_student
from grader.reports.escaping import printable
from grader.reports.terminal import check_text, status_text
from grader.result import CheckResult, Result
from grader.sandbox.isolation import choose_isolation

SUMMARY = pytest.StashKey[list[str]]()


class ChecksFile(pytest.File):
    """The kit's checks.py."""

    assignment: Assignment

    def collect(self) -> Iterator[pytest.Item]:
        try:
            self.assignment = load_assignment(str(self.path.parent))
        except UsageError as error:
            raise self.CollectError(printable(f"The kit is damaged. Get a fresh copy of its files. {error}")) from None
        for check in self.assignment.checks:
            yield CheckItem.from_parent(self, name=check.id, check=check)
        if not self.assignment.checks:
            yield _AllHidden.from_parent(self, name="hidden-checks")

    @property
    def kit(self) -> Path:
        return self.path.parent.parent

    @cached_property
    def outcome(self) -> Result | str:
        """The work is built and graded once, for the selected checks. A text says why it could not be."""
        only = tuple(item.name for item in self.session.items if isinstance(item, CheckItem))
        try:
            with Engine(self.assignment, Options(isolation=choose_isolation(required=False), only=only)) as engine:
                result = for_student(engine.grade(read_work(self.assignment, self.kit)))
        except (UsageError, GraderFault, OSError) as error:
            return printable(f"grader: {error}")
        if result.status == "error":
            return status_text(result)
        score = f"{result.title}: {feedback.fraction(result.score, result.max_score)}"
        lines = [score, *result.notes, feedback.withheld_sentence(result)]
        self.config.stash[SUMMARY] = [printable(line) for line in lines if line]
        return result


class _AllHidden(pytest.Item):
    """The one test of a kit whose checks are all hidden. With none, pytest would end as if the kit were broken."""

    def runtest(self) -> None:
        pytest.skip("All the checks are hidden. They run when your work is graded.")

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class CheckItem(pytest.Item):
    """One check as a test."""

    def __init__(self, *, check: Check, **options: Any) -> None:
        super().__init__(**options)
        self.check = check
        self.extra_keyword_matches.add(check.id.replace("-", "_"))
        if test := self._file.assignment.from_suite.get(check.id):
            self.extra_keyword_matches.add(test.name)

    @property
    def _file(self) -> ChecksFile:
        assert isinstance(self.parent, ChecksFile)
        return self.parent

    def _verdict(self) -> tuple[Result, CheckResult]:
        result = self._file.outcome
        if isinstance(result, str):
            pytest.fail(result, pytrace=False)
        return result, next(check for check in result.checks if check.id == self.check.id)

    def setup(self) -> None:
        """A fault of ours shows here, so pytest calls it an error, and it has no points."""
        _, verdict = self._verdict()
        self.user_properties += [("points", verdict.points), ("max_points", verdict.max_points)]

    def runtest(self) -> None:
        result, verdict = self._verdict()
        if verdict.status != "passed":
            heading = f"{printable(verdict.title)}: {feedback.fraction(verdict.points, verdict.max_points)}"
            here = os.path.relpath(self._file.kit)
            text = status_text(result) or check_text(verdict, replay_command(here, here))
            pytest.fail(f"{heading}\n\n{text}", pytrace=False)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        """The message alone, whatever --tb says."""
        return super().repr_failure(excinfo, "value")

    def reportinfo(self) -> tuple[Path, int, str]:
        written_here = self.check.id not in self._file.assignment.from_suite
        return self.path, self.check.function.__code__.co_firstlineno - 1 if written_here else 0, self.name
