"""What the rest of the grader needs from a language."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from grader.intake.submission import SourceFile
from grader.languages.notation import Notation
from grader.languages.tokens import Tokens
from grader.result import Finding, Flag
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand
from grader.source.mutant import Mutant
from grader.source.outline import Outline
from grader.source.slips import Loop, Slip


@dataclass(frozen=True)
class BuildRequest:
    """What an assignment asks to have built."""

    classes: tuple[str, ...]
    main: str | None
    level: str
    supplied: tuple[Outline, ...] = ()
    starter_texts: frozenset[str] = frozenset()
    data: Mapping[str, bytes] = field(default_factory=dict)
    """The files beside this submission's sources that its program may read."""


@dataclass(frozen=True)
class Build:
    """The part of a submission that the checks need, ready for a host."""

    outlines: tuple[Outline, ...]
    payload: Mapping[str, object] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    """From the names that checks use to those that the host loads."""
    mains: Mapping[str, str] = field(default_factory=dict)
    """Likewise, for what can be started as a program."""
    broken: Mapping[str, tuple[Finding, ...]] = field(default_factory=dict)
    """Names that are there but did not build, each with the errors that are the cause."""
    origins: Mapping[str, SourceFile] = field(default_factory=dict)
    """From what the host puts in a stack frame to the student's file."""
    declared: tuple[str, ...] = ()
    """Every name in the submission, needed or not, in which to look for a misspelt one."""
    files: Mapping[str, bytes] = field(default_factory=dict)
    """What lies in the working folder at the start of every run, beside what the check gives."""
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(dict.fromkeys(error for errors in self.broken.values() for error in errors))


class Toolchain(Protocol):
    """The tools for one language on this machine, kept warm until closed."""

    def build(self, outlines: Sequence[Outline], request: BuildRequest) -> Build: ...

    def host_command(self, limits: Limits) -> HostCommand: ...

    def close(self) -> None: ...


class Language(Protocol):
    name: str
    title: str
    suffixes: tuple[str, ...]
    level_setting: str
    """The key in assignment.toml that states the language level."""
    default_level: str
    notation: Notation

    def validate_level(self, level: str) -> None:
        """Raises ValueError, saying what is allowed."""

    def oldest_tools(self, level: str) -> str:
        """The oldest release of the tools on which work of this level can be graded."""

    def usual_tools(self, level: str) -> str:
        """The release for a CI system to install."""

    def version(self) -> str:
        """Of the tools on this machine. Raises UsageError, saying how to get them."""

    def toolchain(self) -> Toolchain: ...

    def outlines(self, files: Sequence[SourceFile]) -> list[Outline]: ...

    def tokens(self, files: Sequence[SourceFile]) -> list[Tokens]:
        """For comparing submissions. The `file` of each can be given again, and yields the same."""

    def member_name(self, name: str) -> str:
        """As this language spells a member that a check calls `play_turn`."""

    def program_name(self, name: str) -> str:
        """What a student calls the program that a check calls `HighScore`: a class, or else a file."""

    def literal(self, value: bool | None) -> str: ...

    def exception_names(self, name: str) -> tuple[str, ...]:
        """What this language raises where a check says `ValueError`."""

    def explain_crash(self, exception: str, message: str, source_line: str) -> str: ...

    def slips(self, outlines: Sequence[Outline]) -> Iterator[Slip]:
        """What beginners write by mistake, and the compiler accepts."""

    def loops_around(self, file: SourceFile, lines: range) -> list[Loop]:
        """Those that hold all these lines, innermost first."""

    def restored(self, supplied: Outline, own: Outline) -> str | None:
        """If the student's file holds an edited copy of the supplied one: its text, with ours in the copy's place."""

    def mutants(self, file: SourceFile) -> Iterator[Mutant]: ...


def spelling(language: Language, name: str) -> str:
    """A member or an exception, as students of this language write it."""
    is_exception = name[:1].isupper() and name.endswith(("Error", "Exception"))
    return language.exception_names(name)[0] if is_exception else language.member_name(name)
