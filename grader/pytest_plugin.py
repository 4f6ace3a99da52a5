"""In a released kit, `pytest` shows one test for each check. Anywhere else this module does nothing.

pytest loads it in every project, so it imports nothing of ours until it has seen a kit.
"""

from collections.abc import Generator, Sequence
from pathlib import Path

import pytest


def pytest_configure(config: pytest.Config) -> None:
    # The kit's pytest.ini makes its top the root, from whichever folder pytest starts.
    checks = config.rootpath / "gradewright" / "checks.py"
    if checks.is_file() and checks.with_name("assignment.toml").is_file():
        config.pluginmanager.register(_Kit(checks), "gradewright-kit")
        if config.args_source is not pytest.Config.ArgsSource.ARGS:
            config.args = [str(checks)]


class _Kit:
    def __init__(self, checks: Path) -> None:
        self._checks = checks

    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        """Importing a student's test_game.py could start their game. One that they name themselves is still run."""
        return None if self._checks.is_relative_to(collection_path) else True

    @pytest.hookimpl(wrapper=True)
    def pytest_collect_file(
        self, file_path: Path, parent: pytest.Collector
    ) -> Generator[None, Sequence[pytest.Collector], Sequence[pytest.Collector]]:
        others = yield
        if file_path != self._checks:
            return others
        from grader.pytest_items import ChecksFile

        return [ChecksFile.from_parent(parent, path=file_path)]

    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter", config: pytest.Config) -> None:
        from grader.pytest_items import SUMMARY

        if lines := config.stash.get(SUMMARY, []):
            terminalreporter.section("Gradewright")
            for line in lines:
                terminalreporter.line(line)
