"""Runs a suite on one piece of work: whole and in its own order, as the framework would, but a test at a time."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from grader.errors import GraderFault
from grader.languages.language import Language
from grader.languages.suites import PLANTED, SuiteBuild
from grader.running import events, fault_messages
from grader.running.chance import Chance, derive
from grader.running.failures import ProgramFault
from grader.running.hosted.connection import Host
from grader.running.hosted.run import HostSession
from grader.running.object_calls import RunWithObjects
from grader.suites.events import Begin, Drawn, End, Event, decode

WHO = "Your code"
MOST_FIGURES = 12
MOST_EVENTS = 100_000


@dataclass(frozen=True)
class Stopped:
    """The run ended in the middle of this test or group."""

    at: Begin
    fault: ProgramFault


Outcome = End | Stopped


class SuiteSession:
    """A test that ends the run costs itself alone: those after it start again in a new one."""

    def __init__(self, built: SuiteBuild, language: Language, host: Host, seed: int, keys: Sequence[str]) -> None:
        self.built = built
        self.language = language
        self.figures: list[Drawn] = []
        self.forged = False
        """A test that cannot pass was reported as passed."""
        self.slowest_seconds = 0.0
        """The CPU time of the slowest step, measured coarsely. No verdict depends on it."""
        self._session = HostSession(built.build, language, host)
        self.notes = self._session.notes
        self._chance = Chance(derive(seed, "suite"))
        self._waiting = dict.fromkeys(keys)
        self._outcomes: dict[str, Outcome | None] = {}
        self._progress = self._run_all()

    def outcome(self, key: str) -> Outcome | None:
        """None if the framework did not find the test."""
        while key not in self._outcomes and next(self._progress, False):
            pass
        return self._outcomes.get(key)

    def finish(self) -> None:
        """The planted tests and the figures come last, so they are seen only once every test has been asked for."""
        while not self._waiting and next(self._progress, False):
            pass

    def explore(self) -> list[Outcome]:
        """Run whatever tests there are, up to the first that ends the run and is not disabled."""
        stopped: list[Stopped] = []
        while True:
            outcomes = list(self._run({"wanted": None, "unwanted": [one.at.key for one in stopped]}))
            if not (outcomes and isinstance(last := outcomes[-1], Stopped) and last.at.disabled):
                return [*outcomes, *stopped]
            stopped.append(last)

    def draw(self) -> None:
        """Run the work's programs for their figures."""
        for _ in self._run({"draw": True}):
            pass

    def close(self) -> None:
        self._session.stop()

    def _run_all(self) -> Iterator[bool]:
        retried: set[str] = set()
        stopped: list[str] = []
        while self._waiting:
            for outcome in self._run({"wanted": list(self._waiting), "stopped": stopped}):
                at = outcome.at if isinstance(outcome, Stopped) else outcome
                if _deserves_a_fresh_start(outcome) and at.key not in retried:
                    retried.add(at.key)
                    self._session.close()
                    break
                covered = [key for key in self._waiting if key.startswith(at.key)] if at.group else [at.key]
                settled = self._settle(covered, outcome)
                if isinstance(outcome, Stopped):
                    if not settled and at.key in stopped:  # It stops between tests, so no new start would get further.
                        self._settle(list(self._waiting), outcome)
                    stopped.append(at.key)
                    break
                if settled and outcome.timed_out:  # Its thread may still run, and take time from the later tests.
                    self._session.close()
                    break
                yield True
            else:
                self._settle(list(self._waiting), None)

    def _settle(self, keys: Sequence[str], outcome: Outcome | None) -> bool:
        keys = [key for key in keys if key in self._waiting]
        for key in keys:
            del self._waiting[key]
            self._outcomes[key] = outcome
        return bool(keys)

    def _run(self, task: dict[str, object]) -> Iterator[Outcome]:
        run = self._session.start_objects(self._chance, {})
        run.post("suite", json.dumps({**self.built.plan, **task}, separators=(",", ":")))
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
                    self.forged |= event.status == "passed" and not event.group
                elif not event.group or event.status != "passed":
                    yield event
            run.post("answer", None)
        run.stop()
        if PLANTED not in begun[-1].key or self._waiting:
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
