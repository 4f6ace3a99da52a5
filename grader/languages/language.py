"""The core that every language gives: which files are its own, how to build them, and how to run the build."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from grader.intake.submission import SourceFile
from grader.result import Finding, Flag
from grader.sandbox.launch import NO_ISOLATION, Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand


@dataclass(frozen=True)
class BuildRequest:
    """What an assignment asks to have built."""

    classes: tuple[str, ...]
    main: str | None
    level: str
    supplied: tuple[SourceFile, ...] = ()
    """The instructor's files, which serve where the student has no copy."""
    starter: tuple[SourceFile, ...] = ()
    data: Mapping[str, bytes] = field(default_factory=dict)
    """The files beside this submission's sources that its program may read."""
    set_aside: frozenset[str] = frozenset()
    """The paths of files that any other copy is preferred to."""
    isolation: Isolation = NO_ISOLATION
    """Where a compiler that is a program of its own runs."""

    @cached_property
    def starter_texts(self) -> frozenset[str]:
        return frozenset(file.text for file in self.starter)


@dataclass(frozen=True)
class Build:
    """The part of a submission that the checks need, ready for a host."""

    sources: tuple[SourceFile, ...]
    """The student's files that were built."""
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
    doubtful_copies: tuple[str, ...] = ()
    """The paths of files picked over a namesake in another folder, where nothing shows which is meant."""
    has_unknown_import: bool = False
    """The work imports something that neither it, the language nor the assignment's libraries hold."""
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()

    @property
    def errors(self) -> tuple[Finding, ...]:
        return tuple(dict.fromkeys(error for errors in self.broken.values() for error in errors))


class Toolchain(Protocol):
    """The tools for one language on this machine, kept warm until closed."""

    def build(self, files: Sequence[SourceFile], request: BuildRequest) -> Build: ...

    def host_command(self, limits: Limits) -> HostCommand: ...

    def close(self) -> None: ...


class Language(ABC):
    """The core of a language: its files, and the tools that build and run them. capabilities.py has all the rest."""

    name: str
    """As assignment.toml and `--language` spell it."""
    title: str
    suffixes: tuple[str, ...]
    empty_program = ""
    """A program that does nothing, for a starter."""
    shows_crashes = True
    """If not, a program that an error ended looks like one that chose to exit."""

    @abstractmethod
    def version(self) -> str:
        """The version of the tools on this machine. Raises UsageError, saying how to get them."""

    @abstractmethod
    def toolchain(self) -> Toolchain: ...

    def program_name(self, name: str) -> str:
        """What a student calls the program that a check calls `HighScore`: a class, or else a file."""
        return name + self.suffixes[0]
