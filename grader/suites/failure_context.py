"""What a failed test is shown with."""

from dataclasses import dataclass

from grader.result import Step


@dataclass(frozen=True)
class SuiteScene:
    """The lines of a test up to the one that failed, and what was printed meanwhile."""

    shown: tuple[Step, ...]
    failed_at: int = 0
    key: str = ""
    """Of the test, if it can be traced."""
    compared: tuple[str, str] | None = None
    """What it expected, and what it found."""

    def steps(self) -> tuple[list[Step], int]:
        return list(self.shown), self.failed_at
