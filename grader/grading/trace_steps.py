"""Makes the steps that a student reads from the events of a trace. A long run keeps its start and its end."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

import msgspec

from grader.grading.failing_line import FailingLine
from grader.intake.submission import SourceFile
from grader.phrasing import counted
from grader.result import TraceStep
from grader.running import events
from grader.running.events import TraceEvent
from grader.running.failures import ProgramFault, Thrown
from grader.running.run import Reply, screen_text

FOLDS_FROM = 60
TURNS_KEPT = 2
"""At each end of a loop."""
DEEPEST_LOOP = 10
MOST_STEPS = 200
LONGEST_PRINT = 8000
MOST_CHARACTERS = 50_000
_NOTES = {"return": "returns {}", "yield": "yields {}", "end": "", "raise": ""}


@dataclass
class _Row:
    """A step in the making. One without an event stands for steps that are left out."""

    event: TraceEvent | None
    call: object = None
    """The same for all the steps of one call."""
    variables: dict[str, str] = field(default_factory=dict)
    printed: str = ""
    typed: str = ""
    note: str = ""
    resumes: bool = False
    """It is the rest of a line that has made a call, or read some input."""
    left_out: int = 0
    marked: bool = False
    number: int = 0
    """Of its first step."""

    @property
    def calls(self) -> list[str]:
        return self.event.calls if self.event else []

    @property
    def line(self) -> int:
        return self.event.line if self.event else 0


class _Rows:
    """A host reports a line before it runs. A student wants to see what it did, which the events after it show."""

    def __init__(self) -> None:
        self.rows: list[_Row] = []
        self.running: dict[int, _Row] = {}
        """The line that each call is at, by its depth."""
        self._number, self._is_cut = 0, False
        self._before_gap: dict[object, object] = {}
        """A loop may go on past steps that were not described, and is then folded as one."""

    def add(self, event: TraceEvent) -> None:
        is_described = event.is_step and event.variables is not None
        if not self._is_cut and (missed := max(event.number - self._number - is_described, 0)):
            if not self.rows or self.rows[-1].event:
                self.rows.append(_Row(None, number=self._number + 1))
            self.rows[-1].left_out += missed
            self._before_gap |= {(depth, *row.calls): row.call for depth, row in self.running.items()}
            self.running.clear()
        self._number = event.number
        if is_described:
            self._step(event, event.variables or {})
        elif event.kind in ("output", "input"):
            self._text(event)

    def cut(self, *, is_stopped: bool) -> None:
        """The host has stopped following the program, and now reports only what it prints."""
        gap = self.rows.pop() if self.rows and not self.rows[-1].event else _Row(None, number=self._number)
        note = "And so on, until we stopped it." if is_stopped else "The rest of the run is too long to follow."
        self.rows.append(_Row(None, printed="" if is_stopped else gap.printed, note=note, number=gap.number))
        self.running.clear()
        self._is_cut = True

    def _step(self, event: TraceEvent, variables: dict[str, str]) -> None:
        self.running = {depth: row for depth, row in self.running.items() if depth <= event.depth}
        row = self.running.pop(event.depth, None)
        row = row if row and row.calls == event.calls else None
        ends_it = bool(row and row.line == event.line and event.kind != "line")
        if row:
            after = row.variables | variables  # A variable of a block is gone once its last line has run.
            if row is not self.rows[-1] and (after != row.variables or (ends_it and event.text)):
                row = self._resumed(row)
            row.variables = after if row is self.rows[-1] else row.variables
        call = row.call if row else self._before_gap.pop((event.depth, *event.calls), object())
        if not (row and ends_it) and (event.kind == "line" or event.text):
            self.rows.append(row := _Row(event, call, variables, number=event.number))
        if row and event.kind == "line":
            self.running[event.depth] = row
        elif row:
            row.note = _NOTES[event.kind].format(event.text)

    def _text(self, event: TraceEvent) -> None:
        depth = max((at for at, row in self.running.items() if row.line == event.line), default=0)
        row = self.running.get(depth) or (self.rows[-1] if self.rows else None)
        if row is None:
            self.rows.append(row := _Row(None))
        elif row is not self.rows[-1] or (row.typed and event.kind == "output" and row.event):
            row = self._resumed(row)
            if depth:
                self.running[depth] = row
        if event.kind == "output":
            row.printed += event.text
        elif row.event:
            row.typed += event.text

    def _resumed(self, row: _Row) -> _Row:
        self.rows.append(_Row(row.event, row.call, row.variables, resumes=True, number=self._number))
        return self.rows[-1]


def steps_of(
    replies: Sequence[Reply], files: Mapping[str, SourceFile], found: FailingLine | None, error: AssertionError
) -> tuple[TraceStep, ...]:
    made = _Rows()
    for reply in replies:
        for event in reply.traced:
            if event.origin in files if event.is_step else event.kind in ("output", "input", "wait"):
                made.add(event)
            elif event.kind == "cut":
                made.cut(is_stopped=isinstance(error, ProgramFault) and error.ran_away)
        if not isinstance(reply.ending, events.Wait | events.Callback):
            made.running.clear()
    if not any(row.event for row in made.rows):
        return ()
    _mark(made.rows, files, found, error)
    rows = list(_folded(made.rows)) if len(made.rows) > FOLDS_FROM else made.rows
    most = MOST_STEPS
    while size_of(steps := _finished(rows, files, most)) > MOST_CHARACTERS and most > 10:
        most //= 2
    return steps


def size_of(steps: Sequence[TraceStep]) -> int:
    return len(msgspec.json.encode(steps))


def _mark(rows: list[_Row], files: Mapping[str, SourceFile], found: FailingLine | None, error: AssertionError) -> None:
    """Mark the step in which it went wrong, unless that is among those left out."""
    crash = error if isinstance(error, Thrown) and error.findings else None
    if not (finding := found.finding if found else crash and crash.findings[0]):
        return
    for row in (row for row in reversed(rows) if not found or row.number <= found.number):
        if not row.event:
            return
        if (files[row.event.origin].path, row.line) == (finding.path, finding.line):
            row.marked, row.note = True, f"crashes with {crash.kind}" if crash else row.note
            return


def _folded(rows: Sequence[_Row], nesting: int = 0) -> Iterator[_Row]:
    """A loop shows as a line that one call comes to again and again."""
    visits: dict[object, list[int]] = {}
    for index, row in enumerate(rows):
        if row.event and not row.resumes and nesting < DEEPEST_LOOP:
            visits.setdefault((row.call, row.line), []).append(index)
    at = 0
    while at < len(rows):
        starts = [index for index in visits.get((rows[at].call, rows[at].line), ()) if index >= at]
        turns = [rows[start:end] for start, end in pairwise(starts)] if starts[:1] == [at] else []
        hidden: list[_Row] = []
        for index, turn in enumerate(turns):
            is_kept = not TURNS_KEPT <= index < len(turns) - TURNS_KEPT or any(row.marked for row in turn)
            if is_kept or len(turns) <= 2 * TURNS_KEPT + 1:
                yield from [_left_out(hidden, "More turns of this loop")] if hidden else ()
                yield from (turn[0], *_folded(turn[1:], nesting + 1))
                hidden = []
            else:
                hidden += turn
        at = starts[-1] if turns else at
        yield rows[at]
        at += 1


def _left_out(rows: Sequence[_Row], note: str = "") -> _Row:
    count = sum(row.left_out if not row.event else 1 for row in rows)
    note = note if all(row.event for row in rows) else ""  # We do not know what the others were.
    return _Row(None, printed="".join(row.printed for row in rows), note=note, left_out=count)


def _finished(rows: Sequence[_Row], files: Mapping[str, SourceFile], most: int) -> tuple[TraceStep, ...]:
    marked = next((index for index, row in enumerate(rows) if row.marked), len(rows))
    near = {*range(most // 3), *range(marked - most // 3, marked + 3), *range(len(rows) - most // 3, len(rows))}
    kept: list[_Row] = []
    for index, row in enumerate(rows):
        if row.left_out and kept and kept[-1].left_out:
            kept[-1] = _left_out([kept[-1], row])
        elif len(rows) <= most or index in near:
            kept.append(row)
        else:
            kept.append(_left_out([kept.pop(), row] if kept[-1].left_out else [row]))
    return tuple(_step(replace(row, printed=_shortened(row.printed, most)), files) for row in kept)


def _shortened(printed: str, most: int) -> str:
    text, half = screen_text(printed.encode()), LONGEST_PRINT * most // MOST_STEPS // 2
    return text if len(text) <= 2 * half else f"{text[:half]}\n… (more output) …\n{text[-half:]}"


def _step(row: _Row, files: Mapping[str, SourceFile]) -> TraceStep:
    if not row.event:
        left_out = f"{counted(row.left_out, 'step')} {'is' if row.left_out == 1 else 'are'} left out."
        note = ": ".join(filter(None, [row.note, left_out * bool(row.left_out)]))
        return TraceStep(printed=row.printed, note=note)
    file, line = files[row.event.origin], row.event.line
    calls = ("…",) * (row.event.depth > len(row.event.calls)) + tuple(filter(None, row.event.calls))
    place = file.finding(line, "").place
    return TraceStep(file.path, line, place, calls, row.variables, row.printed, row.typed[:200], row.note, row.marked)
