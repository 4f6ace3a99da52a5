"""GitHub Classroom: a repository whose .github/classroom/autograding.json lists shell commands."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.authoring.formats import build_tool_commands
from grader.authoring.formats.course_format import Given
from grader.authoring.formats.process_tests import (
    course_files,
    is_about_tests,
    is_for_people,
    is_source,
    required,
    write_course,
)
from grader.errors import UsageError
from grader.languages.classroom_tests import PATH, read_tests
from grader.languages.suites import Course

_FETCHES = re.compile(r"(?:^|[\s;&|/])(gradlew?|mvnw?|npm|yarn|dotnet|cargo)\b")
_MOST_MINUTES = 9999
_PIP = re.compile(r'\bpip[\d.]* +install +([^;&|\n"]*)')


def recognises(tests: Path) -> bool:
    return (tests / PATH).is_file() or (tests.name == Path(PATH).name and tests.is_file())


def write(draft: Path, given: Given) -> Course:
    """What the tests' repository shares unchanged with the solution is the course's, and the rest is the student's."""
    file = (given.tests if given.tests.is_file() else given.tests / PATH).resolve()
    top = file.parents[2] if file.as_posix().endswith(f"/{PATH}") else file.parent
    commands = file.read_bytes()
    listed = read_tests(commands)
    if for_junit := build_tool_commands.commands_for_junit(listed):
        return build_tool_commands.write(draft, given, top, for_junit)
    script = "\n".join(f"{test.setup or ''}\n{test.run}" for test in listed)
    if tool := _FETCHES.search(script):
        raise UsageError(
            f"the tests run {tool[1]}, which fetches what it needs from the network, and grading has none. "
            "If they are JUnit tests, name their own folder with --tests."
        )
    files, answer = course_files(top, given.solution), course_files(given.solution, top)
    before = course_files(given.starter) if given.starter else files
    work = {path for path, data in answer.items() if data.split() != before.get(path, b"?").split()}
    work -= {path for path in files if is_about_tests(path)}
    if not any(map(is_source, work)):
        work, before = work | {path for path in answer if is_source(path) and not is_about_tests(path)}, {}
    tests = {path: data for path, data in files.items() if path not in work}
    tests = {path: data for path, data in tests.items() if not is_for_people(path, [commands, *tests.values()])}
    answer = {path: answer[path] for path in sorted(work) if not is_for_people(path, [commands, *tests.values()])}
    tests, stubs = {**tests, PATH: commands}, before or tests
    minutes = max([1, *(min(test.timeout or 0, _MOST_MINUTES) for test in listed)])
    return write_course(draft, given, "classroom", tests, answer, _packages(script, files), stubs, 60 * minutes)


def _packages(commands: str, files: Mapping[str, bytes]) -> Iterator[str]:
    """What the commands have pip install. While grading, pip does nothing."""
    for word in (word for line in _PIP.findall(commands) for word in re.findall(r"[^\s'\\]+", line)):
        yield from required(files.get(word.removeprefix("./"), word.encode()))
