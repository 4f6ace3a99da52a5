"""Finds a suite's tests by running them on the model answer, and records them and the libraries' versions."""

import re
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from textwrap import indent

import msgspec

from grader.assignment.language_tools import LanguageTools
from grader.assignment.loading import load_assignment
from grader.assignment.model import Assignment
from grader.assignment.suite_checks import slug
from grader.authoring.references import solution_of
from grader.authoring.suite_cross_check import PLAIN_LIMITS, insist_on_agreement, run_contained
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.capabilities import Suites, outlines_of
from grader.languages.expected_paths import named_in
from grader.languages.language import Build, BuildRequest
from grader.languages.registry import LANGUAGES, suite_support, with_capability
from grader.languages.suites import Setup, SuiteRequest
from grader.phrasing import counted
from grader.running.failures import RanAway
from grader.sandbox.isolation import Isolation
from grader.source.outline import Outline
from grader.suites.events import End
from grader.suites.feedback import explain
from grader.suites.listing import FORMAT, LIBRARIES, LISTING, VERSIONS, Listed, Listing, digest_of
from grader.suites.session import Outcome, SuiteSession, place_of

PATIENT_SECONDS = 20
MOST_STEPS = 12
_VERSIONS_HEADING = (
    "# Exactly what the libraries are built from. To upgrade, delete this and run `grader verify --record`.\n"
)
_IN_PART = "{} gives the model answer only {:.0%} of its points, so students may not reach full marks."
_REMEDIES = {
    "No module named": "Name each package that they import with --library.",
    "FixtureLookupError": "A fixture that is not among the tests comes from a plugin: name that with --library.",
    "async def functions": "Name a plugin such as pytest-asyncio with --library.",
    "Operation not permitted": "The sandbox allows no network.",
    "running valgrind": "valgrind cannot run in the sandbox, which has no /proc. Take that check out.",
    "not a git repository": "Work is graded without its git history, so take out the tests that read that.",
    "Read-only file system": "Only the working folder, which TMPDIR names, can be written to.",
    "cannot find -l": "Install that C library on each machine that grades, or name its folder in LIBRARY_PATH.",
    ".h: No such file": "If that header is a library's, install it on each machine that grades, or set CPATH.",
}


class ModelFails(UsageError):
    limit = ""
    """The field of Limits that it passed, if that is why."""


@dataclass(frozen=True)
class Found:
    listing: Listing
    slowest_seconds: float
    notes: tuple[str, ...]


def record_suite(name: str, isolation: Isolation) -> tuple[str, ...]:
    """Returns notes for the instructor. Does nothing where there are neither libraries nor a framework's tests."""
    assignment = load_assignment(name, listed=False)
    if assignment.libraries:
        record_versions(assignment)
        assignment = load_assignment(name, listed=False)
    if not assignment.suite or assignment.suite.framework == "students":
        return ()
    found = find_tests(assignment, isolation)
    (assignment.folder / LISTING).write_bytes(found.listing.to_json())
    return found.notes


def record_versions(assignment: Assignment) -> None:
    languages = [
        name for name in map(assignment.tests_language, assignment.languages) if name in with_capability(Suites)
    ]
    versions = [one for name in languages for one in suite_support(name).versions(assignment.libraries)]
    if versions and tuple(versions) != assignment.libraries.versions:
        (assignment.folder / LIBRARIES).mkdir(exist_ok=True)
        text = _VERSIONS_HEADING + "".join(f"{one}\n" for one in versions)
        (assignment.folder / LIBRARIES / VERSIONS).write_text(text, encoding="utf-8", newline="\n")


def find_tests(assignment: Assignment, isolation: Isolation, lacking: str = "") -> Found:
    """Raises UsageError unless the model answer passes, and the framework's plain run says just the same.

    `lacking` names libraries that are known to be missing. It is then the advice for code that does not compile.
    """
    language = LANGUAGES[assignment.languages[0]]
    seconds = max(PATIENT_SECONDS, assignment.limits.cpu_seconds)
    patient = replace(assignment, limits=msgspec.structs.replace(assignment.limits, cpu_seconds=seconds))
    with closing(LanguageTools(patient, language, isolation)) as tools:
        assert tools.hosts
        asked = _on_the_model_answer(assignment, tools, lacking)
        plain = tools.hosts.toolchain.run_plainly(asked, PLAIN_LIMITS, partial(run_contained, isolation))
        setup = msgspec.structs.replace(plain.setup, handed_in=asked.setup.handed_in)
        with tools.hosts.session(replace(asked, setup=setup, recorded=plain.found), 0) as session:
            for error in session.built.unbuilt:
                fault = f"the tests do not compile with the model answer. {error.where}: {error.message}"
                advice = "Check that the two belong together, and give each library that they need with --library."
                raise UsageError(f"{fault}\n{lacking or advice}")
            outcomes = session.explore()
            tests, left_out = _split_counted_tests(outcomes, session)
            insist_on_agreement(plain, outcomes, partial(_is_disabled, session))
            origins = session.built.test_origins
            listed = _listed_tests(tests, origins, tools.hosts.outlines(tuple(origins.values())))
            changing = sorted({path for one in outcomes if isinstance(one, End) for path in one.changed})
            setup = msgspec.structs.replace(setup, changing=tuple(changing))
            listing = Listing(FORMAT, digest_of(asked.files), dict(asked.layout), listed, left_out, setup)
            notes = [_IN_PART.format(one.name, one.share) for one in tests if not one.is_pass]
            return Found(listing, session.slowest_seconds, (*plain.notes, *notes))


def _on_the_model_answer(assignment: Assignment, tools: LanguageTools, lacking: str) -> SuiteRequest:
    assert assignment.suite
    name, files = assignment.languages[0], assignment.suite.files
    model = solution_of(assignment, name).submission
    outlines = outlines_of(LANGUAGES[name], model.files)
    request = BuildRequest(
        assignment.classes, assignment.main, assignment.levels[name], assignment.supplied[name], data=model.data
    )
    handed_in = named_in([*(file.path for file in model.files), *model.data], files)
    setup = Setup(assignment.suite.framework, handed_in=handed_in)
    if assignment.tests_build_work:
        setup = msgspec.structs.replace(setup, starts_programs=True, builds_work=True)
        paths = {file.path: file.path for file in model.files}
        return SuiteRequest(Build(()), outlines, request, files, paths, setup=setup)
    build = tools.toolchain.build([one.file for one in outlines], request)
    for error in build.errors:
        advice = "Give each library that it needs with --library." if build.has_unknown_import else error.advice
        fault = f"the model answer does not compile. {error.where}: {error.message}"
        raise UsageError(f"{fault}\n{lacking or advice}".strip())
    layout = {
        key: value for key, value in suite_support(name).layout_of(outlines, files).items() if key in assignment.classes
    }
    return SuiteRequest(build, outlines, request, files, layout, setup=setup)


def _is_disabled(session: SuiteSession, outcome: Outcome) -> bool:
    at = place_of(outcome)
    return at.disabled or not session.built.disabled.isdisjoint(at.name.partition("[")[0].split("::"))


def _split_counted_tests(outcomes: Sequence[Outcome], session: SuiteSession) -> tuple[list[End], dict[str, str]]:
    """The tests that count, and the reason for each that does not."""

    def disabled(one: Outcome) -> bool:
        """One that ended the run is excused only if the rest was run without it."""
        return _is_disabled(session, one) if isinstance(one, End) else one.at.disabled

    # Where most tests are disabled, they are for students to switch on. A few are more likely known not to work.
    excuses = 2 * sum(map(disabled, outcomes)) < len(outcomes)
    passed, left_out, failed = [], {}, []
    for one in outcomes:
        if isinstance(one, End) and one.status == "passed" and one.share != 0:
            passed.append(one)
        elif isinstance(one, End) and one.status == "skipped":
            left_out[_name(one)] = f"it is skipped on the model answer ({one.reason or 'no reason is given'})"
        elif excuses and disabled(one):
            left_out[_name(one)] = "it is disabled, and the model answer does not pass it"
        else:
            failed.append(one)
    if failed:
        more = f", and {counted(len(failed) - 1, 'other')}" if len(failed) > 1 else ""
        shown = msgspec.structs.replace(failed[0], mask="") if isinstance(failed[0], End) else failed[0]
        failure = explain(shown, Listed("", "", "", place_of(shown).key, ""), session, [])[0]
        said = "\n".join([failure.message, *(f"{one.where}: {one.source.strip()}" for one in failure.findings[:1])])
        said += "".join(f"\n  {text}" for _, text in (getattr(shown, "steps", None) or ())[-MOST_STEPS:])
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
    at = place_of(outcome)
    return (at.name or at.key).rstrip(":") or "the tests"


def _listed_tests(
    tests: Sequence[End], origins: Mapping[str, SourceFile], outlines: Sequence[Outline]
) -> tuple[Listed, ...]:
    """Where the course gives points to some tests, the others have none, as on Gradescope."""
    titles, weighted = [_title(test) for test in tests], any(test.weight is not None for test in tests)
    functions: dict[str, set[str]] = {}
    for test, title in zip(tests, titles, strict=True):
        functions.setdefault(title, set()).add(test.name.partition("[")[0])
    listed: dict[str, Listed] = {}
    ids: dict[str | None, str] = {}
    for test, title in zip(tests, titles, strict=True):
        *owners, function = test.name.partition("[")[0].split("::")
        file = origins[test.origin].path if test.origin in origins else test.origin
        line = _line(owners, function, [one for one in outlines if one.file.path == file])
        if owners and len(functions[title]) > 1:
            owner = _title_words(Path(owners[-1]).stem)
            title, function = f"{owner[:1].upper()}{owner[1:]}: {title}", f"{owner} {function}"
        name = slug(_title_words(function), listed)
        weight = 0 if test.unscored or (weighted and test.weight is None) else test.weight
        ids[test.key], needs = name, (ids[test.needs],) if test.needs in ids else ()
        about = weight, test.hidden, bool(test.forgery), needs, not test.is_pass
        listed[name] = Listed(name, title, test.name, test.key, file, line, *about)
    return tuple(listed.values())


def _line(owners: Sequence[str], function: str, outlines: Sequence[Outline]) -> int:
    """Where it is written, or else its class, which is the order that a reader expects."""
    classes = [declared for one in outlines for declared in one.classes if declared.name in owners[-1:]]
    members = classes[0].methods if classes else [method for one in outlines for method in one.functions]
    return next((one.line for one in members if one.name == function), classes[0].line if classes else 1)


def _title(test: End) -> str:
    function, bracket, case = test.name.partition("[")
    words = test.title or _title_words(function.rpartition("::")[2])
    words = words if any(map(str.isalpha, words)) else f"Test {words}"  # A number alone is no title.
    words = words if re.match(r"\S*[A-Z_(.]", words) else words[:1].upper() + words[1:]
    return " ".join(f"{words} {bracket}{case}".split())[:200]


def _title_words(name: str) -> str:
    """`testEmptyCart` and `test_empty_cart` are both "empty cart"."""
    words = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z])(?=\d)|[_.]", " ", name).lower().split()
    return " ".join(word for at, word in enumerate(words) if word != "test" or 0 < at < len(words) - 1) or name
