"""Runs a suite's failed tests again, in a host that reports the steps of the student's code."""

from collections.abc import Mapping, Sequence

from grader.languages.capabilities import Traces
from grader.running.run import Reply
from grader.running.tracing import Windows, was_cut
from grader.suites.events import End
from grader.suites.session import Outcome, SuiteSession, place_of

MOST_TESTS = 40
MOST_RUNS = 3


def can_be_traced(outcome: Outcome | None, key: str) -> bool:
    """Whether this test failed by itself, and its author lets students see how."""
    if outcome is None or place_of(outcome).key != key or place_of(outcome).group:
        return False
    if isinstance(outcome, End):
        return outcome.status == "failed" and bool(outcome.exception) and not (outcome.mask or outcome.timed_out)
    return outcome.fault.kind in ("cpu_seconds", "output_kb", "memory_mb", "exit")


def trace_tests(
    session: SuiteSession, failed: Mapping[str, Outcome], origins: Sequence[str], windows: Windows
) -> dict[str, Sequence[Reply]]:
    """Return the replies during each test that fails again in the same way. One that ends the run goes alone."""
    language = session.language
    assert isinstance(language, Traces)

    def is_endless(outcome: Outcome) -> bool:
        if isinstance(outcome, End):
            return bool(outcome.exception and language.recursion_error in outcome.exception.types)
        return outcome.fault.ran_away

    found: dict[str, Sequence[Reply]] = {}
    waiting = dict(list(failed.items())[:MOST_TESTS])
    for _ in range(MOST_RUNS):
        keys = [key for key, outcome in waiting.items() if not is_endless(outcome)]
        if not (chosen := keys or list(waiting)[:1]):
            break
        for outcome, replies in session.traced(chosen, origins, windows, is_endless=not keys):
            before = waiting.pop(key := place_of(outcome).key, None)
            if before and ((not keys and was_cut(replies)) or _failure(outcome) == _failure(before)):
                found[key] = replies
            if not isinstance(outcome, End):
                break
        else:
            waiting = {key: outcome for key, outcome in waiting.items() if key not in chosen}
        waiting = waiting if keys else {}
    return found


def _failure(outcome: Outcome) -> object:
    return (outcome.status, outcome.exception, outcome.compared) if isinstance(outcome, End) else outcome.fault.message
