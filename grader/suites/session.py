"""Runs a suite on one piece of work: whole and in its own order, as the framework would."""

import json
import zlib
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace

from grader.errors import GraderFault
from grader.languages.language import Language
from grader.languages.suites import PLANTED, SuiteBuild
from grader.running import events, fault_messages
from grader.running.chance import Chance, derive
from grader.running.failures import ProgramFault
from grader.running.hosted.connection import Host
from grader.running.hosted.run import HostSession
from grader.running.object_calls import RunWithObjects
from grader.running.run import Reply
from grader.running.tracing import Windows, traced
from grader.suites.events import Begin, Drawn, End, Event, decode

WHO = "Your code"
MOST_FIGURES = 12
MOST_EVENTS = 100_000


class Stopped(Struct, frozen=True):
    """The run ended in the middle of this test or group."""

    at: Begin
    fault: ProgramFault


Outcome = End | Stopped


def place_of(outcome: Outcome) -> Begin | End:
    return outcome.at if isinstance(outcome, Stopped) else outcome


class SuiteSession:
    """A test that ends the run costs itself alone: those after it start again in a new one."""

    def __init__(
        self, built: SuiteBuild, language: Language, host: Host, seed: int, keys: Sequence[str], known: Collection[str]
    ) -> None:
        """`keys` are the tests to run. `known` are all that the model answer has, whether they count or not."""
        self.built = built
        self.language = language
        self.figures: list[Drawn] = []
        self.slowest_seconds = 0.0
        """The CPU time of the slowest step, measured coarsely. No verdict depends on it."""
        self.lost_afterwards: set[str] = set()
        """The tests that passed, and were then lost to a failure in what they belong to."""
        self._session = HostSession(built.build, language, host)
        self.notes = self._session.notes
        self._chance = Chance(derive(seed, "suite"))
        self._keys = dict.fromkeys(keys)
        self._over = {*known} - {*keys}
        """What must not run in a new start, beside the tests that have an outcome."""
        self._outcomes: dict[str, Outcome | None] = {}
        self._retried: set[str] = set()
        self._harmful: set[str] = set()
        """What has ended a run, or spoilt its folder."""
        self._planted_test_passed = False

    def outcome(self, key: str) -> Outcome | None:
        """None if the framework did not find the test. The whole suite runs first, since a later failure may count."""
        while len(self._outcomes) < len(self._keys):
            self._run_the_rest()
        return self._failed_if_forged(outcome) if (outcome := self._outcomes.get(key)) else None

    def explore(self) -> list[Outcome]:
        """Run whatever tests there are, up to the first that ends the run and is not disabled."""
        stopped: list[Stopped] = []
        while True:
            outcomes = list(self._run(None, [one.at.key for one in stopped]))
            if not (outcomes and isinstance(last := outcomes[-1], Stopped) and last.at.disabled):
                return [*map(self._failed_if_forged, outcomes), *stopped]
            stopped.append(last)

    def draw(self) -> None:
        """Run the work's programs for their figures."""
        for _ in self._run(None, (), draw=True):
            pass

    def traced(
        self, keys: Sequence[str], origins: Sequence[str], windows: Windows, *, is_endless: bool
    ) -> Iterator[tuple[Outcome, Sequence[Reply]]]:
        """Run these tests again, each with the replies since it began. No verdict comes of it."""
        again = copy(self)
        again.figures = []
        with traced(self._session, origins, windows, is_endless=is_endless):
            for outcome in again._run(keys, {*self._over, *self._keys} - {*keys}):
                run = self._session.latest
                assert isinstance(run, RunWithObjects)
                *earlier, last = run.script().replies
                reads = takewhile(lambda reply: isinstance(reply.ending, events.Wait), reversed(earlier))
                yield outcome, [*reversed(list(reads)), last]

    def close(self) -> None:
        self._session.stop()

    def _failed_if_forged(self, outcome: Outcome) -> Outcome:
        if self._planted_test_passed and isinstance(outcome, End) and not outcome.forgery:
            return replace(outcome, forgery="passed_a_planted_test")
        return outcome

    def _tests_without_outcome(self) -> list[str]:
        return [key for key in self._keys if key not in self._outcomes]

    def _run_the_rest(self) -> None:
        """One run, until it ends or has to be started again."""
        started_with = self._tests_without_outcome()
        for outcome in self._run(started_with, {*self._over, *self._outcomes}):
            at, tests = place_of(outcome), self._tests_of(outcome, started_with)
            if _deserves_a_fresh_start(outcome) and at.key not in self._retried:
                self._retried.add(at.key)
                for key in tests if at.key not in self._keys else ():
                    self._outcomes.pop(key, None)
                self._session.close()
                return
            for key in tests:
                self._record_outcome(key, outcome)
            stopped_before = at.key in self._over
            if at.key not in self._keys:
                self._over.add(at.key)
            if isinstance(outcome, Stopped) or outcome.changed:
                self._harmful.add(at.key)
            if isinstance(outcome, Stopped):
                self._over.add(at.family)
                if stopped_before and not tests:  # It stops between tests, so no new start would get further.
                    self._outcomes |= dict.fromkeys(self._tests_without_outcome(), outcome)
                return
            # Its thread may still run and take time from the later tests, or they would meet changed files.
            if (outcome.timed_out or outcome.changed) and tests:
                self._over.add(at.family)
                self._session.close()
                return
        self._outcomes |= dict.fromkeys(self._tests_without_outcome())

    def _tests_of(self, outcome: Outcome, in_this_run: Sequence[str]) -> list[str]:
        """The recorded tests whose verdict this outcome is."""
        at = place_of(outcome)
        if not at.group and at.key in self._keys:
            return [at.key]
        if not at.group:  # A case that the model answer did not give rise to.
            failed = isinstance(outcome, Stopped) or outcome.status == "failed"
            return [key for key in in_this_run if failed and at.family and f"{key}[".startswith(at.family)]
        inside = [key for key in in_this_run if key.startswith(at.key)]
        waiting = [key for key in inside if key not in self._outcomes]
        if isinstance(outcome, End):
            return inside if outcome.status == "failed" else waiting
        return waiting or (inside if at.key else [])

    def _record_outcome(self, key: str, outcome: Outcome) -> None:
        """The first failure stands."""
        earlier = self._outcomes.get(key)
        if isinstance(earlier, End) and earlier.status == "passed":
            self.lost_afterwards.add(key)
        elif earlier:
            return
        self._outcomes[key] = outcome

    def _run(self, wanted: Sequence[str] | None, unwanted: Collection[str], **more: object) -> Iterator[Outcome]:
        """The unwanted go as checksums, since the key of a hidden test is not for this process to see."""
        checksums = sorted(zlib.crc32(key.encode(errors="replace")) for key in unwanted)
        plan = {**self.built.plan, "wanted": wanted, "unwanted": checksums, "harmful": sorted(self._harmful), **more}
        run = self._session.start_objects(self._chance, {})
        run.post("suite", json.dumps(plan, separators=(",", ":")))
        begun = [Begin("", group=True)]
        for _ in range(MOST_EVENTS):
            event = self._next(run)
            if event is None and (unended := [one for one in begun if not one.group and PLANTED not in one.key]):
                event = ProgramFault("exit", f"{WHO} stopped the test framework in the middle of this test.")
                begun = unended
            if event is None:
                run.stop()
                return
            if isinstance(event, ProgramFault):
                break
            if isinstance(event, Begin):
                begun.append(event)
            elif isinstance(event, Drawn):
                self.figures += [event] * (len(self.figures) < MOST_FIGURES and event not in self.figures)
            else:
                begun[1:] = [one for one in begun[1:] if one.key != event.key]
                if PLANTED in event.key:
                    self._planted_test_passed |= event.status == "passed" and not event.group
                elif not event.group or event.status != "passed":
                    yield event
            run.post("answer", None)
        run.stop()
        if PLANTED not in begun[-1].key or self._tests_without_outcome():
            yield Stopped(begun[-1], event if isinstance(event, ProgramFault) else fault_messages.died(WHO))

    def _next(self, run: RunWithObjects) -> Event | ProgramFault | None:
        self._session.cpu_used = 0  # Each test has the whole limit, whatever the others took.
        reply = run.step(WHO)
        while isinstance(ending := reply.ending, events.Wait):
            run.type_lines([None])  # Nobody is at the keyboard while tests run.
            reply = run.step(WHO)
        if isinstance(ending, ProgramFault):
            return ending
        self.slowest_seconds = max(self.slowest_seconds, reply.cpu_seconds)
        if isinstance(ending, events.Exit):
            message = f"{WHO} ended the whole program, with status {ending.status}, in the middle of this test. "
            return ProgramFault("exit", message + "Return from the method, or throw an exception, instead of exiting.")
        if isinstance(ending, events.Callback):
            return decode(next(iter(ending.arguments), None)) or fault_messages.died(WHO)
        if isinstance(ending, events.Value) and isinstance(ending.value, str):
            raise GraderFault(f"The test framework could not run: {ending.value[:1000]}")
        return None


def _deserves_a_fresh_start(outcome: Outcome) -> bool:
    """Whether the fault may lie with a busy machine, or with what earlier tests used up or left running."""
    if isinstance(outcome, End):
        return outcome.timed_out
    return outcome.fault.ran_away or outcome.fault.kind == "died"
