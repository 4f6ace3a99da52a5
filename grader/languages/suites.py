"""What the rest of the grader needs from a language to use libraries, and to run a course's own tests."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

import msgspec

from grader.intake.submission import SourceFile
from grader.languages.language import Build, BuildRequest, Toolchain
from grader.languages.suite_file_parts import Definition
from grader.result import Finding
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.source.outline import Outline

PLANTED = "GradewrightPlanted"
"""In the key of each test that we add, and that must fail."""
NOTEBOOK_TOOLS = frozenset({"otter", "client", "gofer", "IPython", "google"})
"""A notebook goes on without these packages, so they are never why it loses points."""
BUILD_SCRIPT = "build.sh"
"""Among tests of work in another language than their own, the commands that build it first."""
SHARE_OF_THE_LIMIT = 0.9
"""A test's command is ended just before its host would be, so that the next test finds the folder as it was left."""
UNBUILT = "gradewright-unbuilt:"
"""With a number after it, this is what a test throws in place of code that did not compile."""


@dataclass(frozen=True)
class Libraries:
    packages: tuple[str, ...] = ()
    """As the assignment names them, such as `pandas>=2`."""
    versions: tuple[str, ...] = ()
    """As recorded, such as `numpy==2.3.1`: of those packages, and of all that they need."""
    files: tuple[Path, ...] = ()
    """The libraries that are held as files, as Java's jars are."""
    nearest_will_do: bool = False
    """Other versions may stand in for those that cannot be installed. No mark rests on a student's kit."""

    def __bool__(self) -> bool:
        return bool(self.packages or self.files)


class Setup(msgspec.Struct, frozen=True, omit_defaults=True):
    """How a suite is run, as its framework's plain run on the model answer showed."""

    framework: str = ""
    options: tuple[str, ...] = ()
    """For the framework's command line."""
    handed_in: tuple[str, ...] = ()
    """The paths of the model answer's files that the tests name. A student's files of those names are put there."""
    starts_programs: bool = False
    builds_work: bool = False
    """The tests build and start the work themselves. It lies as it was handed in, and the layout holds its paths."""
    changing: tuple[str, ...] = ()
    """The course's files that change when the tests start the model answer. No other may."""
    needs: tuple[str, ...] = ()
    """The machine's programs and libraries with which the tests build the work."""


@dataclass(frozen=True)
class SuiteRequest:
    work: Build
    """The code under test."""
    outlines: Sequence[Outline]
    """All that was handed in, whether `work` needed it or not."""
    request: BuildRequest
    files: Mapping[str, bytes]
    """The tests and their data, as they lie in the working folder."""
    layout: Mapping[str, str]
    """For each of the assignment's classes, the dotted name under which the tests look for it."""
    switch_on: bool = True
    """Run the tests that are disabled whatever happens: a course ships those for its students to switch on."""
    setup: Setup = field(default_factory=Setup)
    recorded: Collection[str] = ()
    """The keys of all the tests that were found on the model answer, or their beginnings."""
    left_out: Collection[str] = ()
    """The names of the tests that do not count."""
    limits: Limits = field(default_factory=Limits)


@dataclass(frozen=True)
class SuiteBuild:
    build: Build
    """Its `origins` are the code under test."""
    plan: Mapping[str, object]
    """What the host needs to find the tests."""
    test_origins: Mapping[str, SourceFile] = field(default_factory=dict)
    """From what the host puts in a stack frame to a file of tests."""
    unbuilt: tuple[Finding, ...] = ()
    """The errors in the tests' own files, where those do not compile with this work."""
    disabled: frozenset[str] = frozenset()
    """The names of tests and classes that were switched on, where the host cannot tell."""
    command: HostCommand | None = None
    """Where the tests need a host of another kind than `suite_command` starts."""


class PlainReport(msgspec.Struct, frozen=True):
    """What a framework said when it ran on the model answer by itself."""

    setup: Setup
    verdicts: tuple[tuple[str, str], ...] | None
    """The name and the status of each test, and of each failure outside one. None where it has no plainer run."""
    found: tuple[str, ...] = ()
    """The beginnings of the keys of its tests, where the host has to be told where to look."""
    notes: tuple[str, ...] = ()
    trouble: str = ""

    @property
    def title(self) -> str:
        return self.setup.framework.replace("junit", "JUnit")

    @classmethod
    def of(
        cls, events: Sequence[Mapping[str, Any]], setup: Setup, found: Sequence[str] = (), notes: Sequence[str] = ()
    ) -> "PlainReport":
        ends = [one for one in events if one["event"] == "end" and (not one.get("group") or one["status"] == "failed")]
        verdicts = tuple((one.get("name") or one["key"], one["status"]) for one in ends)
        reasons = [one["reason"] for one in events if one["event"] == "refused"]
        finished = any(one["event"] == "finished" for one in events)
        trouble = "" if finished else "".join(reasons[:1]) or "it exited early, or ran into a limit."
        return cls(setup, verdicts, tuple(found), tuple(notes), trouble)


RunPlainly = Callable[[HostCommand, Mapping[str, bytes], Mapping[str, object]], list[dict[str, Any]]]
"""Starts a command in the sandbox among these files, sends it a plan, and returns the events that it printed."""


@dataclass(frozen=True)
class Wording:
    """How a language's frameworks put things, for feedback to take apart."""

    differences: tuple[re.Pattern[str], ...] = ()
    """Whole messages which say that two values differ, with the groups `reason`, `expected` and `actual`."""
    marker: re.Pattern[str] = field(default_factory=lambda: re.compile("(?!)"))
    """A line that only says that a test follows."""
    unsteady: tuple[tuple[re.Pattern[str], str], ...] = ()
    """What differs from one run to the next, and what is shown in its place."""


class SuiteToolchain(Toolchain, Protocol):
    """A toolchain that offers an assignment's libraries."""

    shares_suite_host: bool
    """Student code runs only in forks of the suite's host, so one host can serve a whole class."""

    def build_suite(self, asked: SuiteRequest) -> SuiteBuild: ...

    def suite_command(self, limits: Limits) -> HostCommand: ...

    def run_plainly(self, asked: SuiteRequest, limits: Limits, run: RunPlainly) -> PlainReport:
        """Raises UsageError if the tests need something that the framework lacks."""


@dataclass(frozen=True)
class Course:
    """A course's tests and model answer, sorted into the parts of an assignment."""

    framework: str
    tests: Mapping[str, bytes]
    solution: tuple[SourceFile, ...]
    starter: tuple[SourceFile, ...]
    layout: Mapping[str, str]
    supplied: tuple[str, ...] = ()
    libraries: Libraries = field(default_factory=Libraries)
    notes: tuple[str, ...] = ()
    stubs: tuple[str, ...] = ()
    """The files that lay among the tests, and were taken as the starter."""
    lacking: str = ""
    """A sentence on the libraries that the project's build file asks for, and that were not given."""
    starter_data: Mapping[str, bytes] = field(default_factory=dict)
    handed_in: Mapping[str, bytes] = field(default_factory=dict)
    """The files of the model answer that are not source, and that the tests look at."""
    needed: tuple[str, ...] = ()
    """The constants and helpers that the tests use, and that a starter of our making could keep as they are."""
    starter_with: Callable[[Collection[str]], tuple[SourceFile, ...]] = field(default=lambda names: ())
    """The starter, where it keeps these of them."""


class SuiteLanguage(Protocol):
    """The module `suites/support.py` in a language's folder."""

    WORDING: Wording

    def equip(self, libraries: Libraries) -> SuiteToolchain:
        """Builds the libraries' environment, unless it is in the cache."""

    def versions(self, libraries: Libraries) -> tuple[str, ...]:
        """Builds the environment, and says exactly what is in it."""

    def oldest_python(self, libraries: Libraries) -> tuple[int, int]:
        """The oldest Python that the grader may run on, to use these libraries."""

    def offered(self, libraries: Libraries) -> list[str]:
        """Those of the libraries that are for this language, as a student would name them."""

    def borrowed(self, tests: Collection[str], held: Sequence[Path]) -> list[Path]:
        """The files of this machine that these tests need, beside those that the assignment holds."""

    def is_test(self, file: SourceFile) -> bool:
        """Whether the file looks like one of tests. That sorts files; only the framework says which tests there are."""

    def uses_framework(self, file: SourceFile) -> bool:
        """Whether the file imports a test framework."""

    def helps_tests(self, file: SourceFile) -> bool:
        """Whether a student's tests may use this file of theirs without naming it, or through one that they do not."""

    def asserts(self, function: str) -> bool:
        """Whether the source of a function holds anything that could fail a wrong answer."""

    def libraries_named(self, given: Sequence[str]) -> Libraries:
        """What `--library` named. Raises UsageError for one that cannot be used."""

    def imported_packages(self, files: Mapping[str, bytes]) -> dict[str, str]:
        """The well-known packages that these files of a course import, by the name that imports each."""

    def adopt(
        self, tests: Mapping[str, bytes], solution: Sequence[SourceFile], libraries: Libraries, folder: Path
    ) -> Course | None:
        """None where there are no tests. They were read from `folder`."""

    def layout_of(self, solution: Sequence[Outline], tests: Mapping[str, bytes] | None = None) -> dict[str, str]:
        """For each class or module of a solution, the dotted name under which these tests, or any, look for it."""

    def draws(self, outlines: Sequence[Outline]) -> bool:
        """The work may make figures."""

    def emptied(self, file: SourceFile, kept: Collection[str]) -> SourceFile:
        """With the bodies taken out, and with no helper whose name is not in `kept`."""

    def definitions(self, file: SourceFile) -> list[Definition] | None:
        """The parts of a file among the tests, outer ones first. None if it is not source that can be parsed."""

    def without(self, file: SourceFile, removed: Collection[Definition]) -> str:
        """The file's text without these parts of it, and without the comments that lie outside its functions."""

    def without_examples(self, file: SourceFile, tests: Collection[str]) -> str:
        """A starter's text, without the examples in its documentation that are the tests of these names."""

    def path_of_test(self, name: str) -> tuple[str, ...]:
        """The `path` of the definition of the test that has this name."""

    def framework_advice(self) -> str:
        """For `grader doctor`: which test frameworks this machine has, and where to get the others."""
