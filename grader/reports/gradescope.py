"""A Result as Gradescope's results.json."""

import json

from grader.phrasing import counted
from grader.reports import feedback
from grader.reports.disclosure import for_student
from grader.reports.escaping import printable
from grader.reports.terminal import check_text, status_text
from grader.result import CheckResult, Result

_LONGEST_OUTPUT = 50_000
_STAND_IN = "Gradescope needs a number, so it shows 0 for now. Ask your instructor to run the autograder again."


def gradescope_results(result: Result, *, replay_prefix: str) -> str:
    """Students read this file, so hidden checks show only their marks, and only once grades are published.

    Gradescope requires a score, so a fault of ours has a 0 there, with words that say it is no mark.
    """
    shown = for_student(result)
    parts = [status_text(shown), *shown.notes, feedback.withheld_sentence(shown)]
    parts[:0] = [feedback.UNTOUCHED] * shown.untouched
    if hidden := sum(check.hidden for check in shown.checks):
        parts.append(f"You will see the marks of {counted(hidden, 'hidden check')} when grades are published.")
    results: dict[str, object] = {**_output("\n\n".join(filter(None, parts))), "visibility": "visible"}
    for_staff = {"isolation": result.isolation}
    if shown.status == "error":
        fault = {"name": "Not graded: the grader had a fault", "status": "failed", "visibility": "visible"}
        results["score"] = 0
        results["tests"] = [{**fault, **_output(f"{status_text(shown)}\n\n{_STAND_IN}")}]
        for_staff |= {"status": "error", "message": printable(result.message)}
    else:
        results["score"] = shown.score
        results["tests"] = [_test(entry.check, shown, replay_prefix) for entry in feedback.entries(shown)]
    return json.dumps({**results, "stdout_visibility": "hidden", "extra_data": for_staff}, indent=2) + "\n"


def _test(check: CheckResult, result: Result, replay_prefix: str) -> dict[str, object]:
    return {
        "name": printable(check.title),
        "name_format": "text",
        "score": check.points,
        "max_score": check.max_points,
        "status": "passed" if check.status == "passed" else "failed",
        "visibility": "after_published" if check.hidden else "visible",
        **_output(feedback.VERDICTS[result.status] or check_text(check, replay_prefix)),
    }


def _output(text: str) -> dict[str, str]:
    return {"output": feedback.shortened(printable(text), _LONGEST_OUTPUT), "output_format": "text"}
