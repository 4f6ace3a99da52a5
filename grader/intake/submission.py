"""One student's work, read into memory."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grader.result import Finding, Flag


@dataclass(frozen=True)
class SourceFile:
    path: str
    """Relative to the submission, with forward slashes. Shown to people; never used to open or write a file."""
    text: str
    """Decoded, with `\\n` line ends and no BOM."""
    places: tuple[str, ...] = ()
    """For text that was put together from a notebook: where each line came from, such as "cell 3, line 2"."""

    def edited(self, text: str) -> "SourceFile":
        """A copy with this text, which has the same number of lines."""
        return replace(self, text=text)

    def finding(self, line: int, message: str, advice: str = "") -> Finding:
        lines = self.text.split("\n")
        source = lines[line - 1][:300] if 0 < line <= len(lines) else ""
        place = self.places[line - 1] if 0 < line <= len(self.places) else ""
        return Finding(self.path, line, message, source, advice, place)


@dataclass(frozen=True)
class Submission:
    student: str
    files: tuple[SourceFile, ...]
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    """Why the instructor should take a look."""
    nothing_usable: str = ""
    """With no files: what was found, and what to hand in instead."""
    data: Mapping[str, bytes] = field(default_factory=dict, hash=False)
    """Small files beside the sources, which the program may read. Their paths are like those of `files`."""
    written: Mapping[str, bytes] = field(default_factory=dict, hash=False)
    """Reports and pictures, by name, for a marker to read. Only a class's download keeps them."""
    unopened: str = ""
    """Why this machine could not read part of the work. That is never the student's fault."""
