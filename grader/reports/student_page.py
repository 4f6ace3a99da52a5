"""One student's feedback as a web page that needs no other file, no network and no script."""

import shlex

from grader.reports import feedback
from grader.reports.class_diagram import class_diagram
from grader.reports.disclosure import for_student
from grader.reports.plain_text import printable
from grader.reports.source_listing import anchors, listings, unplaced_comments
from grader.reports.templating import render
from grader.result import Result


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
        anchors=anchors(files),
        unplaced=unplaced_comments(result, files),
        diagram=class_diagram(result.classes),
        replay_prefix=replay_prefix or f"grader replay {shlex.quote(result.assignment)} .",
    )
    return printable(page.replace("\r\n", "\n"))
