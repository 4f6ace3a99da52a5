"""What the rest of the grader needs from a language to use libraries, and to run a course's own tests."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from grader.intake.submission import SourceFile
from grader.languages.definitions import Definition
from grader.languages.language import Build, BuildRequest, Toolchain
from grader.result import Finding
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.source.outline import Outline

PLANTED = "GradewrightPlanted"
"""In the key of each test that we add, and that must fail."""
UNBUILT = "gradewright-unbuilt:"
"""With a number after it, this is what a test throws in place of code that did not compile."""


@dataclass(frozen=True)
class Libraries:
    packages: tuple[str, ...] = ()
    """As the assignment names them, such as `pandas>=2`."""
    versions: tuple[str, ...] = ()
    """As recorded, such as `numpy==2.3.1`: of those packages, and of all that they need."""
    jars: tuple[Path, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.packages or self.jars)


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


class SuiteToolchain(Toolchain, Protocol):
    """A toolchain that offers an assignment's libraries."""

    shares_suite_host: bool
    """Student code runs only in forks of the suite's host, so one host can serve a whole class."""

    def build_suite(self, asked: SuiteRequest) -> SuiteBuild: ...

    def suite_command(self, limits: Limits) -> HostCommand: ...


@dataclass(frozen=True)
class Course:
    """A course's tests and model answer, sorted into the parts of an assignment."""

    framework: str
    tests: Mapping[str, bytes]
    solution: tuple[SourceFile, ...]
    starter: tuple[SourceFile, ...]
    layout: Mapping[str, str]
    supplied: tuple[str, ...] = ()
    packages: tuple[str, ...] = ()
    """Those that the framework needs."""
    jars: tuple[Path, ...] = ()
    notes: tuple[str, ...] = ()


class SuiteLanguage(Protocol):
    """The module `suite` in a language's folder."""

    def equip(self, libraries: Libraries) -> SuiteToolchain:
        """Builds the libraries' environment, unless it is in the cache."""

    def versions(self, libraries: Libraries) -> tuple[str, ...]:
        """Builds the environment, and says exactly what is in it."""

    def offered(self, libraries: Libraries) -> list[str]:
        """Those of the libraries that are for this language, as a student would name them."""

    def borrowed(self, tests: Collection[str], held: Sequence[Path]) -> list[Path]:
        """The files of this machine that these tests need, beside those that the assignment holds."""

    def is_test(self, file: SourceFile) -> bool: ...

    def examine(self, jars: Sequence[Path]) -> None:
        """Raises UsageError for a library's file that cannot be used."""

    def adopt(self, tests: Mapping[str, bytes], solution: Sequence[SourceFile], jars: Sequence[Path]) -> Course | None:
        """None where there are no tests."""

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
