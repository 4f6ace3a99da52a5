"""Finds what a suite's visible tests need, by running them on the model answer without the hidden ones."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import replace
from pathlib import Path

import msgspec

from grader.api.built_submission import BuiltSubmission
from grader.assignment.model import Assignment
from grader.assignment.recording_files import references_in
from grader.assignment.visible_sources import visible_sources
from grader.assignment.visible_test_needs import (
    RECORD,
    VisibleTests,
    checks_on,
    data_files,
    suite_files,
    visible_digest,
)
from grader.errors import GraderFault
from grader.grading.check_attempt import attempt
from grader.grading.language_detection import Detected
from grader.intake.files.reading import read_submission
from grader.intake.submission import SourceFile
from grader.languages.capabilities import outlines_of
from grader.languages.registry import LANGUAGES, suite_support
from grader.resources import cache_folder
from grader.sandbox.file_reads import observed_reads
from grader.suites.input_output_files import pairs_in
from grader.suites.listing import Listed, read_listing

BuildModel = Callable[[Detected], AbstractContextManager[BuiltSubmission]]
_GARBLED = b"\xff\x00 garbled \x81"
_NO_MODEL = "there is no model answer on which to see what it needs"
_SHARES_A_TEST = "some of its cases are hidden. Hide all of them, or move the hidden ones into a test of their own"
_SHARES_A_FILE = "a hidden test cannot be cut out of its file. Move the hidden test to a file of its own"
_FAILS_ALONE = "the model answer does not pass it once they are gone. Let it set up what it needs, or hide it too"


def visible_record(assignment: Assignment, build_model: BuildModel) -> VisibleTests:
    """The search is made once for each state of the tests and the model answer, and is then found in the cache."""
    import filelock

    digest = visible_digest(assignment)
    if (carried := _stored(assignment.folder / RECORD)) and carried.digest == digest:
        return carried
    if not assignment.suite and not data_files(suite_files(assignment)):
        return _search_visible_needs(assignment, digest, {}, build_model)  # Each case is just its own files.
    solutions = {name: files for name in assignment.languages if (files := assignment.recordings[name].solution())}
    key = hashlib.sha256(repr((digest, assignment.fingerprint, solutions)).encode()).hexdigest()[:24]
    path = cache_folder() / "visible-tests" / f"{key}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    with filelock.FileLock(path.with_suffix(".lock")):
        if cached := _stored(path):
            return cached
        record = _search_visible_needs(assignment, digest, solutions, build_model)
        # A busy machine may be why a test failed, so that finding is not kept.
        if _FAILS_ALONE not in record.inseparable.values():
            path.write_bytes(msgspec.json.encode(record))
        return record


def fewest_needed(candidates: Sequence[str], works_without: Callable[[Collection[str]], bool]) -> set[str]:
    """Those of the candidates that cannot be left out. A group that cannot go is halved."""
    dropped: set[str] = set()
    groups = [list(candidates)] if candidates else []
    while groups:
        group = groups.pop()
        if works_without({*dropped, *group}):
            dropped.update(group)
        elif len(group) > 1:
            groups += [group[: len(group) // 2], group[len(group) // 2 :]]
    return {*candidates} - dropped


def _stored(path: Path) -> VisibleTests | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=VisibleTests)
    except (OSError, msgspec.MsgspecError):
        return None


def _search_visible_needs(
    assignment: Assignment, digest: str, solutions: Mapping[str, Sequence[SourceFile]], build_model: BuildModel
) -> VisibleTests:
    """Where there are model answers in several languages, what any of them needs is needed."""
    whole, needed, inseparable = suite_files(assignment), dict[str, bytes](), dict[str, str]()
    for name, solution in solutions.items():
        folder = references_in(assignment.folder, assignment.slug) / name / "solution"
        data = read_submission(folder, LANGUAGES[name].suffixes).data
        with build_model(Detected(LANGUAGES[name], tuple(outlines_of(LANGUAGES[name], solution)), data=data)) as built:
            search = _Search(assignment, built.for_checks(hidden=True))
            needed |= search.needed_files()
            inseparable |= search.inseparable
    if not solutions:
        needed = _visible_cases(assignment)
        if assignment.suite or data_files(whole):
            inseparable = {check.id: _NO_MODEL for check in checks_on(assignment, needed)}
    texts = {path: None if needed[path] == whole[path] else needed[path].decode() for path in sorted(needed)}
    return VisibleTests(digest, texts, inseparable)


def _tests(assignment: Assignment, *, hidden: bool) -> list[Listed]:
    listed = assignment.from_suite
    return [listed[check.id] for check in assignment.checks if check.id in listed and check.hidden == hidden]


def _visible_cases(assignment: Assignment) -> dict[str, bytes]:
    """The input and output files of the visible cases. A framework's suite has none."""
    files, names = suite_files(assignment), {test.name for test in _tests(assignment, hidden=False)}
    pairs = () if assignment.suite else pairs_in(files)
    return {path: files[path] for pair in pairs if pair.name in names for path in pair.paths}


class _Search:
    """One search on one built model answer."""

    def __init__(self, assignment: Assignment, built: BuiltSubmission) -> None:
        self._assignment = assignment
        self._built = built
        self._visible, self._hidden = _tests(assignment, hidden=False), _tests(assignment, hidden=True)
        self.inseparable: dict[str, str] = {}

    def needed_files(self) -> dict[str, bytes]:
        """A file is needed if the tests read it, or if they go differently without it."""
        files = self._without_hidden_tests() if self._assignment.suite else self._without_hidden_cases()
        with observed_reads() as reads:
            passing = self._checks_passing_with(files)
            read = reads.among(files)
        for test in self._visible if self._assignment.suite else ():
            if test.id not in passing:
                self.inseparable.setdefault(test.id, _FAILS_ALONE)
        certain = {test.file for test in self._visible if test.id in passing} | _visible_cases(self._assignment).keys()
        others = sorted(files.keys() - certain)

        def works(changed: Mapping[str, bytes]) -> bool:
            return passing <= self._checks_passing_with(changed)

        # A test that loops over a folder passes when that is empty, so absence alone does not show a file unneeded.
        unsure = self._read_in_search_of_tests(files, read - certain) if reads.observable else others
        garbled = fewest_needed(sorted(unsure), lambda paths: works({**files, **dict.fromkeys(paths, _GARBLED)}))
        certain |= garbled | (read - {*unsure})
        spare = [path for path in others if path not in certain]
        certain |= fewest_needed(spare, lambda paths: works({one: files[one] for one in files if one not in paths}))
        return {path: files[path] for path in files if path in certain}

    def _without_hidden_cases(self) -> dict[str, bytes]:
        files, names = suite_files(self._assignment), {test.name for test in self._hidden}
        gone = {path for pair in pairs_in(files) if pair.name in names for path in pair.paths}
        own = tuple(f"{name}/" for name in names)
        others = {path: data for path, data in files.items() if path not in gone and not path.startswith(own)}
        return others | _visible_cases(self._assignment)

    def _without_hidden_tests(self) -> dict[str, bytes]:
        assignment, language = self._assignment, self._built.session.language.name
        files, support = suite_files(assignment), suite_support(assignment.tests_language(language))
        left_out = [Listed("", "", name, "", "") for name in read_listing(assignment.folder, files).left_out]
        called = {name for outline in self._built.code.outlines for name in outline.names}
        texts = visible_sources(files, self._visible, [*self._hidden, *left_out], support, called)
        given = {file.text for file in assignment.supplied[language]}
        cut = {path: text.encode() for path, text in texts.items() if files[path].decode(errors="replace") not in given}
        found = self._tests_found_in({**files, **cut})
        stuck = {test.file for test in self._hidden if test.key in found}
        stuck |= {test.file for test in self._hidden if test.file not in texts}
        shared = {(test.file, support.path_of_test(test.name)) for test in self._hidden}
        for test in self._visible:
            if (test.file, support.path_of_test(test.name)) in shared:
                self.inseparable[test.id] = _SHARES_A_TEST
            elif test.file in stuck:
                self.inseparable[test.id] = _SHARES_A_FILE
        return {path: cut.get(path, data) for path, data in files.items() if path not in stuck}

    def _read_in_search_of_tests(self, files: Mapping[str, bytes], read: set[str]) -> set[str]:
        """Those that may have been read only by the framework, as it looked for tests."""
        emptied = read & {test.file for test in self._hidden}
        suffixes = LANGUAGES[self._assignment.tests_language(self._built.session.language.name)].suffixes
        data = {path: content for path, content in files.items() if not path.endswith(suffixes)}
        if not self._assignment.suite or read.isdisjoint(data):
            return emptied
        with observed_reads() as reads:
            self._tests_found_in(data)
            return emptied | (read & reads.among(data))

    def _tests_found_in(self, files: Mapping[str, bytes]) -> set[str]:
        """The keys of the tests that the framework finds in these files."""
        assert self._built.suite
        with suppress(GraderFault):
            return self._built.suite.on_files(files, ()).found_keys()
        return set()

    def _checks_passing_with(self, files: Mapping[str, bytes]) -> set[str]:
        """The visible checks that the model answer passes with only these files."""
        built, suite = self._built, self._assignment.suite
        checks = [check for check in checks_on(self._assignment, files) if check.id not in self.inseparable]
        if not (suite and built.suite):
            return {check.id for check in checks if not attempt(check, replace(built)).failures}
        ids = {check.id for check in checks}
        with closing(built.suite.on_files(files, [one for one in suite.tests if one.id in ids])) as work:
            with suppress(GraderFault):
                passing = {check.id for check in checks if not attempt(check, replace(built, suite=work)).failures}
                in_part = [one for one in suite.tests if one.in_part and one.id in ids - passing]
                return passing | {one.id for one in in_part if (said := work.verdict(one)) and said[0].share}
            return set()
