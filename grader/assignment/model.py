"""What an assignment is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from grader.api.program import Program
from grader.assignment.observed_inputs import ObservedInputs
from grader.compare.recordings import Recordings
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.language import Language
from grader.languages.registry import LANGUAGES, builds_work, language_of_tests
from grader.languages.suites import Libraries
from grader.result import PRIVATE_TITLE, Item, Points, tidy
from grader.sandbox.limits import Limits
from grader.suites.listing import Listed, Suite


@dataclass(frozen=True)
class Check:
    id: str
    title: str
    points: Points
    function: Callable[[Program], None]
    hint: str = ""
    hidden: bool = False
    outcome: str | None = None
    needs: tuple[str, ...] = ()
    per_case: bool = False
    """Its points are shared evenly over the rounds of its outermost `program.each` loops."""
    private_title: bool = False
    """Its title and id come from a hidden test's own words, which may say what it tries."""
    on_all_files: Callable[[Program], None] | None = None
    """For a visible test that runs without the hidden tests' files: the same test with them."""

    @property
    def public_title(self) -> str:
        return PRIVATE_TITLE if self.private_title else self.title


@dataclass(frozen=True)
class Assignment:
    slug: str
    title: str
    folder: Path
    languages: tuple[str, ...]
    levels: Mapping[str, str]
    """For each language, the release that submissions are built for."""
    classes: tuple[str, ...]
    """The classes and programs that the student writes."""
    main: str | None
    starters: Mapping[str, tuple[SourceFile, ...]]
    supplied: Mapping[str, tuple[SourceFile, ...]]
    """For each language, the starter's files that are ours, not the student's."""
    checks: tuple[Check, ...]
    withheld: tuple[Item, ...]
    manual: tuple[Item, ...]
    extra_credit: tuple[str, ...]
    """The ids of the checks and manual items that do not count towards full marks."""
    outcomes: Mapping[str, str]
    limits: Limits
    strictness: str
    stated_points: float | None
    recordings: Mapping[str, Recordings]
    """For each language, what the reference did in the cases that are compared with it."""
    fingerprint: str
    """A digest of the assignment's own files."""
    inputs: ObservedInputs = field(default_factory=ObservedInputs, compare=False)
    """All else that the checks were seen to import or read."""
    libraries: Libraries = field(default_factory=Libraries)
    suite: Suite | None = None
    """Tests that run under a framework."""
    from_suite: Mapping[str, Listed] = field(default_factory=dict)
    """The checks that are a course's own tests, by id."""
    visible_files: Mapping[str, bytes] | None = None
    """Where some of those are hidden, the files of tests/ that the others run on. An engine fills it in."""
    known_languages: Mapping[str, Language] = field(default_factory=LANGUAGES.copy, compare=False)
    """Our own languages, and those that it declares."""

    @property
    def max_score(self) -> Points:
        return tidy(sum(check.points for check in self.checks))

    def tests_language(self, language: str) -> str:
        """The language of the suite and the libraries, for work in this one."""
        return language_of_tests(self.suite.framework if self.suite else None, language)

    @property
    def tests_build_work(self) -> bool:
        """The suite builds and starts the work itself, as it was handed in."""
        return self.suite is not None and builds_work(self.suite.framework, self.languages[0])

    def chosen_languages(self, language: str | None) -> tuple[str, ...]:
        """This one alone, or with None all of them. Raises UsageError for one that the assignment does not take."""
        if language and language not in self.languages:
            choices = " or ".join(self.languages)
            raise UsageError(f"{self.slug} takes {choices}, not {language}. Give --language {choices}.")
        return (language,) if language else self.languages

    def chosen_definitions(self, language: str | None) -> dict[str, Language]:
        return {name: self.known_languages[name] for name in self.chosen_languages(language)}
