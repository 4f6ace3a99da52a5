"""Finds a suite's tests by running them on the model answer, and records them and the libraries' versions."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import indent

import msgspec

from grader.assignment.language_tools import LanguageTools
from grader.assignment.loading import load_assignment
from grader.assignment.model import Assignment
from grader.assignment.suite_checks import slug
from grader.authoring.references import solution_of
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import outlines_of
from grader.languages.language import BuildRequest
from grader.languages.registry import LANGUAGES, suite_support
from grader.languages.suites import SuiteRequest
from grader.phrasing import counted
from grader.running.failures import RanAway
from grader.sandbox.isolation import Isolation
from grader.suites.events import End
from grader.suites.feedback import explain
from grader.suites.listing import FORMAT, LIBRARIES, LISTING, VERSIONS, Listed, Listing, digest_of
from grader.suites.session import Outcome, SuiteSession

PATIENT_SECONDS = 20
_VERSIONS_HEADING = (
    "# Exactly what the libraries are built from. To upgrade, delete this and run `grader verify --record`.\n"
)
_REMEDIES = {
    "No module named": "Name each package that they import with --library.",
    "Operation not permitted": "The sandbox allows no network and no new process; input and output files need neither.",
}


class ModelFails(UsageError):
    limit = ""
    """The field of Limits that it passed, if that is why."""


@dataclass(frozen=True)
class Found:
    listing: Listing
    slowest_seconds: float


def record_suite(name: str, isolation: Isolation) -> None:
    """Does nothing for an assignment with neither libraries nor a framework's tests."""
    assignment = load_assignment(name, listed=False)
    if assignment.libraries:
        record_versions(assignment)
        assignment = load_assignment(name, listed=False)
    if assignment.suite and assignment.suite.framework != "students":
        (assignment.folder / LISTING).write_bytes(find_tests(assignment, isolation).listing.to_json())


def record_versions(assignment: Assignment) -> None:
    versions = [one for name in assignment.languages for one in suite_support(name).versions(assignment.libraries)]
    if versions and tuple(versions) != assignment.libraries.versions:
        (assignment.folder / LIBRARIES).mkdir(exist_ok=True)
        text = _VERSIONS_HEADING + "".join(f"{one}\n" for one in versions)
        (assignment.folder / LIBRARIES / VERSIONS).write_text(text, encoding="utf-8", newline="\n")


def find_tests(assignment: Assignment, isolation: Isolation) -> Found:
    """Raises UsageError unless the model answer passes."""
    assert assignment.suite
    language, files = LANGUAGES[name := assignment.languages[0]], assignment.suite.files
    outlines = outlines_of(language, solution_of(assignment, name).submission.files)
    request = BuildRequest(assignment.classes, assignment.main, assignment.levels[name], assignment.supplied[name])
    layout = {
        key: value for key, value in suite_support(name).layout_of(outlines, files).items() if key in assignment.classes
    }
    seconds = max(PATIENT_SECONDS, assignment.limits.cpu_seconds)
    patient = replace(assignment, limits=msgspec.structs.replace(assignment.limits, cpu_seconds=seconds))
    with closing(LanguageTools(patient, language, isolation)) as equipment:
        assert equipment.hosts
        build = equipment.toolchain.build([one.file for one in outlines], request)
        for error in build.errors:
            raise UsageError(
                f"the model answer does not compile. {error.where}: {error.message}\n{error.advice}".strip()
            )
        with equipment.hosts.session(SuiteRequest(build, outlines, request, files, layout), 0) as session:
            for error in session.built.unbuilt:
                raise UsageError(
                    f"the tests do not compile with the model answer. {error.where}: {error.message}\n"
                    "Check that the two belong together, and give each jar that they need with --library."
                )
            tests, left_out = _sorted(session.explore(), session)
            listing = Listing(FORMAT, digest_of(files), layout, _listed(tests, session.built.test_origins), left_out)
            return Found(listing, session.slowest_seconds)


def _sorted(outcomes: Sequence[Outcome], session: SuiteSession) -> tuple[list[End], dict[str, str]]:
    """The tests that count, and the reason for each that does not."""

    def disabled(one: Outcome) -> bool:
        if not isinstance(one, End):
            return one.at.disabled
        return one.disabled or not session.built.disabled.isdisjoint(one.name.partition("[")[0].split("::"))

    # Where most tests are disabled, they are for students to switch on. A few are more likely known not to work.
    excuses = 2 * sum(map(disabled, outcomes)) < len(outcomes)
    passed, left_out, failed = [], {}, []
    for one in outcomes:
        if isinstance(one, End) and one.status == "passed":
            passed.append(one)
        elif isinstance(one, End) and one.status == "skipped":
            left_out[_name(one)] = f"it is skipped on the model answer ({one.reason or 'no reason is given'})"
        elif excuses and disabled(one):
            left_out[_name(one)] = "it is disabled, and the model answer does not pass it"
        else:
            failed.append(one)
    if failed:
        more = f", and {counted(len(failed) - 1, 'other')}" if len(failed) > 1 else ""
        failure = explain(failed[0], "", session, [])[0]
        said = "\n".join([failure.message, *(f"{one.where}: {one.source.strip()}" for one in failure.findings[:1])])
        said = said.replace("Your code", "It").replace("your code", "it")
        remedies = "".join(f" {remedy}" for sign, remedy in _REMEDIES.items() if sign in said)
        error = ModelFails(
            f"the model answer fails {_name(failed[0])}{more}.\n{indent(said, '  ')}\n"
            f"Mend the test or the answer, and try again.{remedies}"
        )
        error.limit = failure.kind if isinstance(failure, RanAway) else ""
        raise error
    if not passed:
        why = "".join(f" {name} does not count: {reason}." for name, reason in list(left_out.items())[:1])
        raise UsageError(f"no test ran on the model answer.{why} Check how the tests are named and marked.")
    return passed, left_out


def _name(outcome: Outcome) -> str:
    name = (outcome.name or outcome.key) if isinstance(outcome, End) else outcome.at.key
    return "::".join(re.findall(r"\[(?:class|method|nested-class):([^](]*)", name)) or name.rstrip(":") or "the tests"


def _listed(tests: Sequence[End], origins: Mapping[str, SourceFile]) -> tuple[Listed, ...]:
    titles = [_title(test) for test in tests]
    alike, listed = Counter(titles), dict[str, Listed]()
    for test, title in zip(tests, titles, strict=True):
        *owners, function = test.name.partition("[")[0].split("::")
        if (
            alike[title] > 1
            and owners
            and len({one.name.partition("[")[0] for one in tests if _title(one) == title}) > 1
        ):
            owner = _words(Path(owners[-1]).stem)
            title, function = f"{owner[:1].upper()}{owner[1:]}: {title}", f"{owner} {function}"
        name = slug(_words(function), listed)
        file = origins[test.origin].path if test.origin in origins else test.origin
        listed[name] = Listed(name, title, test.name, test.key, file, _line(test, origins), test.weight, test.hidden)
    return tuple(listed.values())


def _line(test: End, origins: Mapping[str, SourceFile]) -> int:
    """Where it is written, which is the order that a reader expects."""
    text, at = origins[test.origin].text if test.origin in origins else "", 0
    for part in test.name.partition("[")[0].split("::"):
        found = re.compile(rf"(class|def|void) {re.escape(part)}\b").search(text, at)
        at = found.start() if found else at
    return text.count("\n", 0, at) + 1


def _title(test: End) -> str:
    function, bracket, case = test.name.partition("[")
    words = test.title or _words(function.rpartition("::")[2])
    words = words if re.match(r"\S*[A-Z_(.]", words) else words[:1].upper() + words[1:]
    return " ".join(f"{words} {bracket}{case}".split())[:200]


def _words(name: str) -> str:
    """`testEmptyCart` and `test_empty_cart` are both "empty cart"."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z])(?=\d)|[_.]", " ", name).lower().split()
    return " ".join(word for at, word in enumerate(words) if word != "test" or 0 < at < len(words) - 1) or name
