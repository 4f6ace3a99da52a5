"""What `new` and `verify` say about a suite's tests. None of it is a fault."""

import re
from collections.abc import Iterator, Mapping, Sequence

from grader.assignment.model import Assignment
from grader.authoring.suite_discovery import find_tests
from grader.authoring.verdict import Verdict
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import outlines_of
from grader.languages.registry import LANGUAGES, builds_work, suite_support
from grader.phrasing import listed
from grader.sandbox.isolation import Isolation
from grader.suites.feedback import methods_of
from grader.suites.listing import FORMAT, Listed, read_listing


def without_assertions(assignment: Assignment) -> list[str]:
    """The names of the tests that cannot fail a wrong answer, by themselves, by what they call or by a fixture."""
    if not assignment.suite or assignment.suite.framework == "files":
        return []
    if builds_work(assignment.suite.framework, name := assignment.tests_language(assignment.languages[0])):
        return []
    language, support = LANGUAGES[name], suite_support(name)
    texts = {path: data.decode("utf-8-sig", errors="replace") for path, data in assignment.suite.files.items()}
    sources = [SourceFile(path, text) for path, text in texts.items() if path.endswith(language.suffixes[0])]
    bodies: dict[str, list[str]] = {}
    for outline in outlines_of(language, sources):
        rows = outline.file.text.split("\n")
        for method in methods_of(outline):
            bodies.setdefault(method.name, []).append("\n".join(rows[method.span.start - 1 : method.span.stop - 1]))
    named = {name: {word for one in own for word in re.findall(r"\w+", one)} - {name} for name, own in bodies.items()}
    judging = {name for name, own in bodies.items() if any(map(support.asserts, own))}
    while more := {name for name in bodies if named[name] & judging} - judging:
        judging |= more
    functions = {test.name.partition("[")[0]: support.path_of_test(test.name)[-1] for test in assignment.suite.tests}
    # One that nothing names is the framework's to call, as `tearDown` is.
    if any(name not in functions.values() and not _is_named(name, named) and "test" not in name for name in judging):
        return []
    scored = {one.name.partition("[")[0] for one in assignment.suite.tests if one.weight != 0}
    return [name for name, function in functions.items() if name in scored and function in bodies.keys() - judging]


def _is_named(name: str, named: Mapping[str, set[str]]) -> bool:
    return any(name in words for words in named.values())


def older_listing(assignment: Assignment, isolation: Isolation) -> Iterator[Verdict]:
    """A note, where the tests were listed by an earlier release and would be listed differently today."""
    if not assignment.suite or not assignment.suite.tests:
        return
    if read_listing(assignment.folder, assignment.suite.files).format == FORMAT:
        return
    advice = "They were listed by an earlier Gradewright, and mark as they did then until you run --record."
    try:
        fresh = find_tests(assignment, isolation).listing.tests
    except UsageError as error:
        yield Verdict("note", "Recording the tests again would stop", f"{advice}\nIt would say: {error}")
        return
    if changes := list(_changes(assignment.suite.tests, fresh)):
        yield Verdict("note", "Recording again would change the tests", "\n".join([*changes, advice]))


def _changes(stored: Sequence[Listed], fresh: Sequence[Listed]) -> Iterator[str]:
    old, new = ({test.name: test for test in tests} for tests in (stored, fresh))
    kept = [(old[name], new[name]) for name in old if name in new]
    changes = {
        "It would add": [name for name in new if name not in old],
        "It would drop": [name for name in old if name not in new],
        "It would change the points of": [one.name for one, other in kept if one.points != other.points],
        "It would hide": [one.name for one, other in kept if other.hidden and not one.hidden],
        "It would change the id of": [one.name for one, other in kept if one.id != other.id],
    }
    yield from (f"{what} {listed(names, 20)}." for what, names in changes.items() if names)
