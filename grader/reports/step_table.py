"""The steps of a failing case as rows that say what each line did, for the page and the terminal."""

from collections.abc import Sequence

from msgspec import Struct

from grader.reports.feedback import shortened
from grader.result import Source, TraceStep

_LONGEST_SOURCE = 200
_MOST_PRINTED_LINES = 3


class StepRow(Struct, frozen=True):
    step: TraceStep
    where: str
    source: str
    changed: tuple[str, ...]
    """The variables that are new, or that differ from the last step of the same call."""
    effects: tuple[str, ...]
    """What else it did, such as `prints "5"`."""


def step_rows(steps: Sequence[TraceStep], sources: Sequence[Source]) -> list[StepRow]:
    texts = {source.path: source.text.split("\n") for source in sources}
    names_files = len({step.path for step in steps if step.path}) > 1
    known: dict[tuple[str, ...], dict[str, str]] = {}
    rows = []
    for step, following in zip(steps, [*steps[1:], None], strict=True):
        if not step.path:
            known.clear()
            rows.append(StepRow(step, "", "", (), (step.note,)))
            continue
        known = {calls: values for calls, values in known.items() if calls == step.calls[: len(calls)]}
        before, known[step.calls] = known.get(step.calls, {}), step.variables
        changed = tuple(name for name, value in step.variables.items() if before.get(name) != value)
        where = f"{step.path.rpartition('/')[2]}, " * names_files + (step.place or f"line {step.line}")
        source = "".join(texts.get(step.path, [])[step.line - 1 : step.line]).strip()
        rows.append(StepRow(step, where, shortened(source, _LONGEST_SOURCE), changed, _effects(step, following)))
    return rows


def _effects(step: TraceStep, following: TraceStep | None) -> tuple[str, ...]:
    lines = step.printed.removesuffix("\n").split("\n") if step.printed else []
    effects = [f'prints "{shortened(line, 100)}"' if line else "prints a line break" for line in lines]
    if len(effects) > _MOST_PRINTED_LINES + 1:
        effects[_MOST_PRINTED_LINES:] = [f"prints {len(effects) - _MOST_PRINTED_LINES} more lines"]
    effects += [f'reads "{line}"' for line in step.typed.splitlines()[:_MOST_PRINTED_LINES]]
    if following and following.calls[:-1] == step.calls and following.calls and not step.note:
        effects.append(f"calls {following.calls[-1]}")
    return tuple(filter(None, [*effects, step.note]))
