"""One student's feedback as a web page that needs no other file and no network."""

import shlex
from collections.abc import Iterator

import msgspec
from markupsafe import Markup

from grader.reports import feedback
from grader.reports.class_diagram import class_diagram
from grader.reports.disclosure import for_student
from grader.reports.escaping import printable
from grader.reports.source_listing import anchors, listings, unplaced_comments
from grader.reports.step_table import step_rows
from grader.reports.templating import inline_script, render
from grader.result import Result

MOST_BYTES_OF_STEPS = 500_000


def student_page(result: Result, *, show_hidden: bool = False, replay_prefix: str = "") -> str:
    """`show_hidden` releases the details of hidden checks. The instructor's flags are never on this page."""
    if not show_hidden:
        result = for_student(result)
    files = listings(result)
    adjustments = result.marking.adjustments if result.marking else ()
    page = render(
        "pages/student.html.j2",
        result=result,
        entries=feedback.entries(result),
        outcomes=feedback.outcome_totals(result) if result.status == "graded" else [],
        marks={step.item: step for step in adjustments if step.item},
        files=files,
        walks=dict(_step_viewers(result)),
        script=inline_script("pages/steps.js"),
        anchors=anchors(files),
        unplaced=unplaced_comments(result, files),
        diagram=class_diagram(result.classes),
        replay_prefix=replay_prefix or f"grader replay {shlex.quote(result.assignment)} .",
    )
    return printable(page.replace("\r\n", "\n"))


def _step_viewers(result: Result) -> Iterator[tuple[str, Markup]]:
    """The steps of each check that has some, as far as there is room."""
    room = MOST_BYTES_OF_STEPS
    for check in (check for check in result.checks if check.steps):
        rows = step_rows(check.steps, result.sources)
        steps = [
            msgspec.to_builtins(row.step)
            | {"where": row.where, "changed": row.changed, "effects": row.effects}
            | {"variables": list(row.step.variables.items())}
            for row in rows
        ]
        walk = render("pages/steps.html.j2", rows=rows, steps=_printable(steps))
        if (size := len(walk.encode(errors="replace"))) <= room:
            room -= size
            yield check.id, Markup(walk)


def _printable(data: object) -> object:
    """JSON escapes the characters that `printable` looks for, so they are spelt out before that."""
    if isinstance(data, dict):
        return {key: _printable(value) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return list(map(_printable, data))
    return printable(data) if isinstance(data, str) else data
