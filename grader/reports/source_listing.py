"""A student's files as numbered lines, with each finding on its line.

The lines are not coloured: a page is made for every student, and a lexer costs twice as much as the rest of the page.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from grader.reports.feedback import shortened
from grader.result import Finding, LineNote, Result

_MOST_LINES, _LONGEST_LINE = 3000, 2000


@dataclass(frozen=True)
class Remark:
    finding: Finding
    check_title: str
    """Empty for a build error."""


@dataclass(frozen=True)
class SourceListing:
    path: str
    lines: tuple[str, ...]
    remarks: dict[int, list[Remark]]
    left_out: int
    comments: dict[int, list[LineNote]]
    """The markers', by the last line that each is about."""

    @property
    def commented(self) -> set[int]:
        notes = (note for here in self.comments.values() for note in here)
        return {line for note in notes for line in range(note.line, note.last_line + 1)}


def listings(result: Result) -> list[SourceListing]:
    """Files with findings come first."""
    remarks = [Remark(finding, "") for finding in result.build_errors]
    remarks += [Remark(finding, check.title) for check in result.checks for finding in check.findings]
    by_path: dict[str, dict[int, list[Remark]]] = {}
    for remark in remarks:
        here = by_path.setdefault(remark.finding.path, {}).setdefault(remark.finding.line, [])
        if all(other.finding != remark.finding for other in here):
            here.append(remark)
    notes = result.marking.line_comments if result.marking else ()
    found = []
    for source in sorted(result.sources, key=lambda each: each.path not in by_path):
        # Not splitlines(), which also splits where a compiler does not count a line.
        every = re.split(r"\r\n|\r|\n", source.text.removesuffix("\n").removesuffix("\r"))
        lines = tuple(shortened(line, _LONGEST_LINE) for line in every[:_MOST_LINES])
        on_lines = {line: here for line, here in by_path.get(source.path, {}).items() if 0 < line <= len(lines)}
        comments: dict[int, list[LineNote]] = {}
        for note in notes:
            if note.path == source.path and not note.outdated and 0 < note.line <= note.last_line <= len(lines):
                comments.setdefault(note.last_line, []).append(note)
        found.append(SourceListing(source.path, lines, on_lines, len(every) - len(lines), comments))
    return found


def unplaced_comments(result: Result, files: Sequence[SourceListing]) -> list[LineNote]:
    """Those whose lines are no longer there."""
    placed = {note for file in files for here in file.comments.values() for note in here}
    return [note for note in (result.marking.line_comments if result.marking else ()) if note not in placed]


def anchors(files: Sequence[SourceListing]) -> dict[tuple[str, int], str]:
    """The id in the page of each line that something links to."""
    return {
        (file.path, line): f"line-{index}-{line}"
        for index, file in enumerate(files)
        for line in (*file.remarks, *file.commented)
    }
