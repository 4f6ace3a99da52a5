"""A suite as a kit carries it: with no trace of a hidden test but its points."""

from collections.abc import Mapping
from pathlib import PurePosixPath

from msgspec.structs import replace

from grader.assignment.model import Assignment, Check
from grader.assignment.suite_checks import FAULTY, MODEL
from grader.assignment.visible_test_needs import VisibleTests, has_hidden_tests, visible_files
from grader.errors import UsageError
from grader.grading.engine import Engine, Options
from grader.languages.expected_paths import named_in
from grader.languages.registry import suite_support
from grader.result import PRIVATE_TITLE
from grader.sandbox.isolation import choose_isolation
from grader.suites.listing import LISTING, TESTS, digest_of, read_listing


def is_withheld(check: Check, assignment: Assignment) -> bool:
    """Students' own tests are run on solutions, and a kit holds none."""
    return check.hidden or (_students_write_tests(assignment) and check.id in assignment.from_suite)


def kit_title(check: Check, assignment: Assignment) -> str:
    """A test's own name may say what it tries, and a rule's title may hold that name."""
    return PRIVATE_TITLE if check.hidden and check.id in assignment.from_suite else check.title


def kit_rules(assignment: Assignment) -> list[dict[str, object]]:
    """One for each visible test, since the author's patterns may name hidden ones."""
    checks = [one for one in assignment.checks if one.id in assignment.from_suite and not is_withheld(one, assignment)]
    checks.sort(key=lambda one: len(one.id))  # `adds` also matches the case `adds-2`, whose own rule must come later.
    rows = [{"match": one.id, "title": one.title, "points": one.points, "hint": one.hint} for one in checks]
    return [
        {**row, "hidden": False, **({"outcome": one.outcome} if one.outcome else {})}
        for row, one in zip(rows, checks, strict=True)
    ]


def visible_tests_of(assignment: Assignment) -> VisibleTests | None:
    """The record that grading goes by. None where no test is hidden."""
    if not has_hidden_tests(assignment):
        return None
    with Engine(assignment, Options(isolation=choose_isolation(required=False))) as engine:
        return engine.visible_tests


def without_hidden_tests(files: Mapping[str, bytes], assignment: Assignment) -> dict[str, bytes]:
    """`files` are all of the assignment's. Of tests/, the kit gets just what the visible tests are graded on."""
    if _students_write_tests(assignment):
        solutions = (f"{TESTS}/{MODEL}/", f"{TESTS}/{FAULTY}/")
        return {path: content for path, content in files.items() if not path.startswith(solutions)}
    if not (record := visible_tests_of(assignment)):
        return dict(files)
    for check, reason in record.inseparable.items():
        name = assignment.from_suite[check].name
        raise UsageError(f"a kit cannot hold {name} without the hidden tests: {reason}.")
    kept = visible_files(assignment, record)
    rest = {path: content for path, content in files.items() if not path.startswith(f"{TESTS}/")}
    if assignment.suite:
        rest |= _starter_without_hidden_tests(assignment)
        listing = read_listing(assignment.folder, assignment.suite.files)
        hidden = {check.id for check in assignment.checks if check.hidden}
        visible = tuple(test for test in listing.tests if test.id not in hidden)
        changing = tuple(path for path in listing.setup.changing if path in kept or named_in([path], kept))
        setup = replace(listing.setup, handed_in=named_in(listing.setup.handed_in, kept), changing=changing)
        rest[LISTING] = replace(listing, digest=digest_of(kept), tests=visible, left_out={}, setup=setup).to_json()
    return rest | {f"{TESTS}/{path}": content for path, content in kept.items()}


def _starter_without_hidden_tests(assignment: Assignment) -> dict[str, bytes]:
    """The starter's files that change. A doctest is also in the docstring that students are given."""
    language, changed = assignment.languages[0], {}
    hidden = [
        assignment.from_suite[one.id] for one in assignment.checks if one.hidden and one.id in assignment.from_suite
    ]
    for file in assignment.starters[language]:
        own = [test for test in hidden if PurePosixPath(test.file).stem == PurePosixPath(file.path).stem]
        path = f"starter/{language}/{file.path}"
        if any(PurePosixPath(test.file).name == PurePosixPath(path).name for test in own):
            raise UsageError(f"{path} has the name of a file of hidden tests, and a kit would hold it. Take it out.")
        if (
            own
            and not assignment.tests_build_work
            and (text := suite_support(language).without_examples(file, [test.name for test in own])) != file.text
        ):
            changed[path] = text.encode()
    return changed


def _students_write_tests(assignment: Assignment) -> bool:
    return assignment.suite is not None and assignment.suite.framework == "students"
