"""What is compared, and what was handed out and so counts for nothing."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from grader.intake.submission import SourceFile
from grader.result import CheckResult


@dataclass(frozen=True)
class Work:
    """One student's submission, a group's, or a piece of earlier work."""

    id: str
    files: tuple[SourceFile, ...]
    name: str = ""
    members: tuple[str, ...] = ()
    """The ids of all who handed it in. Earlier work has none."""
    checks: tuple[CheckResult, ...] = ()
    """Where it has been graded."""

    @property
    def title(self) -> str:
        return self.name or self.id


@dataclass(frozen=True)
class HandedOut:
    title: str = ""
    starters: Mapping[str, tuple[SourceFile, ...]] = field(default_factory=dict)
    """For each language, the starter and the code in the course's tests and data. Empty if they are not known."""
    handout: str = ""
