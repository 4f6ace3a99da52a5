"""A Result as JUnit XML, for GitLab and other CI systems."""

from dataclasses import dataclass
from typing import Literal

from grader.reports.escaping import printable
from grader.reports.feedback import VERDICTS, fraction, shortened
from grader.reports.templating import render
from grader.reports.terminal import check_text, status_text
from grader.result import CheckResult, Result

_LONGEST_BODY = 50_000  # GitLab drops a report of 30 MB.


@dataclass(frozen=True)
class _Case:
    name: str
    element: Literal["", "failure", "error"] = ""
    type: str = ""
    message: str = ""
    body: str = ""
    file: str = ""


def junit_xml(result: Result, *, replay_prefix: str) -> str:
    """One test case for each check. A blocked one fails: skipping it would show green where points are lost."""
    if result.status == "error" or (result.status != "graded" and not result.checks):
        element: Literal["failure", "error"] = "error" if result.status == "error" else "failure"
        body = shortened(status_text(result), _LONGEST_BODY)
        cases = [_Case("grading", element, result.status, VERDICTS[result.status], body)]
    else:
        cases = [_case(check, result, replay_prefix) for check in result.checks]
    xml = printable(render("ci/junit.xml.j2", result=result, cases=cases))
    # GitLab links any file that is named in this way.
    return xml.replace("[[ATTACHMENT|", "[[ATTACHMENT\\|")


def _case(check: CheckResult, result: Result, replay_prefix: str) -> _Case:
    name = f"{check.id}: {check.title}"  # GitLab drops repeated names, and only the id is sure to be unique.
    if check.status == "passed":
        return _Case(name)
    text = status_text(result) or check_text(check, replay_prefix)
    message = VERDICTS[result.status] or check.message.strip().partition("\n")[0] or text or check.status
    body = shortened(f"{fraction(check.points, check.max_points)} points\n\n{text}", _LONGEST_BODY)
    findings = check.findings or result.build_errors
    return _Case(
        name, "failure", check.status, shortened(message, 300), body, findings[0].path[:1000] if findings else ""
    )
