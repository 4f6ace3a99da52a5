"""What the visible tests of a suite run on, as it is recorded and as it changes an assignment."""

import hashlib
from collections.abc import Mapping
from dataclasses import replace

import msgspec

from grader.assignment.model import Assignment, Check
from grader.assignment.suite_checks import pair_checks
from grader.suites.input_output_files import pairs_in
from grader.suites.listing import TESTS, digest_of, files_under
from grader.version import VERSION

RECORD = "visible.json"
"""A copy of an assignment that travels without its model answer has the record in this file."""


class VisibleTests(msgspec.Struct, frozen=True):
    """The record of what a suite's visible tests were seen to need on the model answer."""

    digest: str
    """Of the tests, and of which of them are hidden."""
    files: dict[str, str | None]
    """Each path in tests/, with its text where hidden tests were cut out of it."""
    inseparable: dict[str, str] = {}
    """The visible checks that cannot run without the hidden ones, each with the reason."""


def has_hidden_tests(assignment: Assignment) -> bool:
    """Where students write the tests, no test is the course's to hide."""
    theirs = assignment.suite is not None and assignment.suite.framework == "students"
    return not theirs and any(check.hidden and check.id in assignment.from_suite for check in assignment.checks)


def suite_files(assignment: Assignment) -> Mapping[str, bytes]:
    return assignment.suite.files if assignment.suite else files_under(assignment.folder / TESTS)


def data_files(files: Mapping[str, bytes]) -> set[str]:
    """In a suite of input and output files, the paths of those that are neither."""
    return files.keys() - {path for pair in pairs_in(files) for path in pair.paths}


def visible_digest(assignment: Assignment) -> str:
    tests = [(assignment.from_suite.get(check.id), check.hidden) for check in assignment.checks]
    return hashlib.sha256(repr((VERSION, digest_of(suite_files(assignment)), tests)).encode()).hexdigest()[:24]


def visible_files(assignment: Assignment, record: VisibleTests) -> dict[str, bytes]:
    files = suite_files(assignment)
    return {path: files[path] if text is None else text.encode() for path, text in record.files.items()}


def checks_on(assignment: Assignment, files: Mapping[str, bytes]) -> list[Check]:
    """The suite's visible checks, for these files of tests/. A case of input and output carries its own files."""
    checks = [check for check in assignment.checks if check.id in assignment.from_suite and not check.hidden]
    if assignment.suite:
        return checks
    cases = {test.name: check.function for test, check in pair_checks(files)}
    return [replace(check, function=cases[assignment.from_suite[check.id].name]) for check in checks]


def with_visible_tests(assignment: Assignment, record: VisibleTests) -> Assignment:
    """The assignment as it is graded. A test that needs the hidden ones runs among them, and is hidden too."""
    files = visible_files(assignment, record)
    apart = {check.id: check for check in checks_on(assignment, files)}
    lacks_files = assignment.suite or data_files(suite_files(assignment)) - files.keys()

    def as_graded(check: Check) -> Check:
        if check.id in record.inseparable:
            return replace(check, hidden=True)
        return replace(apart[check.id], on_all_files=check.function) if check.id in apart and lacks_files else check

    return replace(assignment, checks=tuple(map(as_graded, assignment.checks)), visible_files=files)
