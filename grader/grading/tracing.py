"""One more run of a failing case, after the marks are settled, which shows the lines that the program went through."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

from msgspec.structs import replace

from grader.api.built_submission import BuiltSubmission
from grader.api.scorecard import CaughtFailure
from grader.assignment.model import Check
from grader.grading.failing_line import FailingLine, failing_line
from grader.grading.trace_steps import size_of, steps_of
from grader.intake.submission import SourceFile
from grader.languages.capabilities import Traces
from grader.result import CheckResult, TraceStep
from grader.running.failures import Blocked, ProgramFault
from grader.running.run import Reply
from grader.running.run_script import Script
from grader.running.tracing import Windows, run_again, traced, was_cut
from grader.suites.failure_context import SuiteScene

START = (1, 300)
STEPS_BEFORE_THE_END = 150
MOST_WITH_STEPS = 5
"""So many of a submission's failures keep their steps. `grader replay --steps` has those of the others."""
MOST_CHARACTERS = 120_000
_NO_STEPS_TO_SEE = ("died", "stuck", "total_cpu_seconds", "threads", "disk_mb", "unrepeatable", "unbuilt")


@dataclass(frozen=True)
class Trace:
    """A trace is what a run was seen to do that failed just as the graded one did."""

    replies: Sequence[Reply]
    files: Mapping[str, SourceFile]
    """The student's own, by their origins."""
    language: Traces
    again: Callable[[Windows], Sequence[Reply] | None]

    @cached_property
    def lines(self) -> frozenset[tuple[str, int]]:
        """The path and the number of each line that ran. Where the run is very long, those of its start."""
        seen = (event for reply in self.replies for event in reply.traced if event.kind == "ran")
        return frozenset((self.files[one.origin].path, one.line) for one in seen if one.origin in self.files)

    def ran(self, path: str, line: int) -> bool:
        return (path, line) in self.lines

    def failing_line(self, failure: CaughtFailure) -> FailingLine | None:
        return failing_line(failure, self.replies, self.files, self.language)

    def steps(self, failure: CaughtFailure) -> tuple[TraceStep, ...]:
        """A long run is made once more, now that we know where it ends and where it goes wrong."""
        replies, found = self.replies, self.failing_line(failure)
        last = max((event.number for reply in replies for event in reply.traced[-1:]), default=0)
        if last > START[1] and not was_cut(replies):
            ends = {last, found.number if found else last}
            replies = self.again([START, *((end - STEPS_BEFORE_THE_END, end + 5) for end in sorted(ends))]) or replies
        return steps_of(replies, self.files, found, failure.error)


class Tracing:
    """The traces of one submission's failures. Not even a fault in tracing may change a mark, so it is dropped."""

    def __init__(self, built: BuiltSubmission) -> None:
        self._built = built
        self._traces: dict[tuple[bool, Script | str], Trace | None] = {}
        self._shown: list[tuple[TraceStep, ...]] = []

    def of(self, check: Check, failure: CaughtFailure) -> Trace | None:
        """None where the language cannot trace, where nothing ran, and where the run went differently this time."""
        built, error = self._built.for_checks(hidden=check.hidden), failure.error
        session, language = built.session, built.session.language
        test = failure.scene.key if isinstance(failure.scene, SuiteScene) else ""
        if not (isinstance(language, Traces) and (case := failure.script or test)):
            return None
        kind = error.kind if isinstance(error, ProgramFault) else ""
        if isinstance(error, Blocked) or kind in _NO_STEPS_TO_SEE or kind.startswith("missing"):
            return None
        if (key := (check.hidden, case)) not in self._traces:
            origins = built.suite.origins if test and built.suite else session.build.origins
            own = {file.path for file in session.build.sources}
            files = {origin: file for origin, file in origins.items() if file.path in own}
            again = partial(_run_traced, built, case, list(files), language)
            self._traces[key] = None
            with suppress(Exception):
                replies = again([START])
                self._traces[key] = Trace(replies, files, language, again) if replies else None
        return self._traces[key]

    def shown_in(self, result: CheckResult, failure: CaughtFailure, trace: Trace | None) -> CheckResult:
        """The result with the line at which it went wrong, and with its steps unless the check is hidden."""
        if not trace or result.status in ("passed", "blocked"):
            return result
        steps: tuple[TraceStep, ...] = ()
        with suppress(Exception):
            result = with_failing_line(result, failure, trace)
            is_about_the_run = failure.transcript or trace.failing_line(failure)
            if is_about_the_run and not result.hidden and len(self._shown) < MOST_WITH_STEPS:
                steps = trace.steps(failure)
        if not steps or steps in self._shown or sum(map(size_of, [*self._shown, steps])) > MOST_CHARACTERS:
            return result
        self._shown.append(steps)
        return replace(result, steps=steps)


def with_failing_line(result: CheckResult, failure: CaughtFailure, trace: Trace) -> CheckResult:
    if (found := trace.failing_line(failure)) and isinstance(failure.scene, SuiteScene):
        named_by_the_test = getattr(failure.error, "findings", ())  # Only the first line of what it calls.
        result = replace(result, findings=tuple(one for one in result.findings if one not in named_by_the_test))
    if found and all((one.path, one.line) != (found.finding.path, found.finding.line) for one in result.findings):
        result = replace(result, findings=(*result.findings, found.finding))
    return result


def _run_traced(
    built: BuiltSubmission, case: Script | str, origins: Sequence[str], language: Traces, windows: Windows
) -> Sequence[Reply] | None:
    """`case` is a run's script, or the key of a test."""
    if isinstance(case, str):
        return built.suite.traced(case, origins, windows) if built.suite else None
    faults = [reply.ending for reply in case.replies if isinstance(reply.ending, ProgramFault)]
    is_endless = any(fault.ran_away or fault.kind == language.recursion_error for fault in faults)
    with traced(built.session, origins, windows, is_endless=is_endless):
        return run_again(built.session, case, is_endless=is_endless)
