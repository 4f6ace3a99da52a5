"""Finds in a trace the line that printed the wrong text, returned the wrong value, or ended too soon."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct
from msgspec.structs import replace

from grader.api.scorecard import CaughtFailure
from grader.compare.text_assertions import expect_text
from grader.intake.submission import SourceFile
from grader.languages.capabilities import Traces
from grader.result import Finding
from grader.running import events
from grader.running.events import TraceEvent
from grader.running.failures import Failure, ProgramFault, RanAway, Thrown
from grader.running.run import Launch, Reply, screen_text
from grader.running.run_script import Script
from grader.running.tracing import was_cut
from grader.suites.failure_context import SuiteScene

LONGEST_QUOTED = 60
LONGEST_MATCHED = 30
"""A host shortens a long text that is returned."""
Pointer = tuple[TraceEvent, str]
"""An event, and what is said of its line."""


class FailingLine(Struct, frozen=True):
    finding: Finding
    number: int
    """Of the step in which it happened."""


@dataclass
class _PrintedLine:
    reply: int
    text: str = ""
    pieces: list[tuple[int, TraceEvent]] = field(default_factory=list)
    """Each print that had a part in it, with the column at which that part starts."""

    def pointer(self, column: int) -> Pointer:
        at = max(index for index, (start, _) in enumerate(self.pieces) if start <= column)
        start, event = self.pieces[at]
        piece = self.text[start : self.pieces[at + 1][0] if self.pieces[at + 1 :] else None]
        what = _quoted(piece) if piece.strip(" ") else "A space" if piece else "A line break"
        what = what if self.text.strip(" \t") else "A blank line"
        return event, f"{what} was {'logged' if event.kind == 'log' else 'printed'} here"


def failing_line(
    failure: CaughtFailure, replies: Sequence[Reply], files: Mapping[str, SourceFile], language: Traces
) -> FailingLine | None:
    """Whatever is said of the line was seen to happen. A crash and a runaway come with their own lines."""
    error, script = failure.error, failure.script
    if isinstance(error, Thrown | RanAway) and error.findings:
        return None
    if not script:
        found = None if was_cut(replies) else _in_a_test(failure, replies, files, language)
    elif isinstance(error, Failure) and error.wrong_line is not None:
        found = _wrong_print(error, replies, script.latest)
        if not (found or isinstance(script.start, Launch) or was_cut(replies)):
            found = _returned_text(error.wrong_line, replies[script.latest :], files, language)
        if isinstance(script.start, Launch) and _is_only_unfinished(error, replies) and not was_cut(replies):
            found = (
                _stopped(replies[-1], files) if isinstance(replies[-1].ending, events.Value | events.Exit) else found
            )
    elif was_cut(replies):
        found = None
    elif isinstance(script.start, Launch) or isinstance(error, ProgramFault):
        found = _in_a_dialogue(error, replies, script, files)
    elif script.answer is None:
        found = _among_unseen_calls(replies[script.latest :], files, language, str(error))
    else:
        found = _returned(replies[script.answer].traced, files, language, str(error))
    if not found or found[0].origin not in files or not found[0].line:  # An empty file has no line.
        return None
    event, message = found
    return FailingLine(files[event.origin].finding(event.line, message), event.number)


def _quoted(text: str) -> str:
    shown = "".join(one if one.isprintable() else ascii(one)[1:-1] for one in text.strip(" "))
    return f'"{shown[:LONGEST_QUOTED]}{"..." * (len(shown) > LONGEST_QUOTED)}"'


def _printed_lines(replies: Sequence[Reply], *, as_a_whole: bool = False) -> Iterator[_PrintedLine]:
    """The lines of each reply. In the output as a whole, a prompt and what follows the input are one line."""
    line = _PrintedLine(0)
    for index, reply in enumerate(replies):
        line.reply = index
        for event in (event for event in reply.traced if event.kind in ("output", "log")):
            parts = screen_text(event.text.encode()).replace("\r", "\n").split("\n")
            for number, part in enumerate(parts, 1):
                is_same_print = line.pieces and line.pieces[-1][1].place == event.place
                if (part or number < len(parts)) and not is_same_print:
                    line.pieces.append((len(line.text), event))
                line.text += part
                if number < len(parts):
                    yield line
                    line = _PrintedLine(index)
        if line.pieces and (not as_a_whole or index == len(replies) - 1):
            yield line
            line = _PrintedLine(index)


def _wrong_print(error: Failure, replies: Sequence[Reply], latest: int) -> Pointer | None:
    """Of several lines with that text, it is the one that the comparison stopped at, or else the one that is marked."""
    equal, whole = (
        [line for line in _printed_lines(replies, as_a_whole=one) if line.text.rstrip(" \t") == error.wrong_line]
        for one in (False, True)
    )
    recent = [line for line in equal if line.reply >= latest]
    among = next((one for one in (recent, whole, equal) if error.wrong_at and len(one) == error.wrong_at.of), None)
    if among and error.wrong_at:
        return among[error.wrong_at.which].pointer(error.wrong_at.column)
    line = next(iter(recent or reversed(equal or whole)), None)
    return line.pointer(len(line.text) - len(line.text.lstrip())) if line else None


def _is_only_unfinished(error: Failure, replies: Sequence[Reply]) -> bool:
    """Whether all that was printed is right, and it stops in the middle of a line."""
    last_line = "".join(reply.text for reply in replies).rpartition("\n")[2].rstrip(" \t")
    return bool(
        last_line and error.wrong_at and last_line == error.wrong_line and error.wrong_at.column >= len(last_line)
    )


def _in_a_dialogue(
    error: AssertionError, replies: Sequence[Reply], script: Script, files: Mapping[str, SourceFile]
) -> Pointer | None:
    """Where no line is named: the line that the message quotes, the only print of the reply, or where it stopped."""
    if isinstance(error, ProgramFault) or (isinstance(error, Failure) and error.expected is not None):
        return _stopped(replies[-1], files)
    printed = [line for line in _printed_lines(replies) if line.reply >= script.latest and line.text.strip()]
    named = [line for line in printed if any(f"{mark}{line.text.strip()}{mark}" in str(error) for mark in "\"'")]
    sources = {event.place[1:] for line in printed for _, event in line.pieces}
    if len(named) == 1 or (len(sources) == 1 and not isinstance(error, Failure)):
        return (named or printed)[0].pointer(0)
    return None if printed or isinstance(error, Failure) else _stopped(replies[-1], files)


def _stopped(reply: Reply, files: Mapping[str, SourceFile]) -> Pointer | None:
    if isinstance(reply.ending, events.Wait):
        waits = [event for event in reply.traced if event.kind == "wait"]
        return (waits[-1], "The program was waiting for input here") if waits else None
    steps = [event for event in reply.traced if event.is_step and event.origin in files]
    if not steps or not isinstance(reply.ending, events.Value | events.Exit):
        return None
    # A closing brace, or the call of the main function, would tell the student nothing.
    lines = [one for one in steps if one.kind == "line" and re.search(r"\w", _source(one, files))]
    last = lines[-1] if lines and steps[-1].variables is not None else steps[-1]
    return last, "The program ended after this line"


def _in_a_test(
    failure: CaughtFailure, replies: Sequence[Reply], files: Mapping[str, SourceFile], language: Traces
) -> Pointer | None:
    """The print of the text that the test compared, or else the end of the call that its failed line is about."""
    scene, message = failure.scene, str(failure.error)
    if not isinstance(scene, SuiteScene) or isinstance(replies[-1].ending, events.Exit):
        return _stopped(replies[-1], files)
    expected, actual = scene.compared or ("", "")
    traced = [event for reply in replies for event in reply.traced]
    printed = "".join(event.text for event in traced if event.kind == "output")
    if actual.strip() and actual.strip() in printed:
        try:
            expect_text(actual, expected, "exact")
        except Failure as difference:
            if found := _wrong_print(difference, replies, 0):
                return found
    steps = [event for event in traced if event.is_step]
    ends = [at for at, one in enumerate(steps) if one.depth == 1 and one.kind in ("return", "end") and one.calls]
    shown = [set(re.findall(r"\w+", step.text)) if step.kind == "call" else set() for step in scene.shown]

    def likelihood(at: int) -> tuple[object, ...]:
        name, gives_actual = steps[at].calls[-1].rpartition(" ")[2], steps[at].text.strip("\"'") == actual.strip("\"'")
        on_the_line = any(name in words for words in shown[scene.failed_at :])
        return gives_actual and bool(actual), on_the_line, any(name in words for words in shown), at

    if ends and steps[-1].variables is not None:  # Otherwise the last calls were not described.
        steps = steps[: max(ends, key=likelihood) + 1]
    return _returned(steps, files, language, message)


def _calls(replies: Sequence[Reply]) -> Iterator[list[TraceEvent]]:
    """The steps of each call that the check made, as far as they were described. The last is its `return`."""
    steps: list[TraceEvent] = []
    for event in (event for reply in replies for event in reply.traced if event.is_step):
        steps.append(event)
        # A step that is not described may have no depth. It is reported only as the last of a reply.
        if event.depth <= 1 and event.kind in ("return", "end") and event.calls:
            yield steps
            steps = []


def _returned_text(
    line: str, replies: Sequence[Reply], files: Mapping[str, SourceFile], language: Traces
) -> Pointer | None:
    """A wrong text that was never printed: where the latest call that gave it returned."""
    start = line.strip()[:LONGEST_MATCHED]
    giving = [steps for steps in _calls(replies) if start and start in steps[-1].text]
    return _returned(giving[-1], files, language, "") if giving else None


def _among_unseen_calls(
    replies: Sequence[Reply], files: Mapping[str, SourceFile], language: Traces, message: str
) -> Pointer | None:
    """The transcript lacks quiet calls and the results of many. So only a function that the message names counts."""
    words = set(re.findall(r"\w+", message))
    named = [steps for steps in _calls(replies) if steps[-1].calls[-1] in words]
    if not named:
        return None
    name = named[-1][-1].calls[-1]
    named = [steps for steps in named if steps[-1].calls[-1] == name]
    is_the_one = list(_calls(replies[-1:])) == named[-1:] or len({steps[-1].text for steps in named}) == 1
    if is_the_one and named[-1][-1].text.strip("\"'") in message:
        return _returned(named[-1], files, language, message)
    ends = [end[0] for steps in named if (end := _returned(steps, files, language, message))]
    has_results = any(end.kind == "return" and end.text != language.result_without_return for end in ends)
    if has_results and len({(end.origin, end.line) for end in ends}) == 1:
        return ends[-1], f"Each call of {name} returned here"
    return None


def _returned(
    traced: Sequence[TraceEvent], files: Mapping[str, SourceFile], language: Traces, message: str
) -> Pointer | None:
    """Where the call ended whose last step is the last of these. `message` is what the student is told of it."""
    steps = [event for event in traced if event.is_step and event.origin in files]
    if not steps or (last := steps[-1]).kind not in ("return", "end") or not any(last.calls[-1:]):
        return None
    name = last.calls[-1]
    if last.kind == "end":
        return last, f"{name} ended here"
    # On its way out a `return` may pass through other lines, such as those of a `finally`.
    for event in [] if last.variables is None else reversed(steps[:-1]):
        if event.depth < last.depth or (event.depth == last.depth and event.kind != "line"):
            break
        if event.depth == last.depth and language.is_return(_source(event, files)):
            return replace(last, origin=event.origin, line=event.line), f"{name} returned {last.text} here"
    if last.text != language.result_without_return or "return" in _source(last, files):
        return last, f"{name} returned {last.text} here"
    is_about_that = last.text in message and last.variables is not None
    return last, f"{name} ended here" + f" without reaching a `return`, so it gave {last.text}" * is_about_that


def _source(event: TraceEvent, files: Mapping[str, SourceFile]) -> str:
    return files[event.origin].finding(event.line, "").source
