"""What an engine keeps for one language: its toolchain with the assignment's libraries, and the hosts of its suite."""

import base64
import binascii
import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from msgspec.structs import replace

from grader.api.built_submission import BuiltSubmission
from grader.assignment.memory_check import with_memory_notes
from grader.assignment.model import Assignment
from grader.languages.language import Build, BuildRequest, Language, Toolchain
from grader.languages.registry import suite_support
from grader.languages.separate_main import build_with_launcher
from grader.languages.suites import SuiteRequest
from grader.phrasing import listed
from grader.result import Figure, Flag, Result
from grader.sandbox.isolation import Isolation
from grader.source.outline import Outline
from grader.suites.feedback import FORGERIES
from grader.suites.hosts import SuiteHosts
from grader.suites.submission_tests import SuiteWork


class LanguageTools:
    def __init__(self, assignment: Assignment, language: Language, isolation: Isolation) -> None:
        self._assignment = assignment
        self.hosts: SuiteHosts | None = None
        self._hidden_hosts: SuiteHosts | None = None
        of_tests = assignment.known_languages[assignment.tests_language(language.name)]
        if assignment.libraries or assignment.suite:
            equipped = suite_support(of_tests.name).equip(assignment.libraries)
            self.hosts = SuiteHosts(of_tests, equipped, isolation, assignment.limits)
            self._hidden_hosts = SuiteHosts(of_tests, equipped, isolation, assignment.limits)
        self.toolchain: Toolchain = (
            self.hosts.toolchain if self.hosts and of_tests is language else language.toolchain()
        )

    def build(self, outlines: Sequence[Outline], request: BuildRequest) -> Build:
        """Where the tests build the work, and no other check needs it, it is for them to say whether it compiles."""
        assignment = self._assignment
        if not assignment.tests_build_work or len(assignment.checks) > len(assignment.from_suite):
            return build_with_launcher(self.toolchain, outlines, request)
        return Build(tuple(one.file for one in outlines))

    @contextmanager
    def suite_work(
        self, build: Build, outlines: Sequence[Outline], request: BuildRequest, seed: int, *, hidden: bool
    ) -> Iterator[SuiteWork | None]:
        """Hidden checks have the whole suite, in hosts that no visible check uses."""
        if not (hosts := self._hidden_hosts if hidden else self.hosts):
            yield None
            return
        suite, visible_files = self._assignment.suite, self._assignment.visible_files
        files, tests = (suite.files, suite.tests) if suite else (self._data(), ())
        if suite and visible_files is not None and not hidden:
            visible = {check.id for check in self._assignment.checks if not check.hidden}
            files, tests = visible_files, tuple(test for test in tests if test.id in visible)
        asked = SuiteRequest(build, outlines, request, files, suite.layout if suite else {})
        if suite:
            recorded = [test.key for test in suite.tests]
            asked = dataclasses.replace(asked, setup=suite.setup, recorded=recorded, left_out=suite.left_out)
        with closing(SuiteWork(hosts, asked, seed, tests)) as work:
            yield work

    def _data(self) -> dict[str, bytes]:
        """What a program that draws may want to read. Where checks are hidden, it gets what the others gave it."""
        if self._assignment.withheld or any(check.hidden for check in self._assignment.checks):
            return {}
        return {
            path.name: path.read_bytes() for path in (self._assignment.folder / "data").glob("*.*") if path.is_file()
        }

    def close(self) -> None:
        for hosts in filter(None, [self.hosts, self._hidden_hosts]):
            hosts.close()
        self.toolchain.close()


def ready_libraries(assignment: Assignment) -> None:
    """Fill the user's cache once, with progress, rather than in every worker. Raises UsageError."""
    for language in map(assignment.tests_language, assignment.languages):
        if assignment.libraries and suite_support(language).offered(assignment.libraries):
            suite_support(language).equip(assignment.libraries).close()


def with_figures_and_suite_notes(result: Result, built: BuiltSubmission, assignment: Assignment) -> Result:
    """The result with the figures that visible checks drew, and with what only the end of a suite shows."""
    if assignment.libraries and built.session.build.has_unknown_import and result.score != result.max_score:
        result = _with_offer(result, built.session.language, assignment)
    result = with_memory_notes(_with_skipped(result, built.session.notes), built.session)
    # Students' own tests are built with the model answer, which a figure could show.
    if result.status != "graded" or not built.suite or (assignment.suite and assignment.suite.framework == "students"):
        return result
    visible, whole = built.suite.ending, built.for_checks(hidden=True).suite
    figures = tuple(
        Figure(one.title[:200], one.png) for one in (visible.figures if visible else ()) if _is_png(one.png)
    )
    result = _with_skipped(result, visible.notes if visible else {})
    forgeries = sorted(built.suite.forgeries | (whole.forgeries if whole else set()))
    flags = [Flag("tampering", f"{FORGERIES[one]} Those tests earn no points.") for one in forgeries]
    return replace(result, figures=figures).flagged(*flags)


def _with_skipped(result: Result, notes: dict[str, None]) -> Result:
    new = tuple(note for note in notes if note not in result.notes)
    return replace(result, notes=result.notes + new).flagged(*(Flag("skipped_statement", note) for note in new))


def _with_offer(result: Result, language: Language, assignment: Assignment) -> Result:
    """The result, with a note on what can be imported."""
    offered = suite_support(assignment.tests_language(language.name)).offered(assignment.libraries)
    names = listed([f"the standard library of {language.title}", *offered], most=20)
    note = f"This assignment offers {names}. Nothing else can be imported, apart from your own files."
    return replace(result, notes=(*result.notes, note))


def _is_png(encoded: str) -> bool:
    try:
        return base64.b64decode(encoded, validate=True).startswith(b"\x89PNG\r\n\x1a\n")
    except (binascii.Error, ValueError):
        return False
