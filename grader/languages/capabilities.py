"""What a language may be able to do beyond its core. It has a capability if its class inherits from that one."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.language import BuildRequest, Language
from grader.languages.notation import Notation
from grader.languages.suites import SuiteLanguage
from grader.languages.tokens import Tokens
from grader.source.mutant import Mutant
from grader.source.outline import Outline
from grader.source.slips import Loop, Slip

OLDEST_PYTHON = (3, 11)


class Releases(Language, ABC):
    """An assignment can state which release of the language its work is built for."""

    level_setting: str
    """The key in assignment.toml that states it."""
    default_level: str

    @abstractmethod
    def validate_level(self, level: str) -> None:
        """Raises ValueError, saying what is allowed."""


@dataclass(frozen=True)
class Installation:
    """How a student's computer and a CI system come by a language's tools."""

    requirement: str = ""
    """What a kit's README says that a student needs beside Python, such as "a JDK, version 17 or later"."""
    python: tuple[int, int] = OLDEST_PYTHON
    """The oldest Python that the grader may run on, to grade this work."""
    github_action: str = ""
    github_inputs: Mapping[str, str] = field(default_factory=dict)
    image: str = ""
    """A container image that has the tools, and `apt-get`."""
    apt_packages: tuple[str, ...] = ()
    present: str = "false"
    """A shell command that succeeds where the tools are already installed."""
    libraries: tuple[str, ...] = ()
    """Those of the grader's own dependencies that a kit in another language does without."""


class Installable(Language, ABC):
    """Kits, CI workflows and the Gradescope bundle say how to install its tools. Otherwise they take them as given."""

    @abstractmethod
    def installation(self, level: str) -> Installation: ...


class ObjectCalls(Language, ABC):
    """Programs run in a host, so checks can make their objects and call their functions."""

    notation: Notation
    truth_is_number: bool
    """Whether `1` equals its true value."""
    order_method: str | None
    """The method that orders two objects by the sign of its result. None where they are ordered by `<`."""
    wrong_arguments_error: str | None
    """What a call throws if its arguments do not fit. None where the host sees that before it calls."""

    @abstractmethod
    def throws(self, source_line: str) -> bool:
        """Whether this line throws an exception by a statement of its own."""

    @abstractmethod
    def without_addresses(self, text: str) -> str:
        """The text with each object's default text in it as the host gives that: without its address."""

    @abstractmethod
    def member_name(self, name: str) -> str:
        """How this language spells a member that a check calls `play_turn`."""

    @abstractmethod
    def literal(self, value: bool | None) -> str: ...

    @abstractmethod
    def exception_names(self, name: str) -> tuple[str, ...]:
        """What this language raises where a check says `ValueError`."""


class SourceQuestions(Language, ABC):
    """Source is parsed, so checks can ask about it through `program.code`."""

    def answers(self, question: str) -> bool:
        """Whether this question about texts, interfaces or fields has a true answer. If not, it is refused."""
        return True

    @abstractmethod
    def outlines(self, files: Sequence[SourceFile]) -> list[Outline]: ...

    @abstractmethod
    def loops_around(self, file: SourceFile, lines: range) -> list[Loop]:
        """The loops that hold all these lines, innermost first."""

    def copies_of_supplied(
        self, own: Sequence[Outline], supplied: Sequence[Outline], request: BuildRequest
    ) -> list[tuple[Outline, Outline]]:
        """Each of the student's files that holds a copy of a supplied one, with that original.

        There are none where the build itself puts the originals in place.
        """
        return []

    def restored(self, supplied: Outline, own: Outline) -> str | None:
        """If the copy in the student's file is edited: that file's text, with the original in the copy's place."""
        return None


class MissingToken(NamedTuple):
    text: str
    at_end_of_file: bool = False


class Explanations(Language, ABC):
    """Crashes, compilers' errors and beginners' slips are put in plain words."""

    @abstractmethod
    def explain_crash(self, exception: str, message: str, source_line: str) -> str: ...

    @abstractmethod
    def slips(self, outlines: Sequence[Outline]) -> Iterator[Slip]:
        """What beginners write by mistake, and the compiler accepts."""

    @abstractmethod
    def missing_token(self, message: str) -> MissingToken | None:
        """The token that the first line of a compiler's error says is missing, for the desk to put in."""


class Traces(Language, ABC):
    """Its host can report the steps of a run, so a failure points at a line and can be walked through."""

    recursion_error: str
    """What is thrown when calls nest too deeply."""
    result_without_return: str | None = None
    """What a function gives, as a trace writes it, if it ends without a `return`."""

    def is_return(self, source_line: str) -> bool:
        """Whether this line returns whenever it runs."""
        return bool(re.match(r"\s*return\b", source_line))


class Suites(Language, ABC):
    """An assignment can have libraries, and a course's own tests can run under their framework."""

    frameworks: Mapping[str, str]
    """From what `suite` in assignment.toml calls each test framework to what people do."""
    building_frameworks: tuple[str, ...] = ()
    """Those whose tests always build and start the work themselves."""
    library_kind: str
    """What its libraries are called, such as "Python package"."""
    project_suffixes: tuple[str, ...] = ()
    """Those of the files that its tools leave in a project, and that are neither data nor part of a starter."""
    library_suffixes: tuple[str, ...] = ()
    """Those of the files in an assignment's libraries/ that are this language's."""

    @abstractmethod
    def suite_support(self) -> SuiteLanguage: ...


class Mutants(Language, ABC):
    """`verify --mutate` can make small faults in a model answer."""

    @abstractmethod
    def mutants(self, file: SourceFile) -> Iterator[Mutant]: ...


class Similarity(Language, ABC):
    """Submissions can be compared with each other."""

    @abstractmethod
    def tokens(self, files: Sequence[SourceFile]) -> list[Tokens]:
        """The tokens of each file. The `file` of each can be given again, and yields the same."""


class Notebooks(Language, ABC):
    """Work can be written in a Jupyter notebook."""

    kernel: tuple[str, str]
    """Jupyter's name for the language, and the one that people see."""

    @abstractmethod
    def starter_cells(self, files: Sequence[SourceFile]) -> dict[str, str]:
        """A cell for each file, by its path, in the order in which they can be run."""


Capable = TypeVar("Capable", bound=Language)
_NAMES: dict[type[Language], str] = {
    ObjectCalls: "object calls",
    SourceQuestions: "source questions",
    Suites: "suites and libraries",
    Traces: "traces",
    Mutants: "mutants",
    Similarity: "similarity",
    Notebooks: "notebooks",
}


def require(language: Language, capability: type[Capable]) -> Capable:
    """The same language, known to have the capability. Raises UsageError if it has not."""
    if not isinstance(language, capability):
        raise UsageError(lacking(language, capability))
    return language


def lacking(language: Language, capability: type[Language]) -> str:
    return (
        f'this needs the capability "{_NAMES[capability]}", which {language.title} lacks. '
        f"Do without it, or take `{language.name}` out of the assignment's languages."
    )


def outlines_of(language: Language, files: Sequence[SourceFile]) -> list[Outline]:
    """What each file declares. In a language that is not parsed, a file declares nothing."""
    if isinstance(language, SourceQuestions):
        return language.outlines(files)
    return [Outline(file, "", (), (), (), frozenset(), has_main=False) for file in files]


def spelling(language: Language, name: str) -> str:
    """A member or an exception, as students of this language write it."""
    if not isinstance(language, ObjectCalls):
        return name
    is_exception = name[:1].isupper() and name.endswith(("Error", "Exception"))
    return language.exception_names(name)[0] if is_exception else language.member_name(name)
