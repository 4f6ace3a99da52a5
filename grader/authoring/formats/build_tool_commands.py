"""Classroom tests that only have Maven or Gradle run JUnit. Those need a network, so we run JUnit ourselves."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import tomli_w

from grader.assignment.loading import SETTINGS
from grader.authoring.course_folders import read_project
from grader.authoring.course_layout import sorted_course
from grader.authoring.formats.course_format import Given
from grader.authoring.formats.questions import rounded
from grader.authoring.suite_import import recorded
from grader.errors import UsageError
from grader.languages.classroom_tests import CommandTest
from grader.languages.registry import suite_support
from grader.languages.suites import Course
from grader.suites.listing import Listed

_FILTER = r"""(?:-Dtest=|--tests[ =]+)["']?([\w.*#,+$]+)["']?"""
_WORD = rf"(?:clean|compile|-[qBi]|--(?:quiet|batch-mode|info|no-daemon|no-transfer-progress)|-ntp|{_FILTER})"
_RUNS_TESTS = re.compile(rf"(?:(?:ba)?sh +)?(?:\./)?(?:mvnw?|gradlew?)(?: +{_WORD})* +test(?: +{_WORD})*")


@dataclass(frozen=True)
class Command:
    run: str
    points: float

    def selects(self, test: Listed) -> bool:
        """A filter names a class or a method, with or without its package."""
        name = ".".join([*Path(test.file).parent.parts, test.name.partition("[")[0].replace("::", ".")])
        filters = [one for found in re.findall(_FILTER, self.run) for one in found.replace("$", ".").split(",")]
        split = [one.partition("#") for one in filters]
        patterns = [f"{owner or '*'}.{method}".rstrip(".") for owner, _, more in split for method in more.split("+")]
        return not patterns or any(fnmatchcase(f".{name}.", f"*.{one}.*") for one in patterns)


def commands_for_junit(tests: Sequence[CommandTest]) -> list[Command]:
    """Empty unless each test is such a command, and goes by its status alone."""
    are_all = all(_RUNS_TESTS.fullmatch(one.run.strip()) and not one.output for one in tests)
    return [Command(one.run.strip(), one.points or 0) for one in tests if are_all]


def write(draft: Path, given: Given, top: Path, commands: Sequence[Command]) -> Course:
    """`top` is the template repository."""
    project = read_project(top, given.solution, given.starter or (top if top != given.solution.resolve() else None))
    course = sorted_course(project, suite_support(project.language.name).libraries_named(given.libraries))
    course, listing = recorded(draft, course, project.language, given.isolation)
    with (draft / SETTINGS).open("a", encoding="utf-8", newline="\n") as settings:
        for test, points in _points(listing.tests if listing else (), commands).items():
            settings.write(f"\n[[tests]]\n{tomli_w.dumps({'match': test.id, 'points': points})}")
    note = (
        f"`{commands[0].run}` needs a network, so we run its JUnit tests ourselves. Classroom gave all of a command's "
        "points or none. Here its tests share them, so work that passes some earns a part."
    )
    return replace(course, notes=(note, *course.notes))


def _points(tests: Sequence[Listed], commands: Sequence[Command]) -> dict[Listed, float]:
    """If no command has points, each test that one runs is worth one."""
    shares = dict.fromkeys(tests, 0.0)
    for command in commands:
        if not (own := [test for test in tests if command.selects(test)]):
            raise UsageError(f"`{command.run}` runs none of the JUnit tests. Mend that command, and try again.")
        for test in own:
            shares[test] = shares[test] + command.points / len(own) if any(one.points for one in commands) else 1
    return dict(zip(shares, rounded([*shares.values()]), strict=True))
