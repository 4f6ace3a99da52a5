"""The ways in which a check ends without passing."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from grader.result import Finding


class WrongAt(NamedTuple):
    """Where a text first differs: in which of the lines that are equal to the wrong one, and at which column."""

    which: int
    of: int
    column: int


class Failure(AssertionError):
    """What a failed `assert` says, with room for the lines of source that it is about."""

    def __init__(
        self,
        message: str,
        findings: Iterable[Finding] = (),
        *,
        wrong_line: str | None = None,
        wrong_at: WrongAt | None = None,
        expected: str | None = None,
        expected_line: str = "",
        cause: str = "",
        share: float = 0,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.findings = tuple(findings)
        self.wrong_line = wrong_line
        """The printed line to mark in the transcript."""
        self.wrong_at = wrong_at
        self.expected = expected
        """The text that should have been printed, where the failure is a difference from it."""
        self.cause = cause
        """What went wrong, in one sentence that is the same for, and true of, all who make this mistake."""
        self.expected_line = expected_line
        """The line that `cause` may quote, with its numbers."""
        self.share = share
        """The fraction of its part, or of its check, that is earned all the same."""


class Blocked(Failure):
    """This check cannot be judged until something else is put right."""

    def __init__(
        self, message: str, findings: Iterable[Finding] = (), *, by: Callable[..., None] | None = None, cause: str = ""
    ) -> None:
        super().__init__(message, findings, cause=cause)
        self.by = by.__name__.replace("_", "-") if by else None


class ProgramFault(Failure):
    """The program did something that no check accepts: it crashed, ran away, or lacks what was called."""

    def __init__(self, kind: str, message: str, findings: Iterable[Finding] = (), *, cause: str = "") -> None:
        super().__init__(message, findings, cause=cause)
        self.kind = kind

    @property
    def ran_away(self) -> bool:
        return isinstance(self, RanAway)

    @property
    def is_missing(self) -> bool:
        return self.kind.startswith("missing")


class MissingName(ProgramFault):
    """The work has nothing of the name that a check asked for."""

    def __init__(self, noun: str, name: str, message: str, cause: str) -> None:
        super().__init__(f"missing {name}", message, cause=cause)
        self.noun = noun
        """What was asked for: "class", "program", "method" or "field"."""
        self.name = name


class RanAway(ProgramFault):
    """The program reached a limit. Its `kind` is a field of Limits, or "stuck"."""


class Thrown(ProgramFault):
    """An exception left the student's code."""

    def __init__(
        self, types: tuple[str, ...], text: str, message: str, findings: Iterable[Finding], cause: str = ""
    ) -> None:
        super().__init__(types[0], message, findings, cause=cause)
        self.types = types
        """Its class, then that class's ancestors."""
        self.text = text
        """The exception's own message."""
