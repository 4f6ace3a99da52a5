"""A Result under GitHub Actions: annotations, a job summary, and a log that student text cannot command."""

import posixpath
import re
import secrets
from collections.abc import Iterator

from grader.reports import feedback
from grader.reports.escaping import fence_for, printable
from grader.reports.templating import render
from grader.reports.terminal import check_text, status_text
from grader.reports.text_layout import one_line, without_commands
from grader.result import Finding, Result

_MOST_ANNOTATIONS = 10  # of each level in a step
_LONGEST_ANNOTATION = 3500
# A summary past 1 MiB is dropped whole. A character takes up to 4 bytes, and a block's two fences may match its length.
_SUMMARY_CHARACTERS = 75_000
_ESCAPES = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_TEXT = str.maketrans(_ESCAPES)
_IN_PROPERTY = str.maketrans(_ESCAPES | {":": "%3A", ",": "%2C"})


def guarded(text: str) -> str:
    """The runner obeys no command inside, so print annotations outside."""
    token = secrets.token_hex(16)
    body = text.removesuffix("\n")
    return f"::stop-commands::{token}\n{body}\n::{token}::\n"


def annotations(result: Result, *, root: str = "") -> str:
    """Workflow commands, one a line. `root` is the submission's folder, from the top of the repository."""
    problems = list(_problems(result))
    lines = [_command("error", title, text, finding, root) for title, text, finding in problems[:_MOST_ANNOTATIONS]]
    if more := len(problems[_MOST_ANNOTATIONS:]):
        lines.append(_command("notice", "More to fix", f"The job summary has {more} more.", None, root))
    return "".join(lines)


def _problems(result: Result) -> Iterator[tuple[str, str, Finding | None]]:
    """Every check has its turn before any has a second, as only the first few are shown."""
    if result.status == "build_failed" and result.build_errors:
        yield from (("Does not build", _finding_text(finding), finding) for finding in result.build_errors)
    elif result.status != "graded":
        title = "Grader fault" if result.status == "error" else "Not graded"
        yield title, "\n".join(feedback.verdict(result)), None
    else:
        ids = {check.id for check in result.checks}
        entries = [e for e in feedback.entries(result) if e.check.status != "passed" and e.check.blocked_by not in ids]
        for entry in entries:
            check = entry.check
            title = f"{check.title} ({feedback.fraction(check.points, check.max_points)})"
            yield title, check_text(check, "") or check.title, check.findings[0] if check.findings else None
        for entry in entries:
            yield from ((entry.check.title, _finding_text(finding), finding) for finding in entry.findings[1:])


def _finding_text(finding: Finding) -> str:
    place = f"{finding.place}: " if finding.place else ""
    return f"{place}{finding.message}\n{finding.advice}".strip()


def _command(level: str, title: str, text: str, finding: Finding | None, root: str) -> str:
    properties = {}
    if finding and finding.path:
        properties["file"] = posixpath.normpath(posixpath.join(root.replace("\\", "/"), finding.path))
        # A notebook's line numbers count its cells' code, not the lines of its file.
        if finding.line > 0 and not finding.place:
            properties["line"] = str(finding.line)
    properties["title"] = title
    listed = ",".join(f"{key}={_escaped(value, _IN_PROPERTY)}" for key, value in properties.items())
    return f"::{level} {listed}::{_escaped(text, _IN_TEXT)}\n"


def _escaped(text: str, table: dict[int, str]) -> str:
    return without_commands(feedback.shortened(printable(text), _LONGEST_ANNOTATION)).translate(table)


def job_summary(result: Result, *, replay_prefix: str) -> str:
    """Markdown. Student text is only ever inside a code fence that is longer than any run of backticks in it."""
    entries = feedback.entries(result)
    explained = [entry.check for entry in entries if entry.has_feedback]
    share = _SUMMARY_CHARACTERS // (len(explained) + 2)
    return render(
        "ci/job_summary.md.j2",
        result=result,
        entries=entries,
        status=_fenced(status_text(result), share),
        details=[(check, _fenced(check_text(check, replay_prefix), share)) for check in explained],
        notes=_fenced("\n".join([*[feedback.UNTOUCHED] * result.untouched, *result.notes]), share),
        inline=_escape_markdown,
        feedback=feedback,
    )


def _escape_markdown(text: str) -> str:
    return re.sub(r"[\\`*_{}\[\]<>()#|~&!$@:]", r"\\\g<0>", one_line(text))


def _fenced(text: str, limit: int) -> str:
    if not text:
        return ""
    text = feedback.shortened(printable(text), limit)
    fence = fence_for(text)
    return f"{fence}text\n{text}\n{fence}"
