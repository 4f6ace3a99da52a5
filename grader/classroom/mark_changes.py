"""Whose marks moved since the last finished run, and why."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from grader.classroom.records import GradebookRow
from grader.result import Points

_KEY_CAUSES = {
    "work": "the submission changed",
    "assignment": "the assignment changed",
    "seed": "another seed",
    "language": "another --language",
    "isolation": "another sandbox",
    "grader": "another version of the grader",
    "tools": "another version of the language's tools",
    "data": "the submission's data files changed",
}
_STEP_CAUSES = {
    "manual": "manual marks",
    "override": "overrides",
    "mercy": "mercy deduction",
    "late": "late penalty",
    "deduction": "deductions",
    "extra": "extra credit",
    "adjustment": "adjustment",
}


@dataclass(frozen=True)
class MarkChange:
    student: str
    before: Points | None
    after: Points | None
    causes: tuple[str, ...]


def mark_changes(
    before: Sequence[GradebookRow], after: Sequence[GradebookRow], known_attempts: Callable[[str], Collection[str]]
) -> list[MarkChange]:
    """`known_attempts` gives the digests of a student's attempts that were there before this run."""
    earlier = {line.student: line for line in before}
    pairs = ((earlier[line.student], line) for line in after if line.student in earlier)
    return [
        MarkChange(new.student, old.total, new.total, _causes(old, new, known_attempts(new.student)))
        for old, new in pairs
        if _has_changed(old, new)
    ]


def _has_changed(old: GradebookRow, new: GradebookRow) -> bool:
    return (old.total, old.score, old.status) != (new.total, new.score, new.status)


def _causes(old: GradebookRow, new: GradebookRow, known_attempts: Collection[str]) -> tuple[str, ...]:
    causes = [cause for part, cause in _KEY_CAUSES.items() if getattr(old.key, part) != getattr(new.key, part)]
    if not (old.key.tools and new.key.tools) or old.key.work != new.key.work:
        # Other work may be in another language, and then the tools are no cause of their own.
        causes = [cause for cause in causes if cause != _KEY_CAUSES["tools"]]
    if old.key.work != new.key.work and old.key.work in known_attempts and new.key.work in known_attempts:
        causes = ["another attempt counts now", *(cause for cause in causes[1:] if cause != _KEY_CAUSES["data"])]
    if old.mend != new.mend:
        causes.append("the mended copy changed" if old.mend and new.mend else "mended" if new.mend else "mend undone")
    if old.status != new.status:
        causes.append(f"{old.status} -> {new.status}")
    else:
        causes += _differences(old.checks, new.checks, "none")
    steps = [{_STEP_CAUSES[kind]: points for kind, points in line.adjustments.items()} for line in (old, new)]
    return (*causes, *_differences(steps[0], steps[1], 0))


def _differences(old: dict[str, Points], new: dict[str, Points], absent: object) -> list[str]:
    pairs = ((name, old.get(name, absent), new.get(name, absent)) for name in {**old, **new})
    return [f"{name} {before} -> {after}" for name, before, after in pairs if before != after]
