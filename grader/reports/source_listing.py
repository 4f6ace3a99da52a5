"""A student's files as numbered lines, with each finding on its line.

The lines are not coloured: a page is made for every student, and a lexer costs twice as much as the rest of the page.
"""

import re
from dataclasses import dataclass

from grader.reports.feedback import shortened
from grader.result import Finding, Result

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


def listings(result: Result) -> list[SourceListing]:
    """Files with findings come first."""
    remarks = [Remark(finding, "") for finding in result.build_errors]
    remarks += [Remark(finding, check.title) for check in result.checks for finding in check.findings]
    by_path: dict[str, dict[int, list[Remark]]] = {}
    for remark in remarks:
        here = by_path.setdefault(remark.finding.path, {}).setdefault(remark.finding.line, [])
        if all(other.finding != remark.finding for other in here):
            here.append(remark)
    found = []
    for source in sorted(result.sources, key=lambda each: each.path not in by_path):
        # Not splitlines(), which also splits where a compiler does not count a line.
        every = re.split(r"\r\n|\r|\n", source.text.removesuffix("\n").removesuffix("\r"))
        lines = tuple(shortened(line, _LONGEST_LINE) for line in every[:_MOST_LINES])
        on_lines = {line: here for line, here in by_path.get(source.path, {}).items() if 0 < line <= len(lines)}
        found.append(SourceListing(source.path, lines, on_lines, len(every) - len(lines)))
    return found
