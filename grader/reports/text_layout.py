"""Lines of text for a terminal or a log. Everything that passes through here comes out inert."""

import re
import textwrap
import unicodedata
from collections.abc import Sequence

from msgspec import Struct

from grader.reports.escaping import printable
from grader.reports.feedback import SIGNS, fraction, shortened
from grader.result import CheckResult, Finding, Step

_CODES = {"bold": "1", "faint": "2", "failed": "31", "passed": "32", "partial": "33", "blocked": "33", "typed": "36"}
_STEP_FORMS = {
    "output": "  {}",
    "input": "> {}",
    "call": "> {}",
    "log": "  [log] {}",
    "stderr": "  [stderr] {}",
    "remark": "  ({})",
}
_STEP_STYLES = {"input": "typed", "call": "typed", "remark": "faint"}
# A CI runner obeys `::name` at the start of a line, and `##[name]` or `##vso[name]` anywhere in one.
_COMMAND = re.compile(r"^([^\S\n]*)(?=::)|(##(?:vso)?)(?=\[)", re.MULTILINE | re.IGNORECASE)
# A quoted value is never split over two lines: its spaces may be the very thing that is wrong.
_WORD = re.compile(r' *(?:"[^"]*"|[^ ])+')


def without_commands(text: str) -> str:
    """Put a backslash in anything that a CI runner would take for a workflow command."""
    return _COMMAND.sub(lambda found: found.group() + "\\", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n").replace("\t", " ")


def columns(text: str) -> int:
    """How wide a terminal draws it."""
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(c) else 2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in text)


def _wrapped(line: str, width: int) -> list[str]:
    lines = [""]
    for word in _WORD.findall(line):
        if lines[-1] and columns(lines[-1] + word) > width:
            lines.append(word.lstrip(" "))
        else:
            lines[-1] += word
    return lines


class TextLayout(Struct, frozen=True):
    """Each method gives whole lines, without the last newline."""

    width: int = 80
    colour: bool = False

    def paint(self, text: str, style: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self.colour and style and text else text

    def row(self, left: str, right: str, indent: int = 0, sign: str = "", style: str = "") -> str:
        """A title, and its points at the right edge."""
        margin = indent + (2 if sign else 0)
        first, *rest = _wrapped(one_line(left), self.width - margin - len(right) - 2)
        gap = " " * max(2, self.width - margin - columns(first) - len(right))
        lead = " " * indent + (self.paint(SIGNS[sign], sign) + " " if sign else "")
        lines = [lead + self.paint(first + gap + right, style), *(" " * margin + self.paint(x, style) for x in rest)]
        return "\n".join(lines)

    def check_row(self, check: CheckResult) -> str:
        style = "bold" if check.status in ("failed", "partial") else ""
        return self.row(check.title, fraction(check.points, check.max_points), 2, check.status, style)

    def prose(self, text: str, indent: int = 0, style: str = "") -> str:
        """Wrapped, apart from indented lines, which are aligned with each other."""
        lines = []
        for line in printable(text).strip("\n").split("\n"):
            lines += [line] if line[:1] in (" ", "\t") else _wrapped(line, self.width - indent)
        return "\n".join(" " * indent + self.paint(line, style) if line else "" for line in lines)

    def bullet(self, text: str, indent: int) -> str:
        return " " * indent + "- " + self.prose(text, indent + 2)[indent + 2 :]

    def command(self, label: str, command: str, indent: int) -> str:
        """Never wrapped, so that it can be pasted."""
        return " " * indent + label + " " + self.paint(one_line(command), "typed")

    def dialogue(self, steps: Sequence[Step], indent: int = 0) -> str:
        lines = []
        for step in steps:
            line = _STEP_FORMS[step.kind].format(printable(step.text))
            if step.marked:
                line = self.paint(line, "bold") + "      " + self.paint("<- here", "failed")
            else:
                line = self.paint(line, _STEP_STYLES.get(step.kind, ""))
            lines.append(" " * indent + line if line.strip(" ") else "")
        return "\n".join(lines)

    def finding(self, finding: Finding, indent: int) -> str:
        where = finding.where if finding.line > 0 or finding.place else finding.path
        lines = [self.prose(f"{where}: {finding.message}" if where else finding.message, indent)]
        if finding.source.strip():
            number = f"{finding.line} " if finding.line > 0 and not finding.place else ""
            source = printable(textwrap.dedent(shortened(finding.source, 400)).strip("\n"))
            for line in source.split("\n"):
                lines.append(" " * (indent + 2) + self.paint(f"{number}| ", "faint") + self.paint(line, "bold"))
                number = " " * len(number)
        if finding.advice:
            lines.append(self.prose(finding.advice, indent + 2))
        return "\n".join(lines)
