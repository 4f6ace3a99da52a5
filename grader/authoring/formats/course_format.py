"""What the module of a course format provides, and what it is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from grader.languages.suites import Course
from grader.sandbox.isolation import Isolation


@dataclass(frozen=True)
class Given:
    """The options of `grader new`."""

    tests: Path
    solution: Path
    libraries: Sequence[str]
    isolation: Isolation
    starter: Path | None = None


class CourseFormat(Protocol):
    def recognises(self, tests: Path) -> bool:
        """Whether this file or folder, which need not exist, is in the format."""

    def write(self, draft: Path, given: Given) -> Course:
        """Writes a whole assignment into `draft`, and returns what `new` is to say of it. Raises UsageError."""
