"""Makes a check of each test of the assignment's suite, with the points and titles that assignment.toml gives."""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from grader.api import suite_verdicts
from grader.api.program import Program
from grader.assignment.importing import read_text
from grader.assignment.model import Check
from grader.assignment.settings import SettingsFile, TestRule
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.registry import LANGUAGES, language_of_tests, library_suffixes, suite_support
from grader.languages.suites import Libraries
from grader.result import tidy
from grader.suites.input_output_files import pairs_in
from grader.suites.listing import LIBRARIES, NEAREST_WILL_DO, TESTS, VERSIONS, Listed, Suite, files_under, read_listing

MODEL, FAULTY = "model", "faulty"
"""Where students write the tests, the folders in tests/ with the solutions to run them on."""


@dataclass(frozen=True)
class SuiteChecks:
    suite: Suite | None = None
    checks: Mapping[Listed, Check] = field(default_factory=dict)
    model: tuple[SourceFile, ...] = ()
    """What students' own tests are built with."""


def read_libraries(file: SettingsFile, starters: Mapping[str, Sequence[SourceFile]], suite: Suite | None) -> Libraries:
    """With the test frameworks of this machine, where the assignment holds none of its own."""
    folder = file.path.parent / LIBRARIES
    versions = read_text(folder / VERSIONS).splitlines() if (folder / VERSIONS).is_file() else []
    pins = tuple(line.strip() for line in versions if line.strip() and not line.startswith("#"))
    held = library_files(file.path.parent)
    for language, starter in starters.items() if suite else ():
        texts = [
            *(one.text for one in starter),
            *(data.decode(errors="replace") for data in (suite.files.values() if suite else ())),
        ]
        held += suite_support(language_of_tests(file.settings.suite, language)).borrowed(texts, held)
    return Libraries(file.settings.libraries, pins, tuple(held), NEAREST_WILL_DO in versions)


def library_files(assignment_folder: Path) -> list[Path]:
    return sorted(path for path in (assignment_folder / LIBRARIES).glob("*") if path.name.endswith(library_suffixes()))


def suite_checks(file: SettingsFile, languages: tuple[str, ...], *, listed: bool) -> SuiteChecks:
    """Without `listed`, the tests of a framework are still to be found."""
    kind, folder = file.settings.suite, file.path.parent
    if kind is None:
        return SuiteChecks()
    files = files_under(folder / TESTS)
    if kind == "files":
        return SuiteChecks(checks=_apply_rules(file, dict(pair_checks(files))))
    if len(languages) != 1:
        raise file.mistake(["suite"], 'a suite is in one language. Name it, as in `languages = ["java"]`.')
    if kind == "students":
        return _own_test_checks(file, files, LANGUAGES[languages[0]].suffixes)
    if not listed:
        return SuiteChecks(Suite(kind, files))
    listing = read_listing(folder, files)
    in_order = any(test.needs for test in listing.tests)
    tests = listing.tests if in_order else sorted(listing.tests, key=lambda test: (test.file, test.line))
    checks = {test: _check(test, partial(suite_verdicts.passes, test), test.needs) for test in tests}
    suite = Suite(kind, files, listing.layout, listing.tests, listing.setup, tuple(listing.left_out))
    return SuiteChecks(suite, _apply_rules(file, checks))


def slug(words: str, taken: Container[str]) -> str:
    base = "-".join(re.findall(r"[^\W_]+", words.lower()))[:70].strip("-") or "test"
    return next(name for count in range(1, 10**6) if (name := base if count == 1 else f"{base}-{count}") not in taken)


def matches(pattern: str, test: Listed) -> bool:
    """`*` stands for anything. A pattern may name the test's file, class or function alone."""
    rule = re.compile(".*".join(map(re.escape, pattern.split("*"))), re.DOTALL)
    parts = test.name.partition("[")[0].split("::")
    runs = ["::".join(parts[start:end]) for start in range(len(parts)) for end in range(start + 1, len(parts) + 1)]
    whole = [test.name, test.name.rpartition("::")[2], test.id, test.file, test.file.rpartition("/")[2]]
    return any(rule.fullmatch(name) for name in (*whole, *runs))


def _check(test: Listed, function: Callable[[Program], None], needs: tuple[str, ...] = ()) -> Check:
    return Check(test.id, test.title, tidy(test.points), function, hidden=test.hidden, needs=needs)


def pair_checks(files: Mapping[str, bytes]) -> Iterator[tuple[Listed, Check]]:
    pairs, taken = pairs_in(files), set[str]()
    used = {path for pair in pairs for path in pair.paths}
    data = {path: content for path, content in files.items() if path not in used}
    for pair in pairs:
        taken.add(name := slug(f"case {pair.name}" if pair.name[0].isdigit() else pair.name, taken))
        title = f"The output is right for {'case ' * pair.name.isdigit()}{pair.name}"
        test = Listed(name, title, pair.name, "", pair.paths[0])
        others = tuple(f"{one.name}/" for one in pairs if one is not pair)
        own = {path.removeprefix(f"{pair.name}/"): data[path] for path in data if not path.startswith(others)}
        yield test, _check(test, partial(suite_verdicts.prints, pair, own))


def _own_test_checks(file: SettingsFile, files: Mapping[str, bytes], suffixes: tuple[str, ...]) -> SuiteChecks:
    folder = file.path.parent / TESTS
    model = _sources(folder / MODEL, suffixes)
    if not model and file.settings.withheld:
        return SuiteChecks()
    faults = sorted(path for path in (folder / FAULTY).glob("[!._]*") if path.is_dir())
    if not model or not faults:
        raise UsageError(
            f"put a correct solution in {folder / MODEL}, and each faulty one in a folder in {folder / FAULTY}."
        )
    first = Listed("passes-on-correct", "Your tests pass on a correct solution", MODEL, "", MODEL)
    checks = {first: _check(first, partial(suite_verdicts.accepts, tuple(model.values())))}
    for fault in faults:
        if (faulty := model | _sources(fault, suffixes)) == model or faulty.keys() != model.keys():
            raise UsageError(f"{fault} must hold changed copies of files in {folder / MODEL}, under the same names.")
        title = f"Your tests catch this fault: {re.sub('[-_]', ' ', fault.name)}"
        test = Listed(slug(f"catches {fault.name}", ()), title, fault.name, "", f"{FAULTY}/{fault.name}")
        checks[test] = _check(test, partial(suite_verdicts.catches, tuple(faulty.values())), (first.id,))
    data = {path: content for path, content in files.items() if path.partition("/")[0] not in (MODEL, FAULTY)}
    return SuiteChecks(Suite("students", data), _apply_rules(file, checks), tuple(model.values()))


def _sources(folder: Path, suffixes: tuple[str, ...]) -> dict[str, SourceFile]:
    return {name: SourceFile(name, read_text(folder / name)) for name in files_under(folder) if name.endswith(suffixes)}


def _apply_rules(file: SettingsFile, checks: dict[Listed, Check]) -> dict[Listed, Check]:
    """A later rule overrides an earlier one."""
    for index, rule in enumerate(file.settings.tests):
        if not (matched := [test for test in checks if matches(rule.match, test)]):
            example = f" The names are like {next(iter(checks)).name}." if checks else ""
            raise file.mistake(["tests", index, "match"], f"no test matches `{rule.match}`.{example}")
        for test in matched:
            checks[test] = _apply_rule(rule, checks[test])
    hidden = set[str]()
    for check in checks.values():  # One that starts from what a hidden test leaves cannot run in a kit.
        hidden |= (
            {check.id} if check.hidden or (file.settings.suite != "students" and hidden & {*check.needs}) else set()
        )
    return {test: _as_hidden(test, check) if check.id in hidden else check for test, check in checks.items()}


def _as_hidden(test: Listed, check: Check) -> Check:
    """Students see its title only if a rule gave it one, and never the values of its case."""
    return replace(check, hidden=True, title=check.title.partition(" [")[0], private_title=check.title == test.title)


def _apply_rule(rule: TestRule, check: Check) -> Check:
    return replace(
        check,
        points=check.points if rule.points is None else tidy(rule.points),
        title=(rule.title or "{title}").replace("{title}", check.title),
        hidden=check.hidden if rule.hidden is None else rule.hidden,
        hint=rule.hint or check.hint,
        outcome=rule.outcome or check.outcome,
    )
