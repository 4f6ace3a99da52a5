"""Runs programs that are ordinary processes. The marked build gives the verdict, and an instrumented one explains."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import Self, cast

from msgspec.structs import replace

from grader.errors import UsageError
from grader.languages.language import Build, Language
from grader.languages.terminal import SEEKING_A_LOOP, Defect, Executable, TerminalProgram
from grader.result import Finding
from grader.running import events, fault_messages, limits
from grader.running.failures import Blocked, RanAway
from grader.running.limits import RunState
from grader.running.run import Ending, Launch, Reply, Run, Session, Typed, reply_of, screen_text
from grader.running.terminal.process import Process, Step
from grader.running.terminal.shared_sandbox import Machine
from grader.sandbox.isolation import NO_ISOLATION, Isolation
from grader.sandbox.limits import Limits
from grader.sandbox.process import HostCommand

_INSTRUMENTED_SLOWDOWN = 5
_ADDRESS = re.compile(rb"0x[0-9a-f]{6}")
_WINDOWS_EXCEPTIONS = 0xC0000000


@dataclass
class _Played:
    """A run as far as it went, for the instrumented build to play again."""

    launch: Launch
    answers: Hashable
    typed: list[Typed] = field(default_factory=list)
    printed: bytes = b""
    crashed: bool = False
    ran_away: bool = False

    @property
    def key(self) -> tuple[Launch, tuple[Typed, ...]]:
        return self.launch, tuple(self.typed)


class TerminalSession(Session):
    """Every run is a new process in an emptied folder, so a plain session differs only in remembering no dialogue."""

    def __init__(
        self,
        build: Build,
        language: Language,
        command: HostCommand,
        isolation: Isolation,
        allowed: Limits,
        asked_for: tuple[str, ...],
    ) -> None:
        super().__init__(build, language, allowed, asked_for)
        self.machine = Machine(command, isolation, allowed)
        self.played: list[_Played] = []
        self.may_use_chance = self._is_plain = False
        self.is_beyond_doubt = True
        self._examined: dict[tuple[Launch, tuple[Typed, ...]], list[Defect]] = {}
        self._loops: dict[tuple[Launch, tuple[Typed, ...]], list[Finding]] = {}

    @property
    def is_plain(self) -> bool:
        return self._is_plain

    def plain(self) -> Self:
        self._forget_latest()
        session = copy(self)
        session._is_plain, session.played = True, list(self.played)  # With the runs of the sweeps it takes over.
        return session

    def _forget_latest(self) -> None:
        """Its working folder is about to be used for another run."""
        self.stop()
        self.latest = None

    def start_program(self, launch: Launch, typed: Sequence[Typed]) -> Run:
        program = self._program(launch)
        self.make_way()
        self.played.append(played := _Played(launch, self.answers))
        self.latest = run = TerminalRun(self, program.executable, played)
        run.type_lines(typed)
        return run

    def _program(self, launch: Launch) -> TerminalProgram:
        return cast(TerminalProgram, self.build.payload[self.locate_main(launch.main)])

    def memory_errors(self, answers: Hashable = (), most_runs: int | None = None) -> list[Defect]:
        self._forget_latest()
        runs = {played.key: played for played in self.played if played.answers == answers and not played.ran_away}
        begun = {(launch, typed[:count]) for launch, typed in runs for count in range(min(len(typed), 50))}
        whole = [played for key, played in runs.items() if key not in begun]
        if most_runs is None:
            self._require_instruments(whole)
        else:
            whole = _sample(whole, most_runs)
        found = [one for played in whole for one in self.examine(played) if one.is_memory_error]
        return list({(one.cause, one.findings[0].where): one for one in reversed(found)}.values())[::-1]

    def _require_instruments(self, runs: Iterable[_Played]) -> None:
        programs = {self._program(played.launch) for played in runs}
        if any(program.executable.has_runtime and not program.instrumented() for program in programs):
            message = f"Memory errors cannot be looked for here: the {self.language.title} compiler has no sanitizers."
            if self.machine.isolation == NO_ISOLATION:
                raise Blocked(f"{message} This check will be judged when your work is graded.")
            raise UsageError(f"{message} Install gcc with libasan, or take `memory_points` out of assignment.toml.")

    def examine(self, played: _Played) -> list[Defect]:
        """Play a run again with the instrumented build. No other run may be alive."""
        program = self._program(played.launch)
        if played.key in self._examined or not (executable := program.instrumented()):
            return self._examined.get(played.key, [])
        steps = self._play_again(played, executable)
        is_steady = not (executable.real_time or played.crashed or _ADDRESS.search(played.printed))
        differs = is_steady and (bool(steps[-1].limit == "output_kb") or _bytes_of(steps, "output") != played.printed)
        errors = _bytes_of(steps, "stderr").decode(errors="replace")
        found = self._examined[played.key] = program.defects(
            errors, differs=differs and steps[-1].limit in (None, "output_kb")
        )
        return found

    def endless_loop(self, played: _Played) -> list[Finding]:
        """Where a run that was stopped for its time or its output went round. No other run may be alive."""
        program = self._program(played.launch)
        if played.key not in self._loops and not program.executable.real_time and (built := program.instrumented()):
            last = self._play_again(played, built, SEEKING_A_LOOP)[-1]
            errors = _bytes_of([last], "stderr").decode(errors="replace")
            self._loops[played.key] = program.endless_loop(errors) if last.limit else []
        return self._loops.get(played.key, [])

    def _play_again(self, played: _Played, executable: Executable, env: Mapping[str, str] = {}) -> list[Step]:
        seconds = self.limits.cpu_seconds * (1 if played.ran_away else _INSTRUMENTED_SLOWDOWN)
        allowed = replace(self.limits, cpu_seconds=seconds, output_kb=self.limits.output_kb + 512)
        process = Process(self.machine, executable, played.launch, self.build.files, env)
        listening, self.listening = self.listening, True
        try:
            steps = [process.step(allowed)]
            for line in played.typed:
                if steps[-1].status is None and not steps[-1].limit:
                    process.type(line)
                    steps.append(process.step(allowed))
        finally:
            process.stop()
            self.listening = listening
        if steps[-1].limit:
            self.machine.close()
        return steps

    def close(self) -> None:
        self.stop()
        if not self._is_plain:  # A plain session only borrows it.
            self.machine.close()


class TerminalRun(Run):
    def __init__(self, session: TerminalSession, executable: Executable, played: _Played) -> None:
        self.alive = True
        self._session, self._executable, self._played = session, executable, played
        self._state = RunState((session.is_plain, played.launch))
        self._process: Process | None = None
        self._waiting = False

    def type_lines(self, lines: Sequence[Typed]) -> None:
        self._state.type_ahead(lines)

    def step(self, who: str) -> Reply:
        session, played = self._session, self._played
        session.steps += 1
        lines = [self._state.unread[0]] if self._waiting else []
        self._state.begin_step(reads_a_line=self._waiting)
        self._waiting = True
        if played.launch.stdin is not None and lines != [None]:
            return reply_of([], events.Wait(0), 0, 0)  # It starts once the check has given all of that text.
        if known := session.runaways.get(self._state.key):
            played.ran_away = True
            self.stop()
            return known
        session.listening = True
        try:
            if self._process:
                played.typed += lines
                self._process.type(lines[0])
            else:
                self._process = Process(session.machine, self._executable, played.launch, session.build.files)
            step = self._process.step(session.limits, session.cpu_used)
            played.printed += _bytes_of([step], "output")
            session.may_use_chance |= self._process.may_use_chance
            ending = self._ending(step, who, self._process.millis)
        finally:
            session.listening = False
        reply = reply_of(step.said, ending, self._process.millis, step.cpu_seconds)
        session.is_beyond_doubt &= not (self._executable.real_time or played.crashed or played.ran_away)
        limit = ending.kind if isinstance(ending, RanAway) else None
        if limits.counts_towards_total(limit):
            session.cpu_used += step.cpu_seconds
        if limit and limits.is_worth_remembering(limit):
            session.runaways[self._state.key] = reply
        return reply

    def _ending(self, step: Step, who: str, millis: int) -> Ending:
        session = self._session
        if step.status is None and not step.limit:
            return events.Wait(millis)
        self.stop()
        if step.limit:
            self._played.ran_away = True
            if step.limit not in ("cpu_seconds", "total_cpu_seconds", "output_kb", "stuck"):
                session.machine.close()
            limit = limits.limit_to_name(step.limit, sum(len(data) for _, data in step.said))
            loop = session.endless_loop(self._played) if limit in ("cpu_seconds", "output_kb") else []
            return fault_messages.over_limit(limit, who, session.limits, loop)
        assert step.status is not None
        if 0 <= step.status < _WINDOWS_EXCEPTIONS:
            return events.Exit(step.status, millis)
        self._played.crashed = True
        return fault_messages.crashed(who, step.status, [one for one in session.examine(self._played) if one.can_crash])

    def file(self, name: str) -> str | None:
        sandbox = self._session.machine.sandbox
        data = sandbox.read_scratch(name) if sandbox and self._process and not self._played.crashed else None
        return None if data is None else screen_text(data)

    def stop(self) -> None:
        if self.alive:
            self.alive = False
            if self._process:
                self._process.stop()


def _sample(runs: list[_Played], most: int) -> list[_Played]:
    """A sweep repeats one dialogue, so its lowest draw, its highest and its longest run stand for it."""
    longest = max((one for one in runs if one.launch.chance.span), key=lambda one: len(one.typed), default=None)
    runs = [one for one in runs if not one.launch.chance.span or one.launch.chance.is_extreme or one is longest]
    if len(runs) > most:  # One of each input comes before the same input under other chances.
        runs = list({(replace(one.launch, chance=runs[0].launch.chance), *one.typed): one for one in runs}.values())
    return [runs[index * len(runs) // most] for index in range(most)] if len(runs) > most else runs


def _bytes_of(steps: Iterable[Step], wanted: str) -> bytes:
    return b"".join(data for step in steps for stream, data in step.said if stream == wanted)
