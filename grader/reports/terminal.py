"""A Result as text: for a terminal, and for the formats that carry plain text."""

import os
from collections.abc import Sequence
from typing import IO, Any

from grader.phrasing import counted
from grader.reports import feedback
from grader.reports.step_table import step_rows
from grader.reports.templating import render
from grader.reports.text_layout import TextLayout, columns, one_line, without_commands
from grader.result import CheckResult, Result, Source, Step, TraceStep

# After the first few, a compiler's errors are mostly echoes of those.
BUILD_ERRORS_SHOWN = 5
WIDEST_CODE = 48


def terminal_report(result: Result, *, replay_prefix: str, colour: bool, width: int = 80, heading: str = "") -> str:
    """Shows all that `result` holds: for a student's eyes, pass it through `disclosure.for_student` first."""
    entries = feedback.entries(result)
    text = render(
        "terminal/report.txt.j2",
        result=result,
        heading=heading or result.title or result.assignment,
        entries=entries,
        outcomes=feedback.outcome_totals(result) if result.status == "graded" else [],
        errors_shown=BUILD_ERRORS_SHOWN,
        replay_prefix=replay_prefix,
        layout=TextLayout(min(max(width, 40), 100), colour),
    )
    return without_commands(text)


def transcript_text(steps: Sequence[Step]) -> str:
    """Every step, however many; without a last newline."""
    return without_commands(TextLayout().dialogue(feedback.line_by_line(steps)))


def steps_text(steps: Sequence[TraceStep], sources: Sequence[Source]) -> str:
    """A table of the steps of a case; without a last newline."""
    table = [("Step", "Line", "Code", "What it did")]
    for number, row in enumerate(step_rows(steps, sources), 1):
        did = [*(f"{name} = {row.step.variables[name]}" for name in row.changed), *row.effects] or [""]
        did[-1] += "      <- here" * row.step.marked
        code = "  " * min(max(len(row.step.calls) - 1, 0), 6) + row.source
        code = code if len(code) <= WIDEST_CODE else f"{code[: WIDEST_CODE - 3]}..."
        table.append((str(number), row.where.replace("line ", "") if not row.step.place else row.where, code, did[0]))
        table += [("", "", "", more) for more in did[1:]]
    cells = [list(map(one_line, row)) for row in table]
    widths = [max(columns(row[index]) for row in cells) for index in range(3)]
    padded = (
        [cell + " " * (width - columns(cell)) for cell, width in zip(row, [*widths, 0], strict=True)] for row in cells
    )
    return without_commands("\n".join("  ".join(row).rstrip() for row in padded))


def check_text(check: CheckResult, replay_prefix: str) -> str:
    """One check's whole feedback, without its title or a last newline. Empty if there is nothing to say."""
    entry = feedback.full_entry(check)
    text = render("terminal/entry.txt.j2", entry=entry, indent=0, replay_prefix=replay_prefix, layout=TextLayout())
    return without_commands(text.strip("\n"))


def status_text(result: Result) -> str:
    """Why nothing was graded, with the build's errors; without a last newline. Empty for a graded Result."""
    text = render("terminal/status.txt.j2", result=result, errors_shown=BUILD_ERRORS_SHOWN, layout=TextLayout())
    return without_commands(text.strip("\n"))


def changes_text(before: Result, after: Result) -> str:
    """What was fixed or broken since the last save; without a last newline."""
    if after.status != "graded":
        return f"Since the last save: {_describe_failed_build(before, after)}"
    lines = ["  ✓ Your program builds now."] if before.status == "build_failed" else []
    earlier = {check.id: check for check in before.checks} if before.status == "graded" else {}
    for check in after.checks:
        if check.id in earlier and (change := _describe_change(earlier[check.id], check)):
            lines.append(f"  {change}: {one_line(check.title)}")
    if before.score is not None and before.score != after.score:
        lines.append(f"  Your score went from {before.score} to {after.score}.")
    if not lines:
        return "Since the last save: no check changed."
    return without_commands("\n".join(["Since the last save:", *lines]))


def _describe_failed_build(before: Result, after: Result) -> str:
    if after.status == "error":
        return "the grader had a fault of its own, so there is nothing to compare."
    if after.status == "no_submission":
        return "we found nothing to grade."
    if before.status != "build_failed":
        return "your program does not build."
    was, now = len(before.build_errors), len(after.build_errors)
    progress = f" ({counted(now, 'error')} now, {was} before)" if was != now else ""
    return f"your program still does not build{progress}."


def _describe_change(before: CheckResult, after: CheckResult) -> str:
    if (before.status == "passed") != (after.status == "passed"):
        if after.status == "passed":
            return "✓ Fixed"
        return "- Blocked" if after.status == "blocked" else "✗ Broken"
    if before.points != after.points:
        return f"~ {'Better' if after.points > before.points else 'Worse'} ({before.points} to {after.points})"
    if (before.status == "blocked") != (after.status == "blocked"):
        return "- Blocked" if after.status == "blocked" else "✗ Runs now, but fails"
    return ""


def wants_colour(stream: IO[Any] | None) -> bool:
    if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb":
        return False
    # Windows' old console prints colour codes as they are; its newer terminals name themselves.
    if os.name == "nt" and not any(name in os.environ for name in ("WT_SESSION", "TERM", "TERM_PROGRAM")):
        return False
    return stream is not None and not stream.closed and stream.isatty()
