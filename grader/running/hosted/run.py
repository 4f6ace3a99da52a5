"""Runs a program inside a host: what it prints, and how each step of it ends."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from functools import lru_cache
from typing import Any, Self

from grader.languages.language import Build, Language
from grader.running import events, fault_messages, limits
from grader.running.chance import Chance
from grader.running.failures import RanAway, Thrown
from grader.running.fault_messages import Place
from grader.running.hosted import frames
from grader.running.hosted.connection import Connection, Host, HostLost
from grader.running.limits import RunState, Watchdog
from grader.running.object_calls import RunWithObjects, SessionWithObjects
from grader.running.run import Ending, Launch, Reply, Stream, Typed, reply_of, screen_text
from grader.running.run_script import Script

MOST_STACKS = 200
MOST_NOTES = 5
MOST_TRACED = 20 << 20
"""Roughly the bytes of the events of one traced run."""
_MID_STEP = (bytes, events.Stderr, events.Log, events.At, events.Statement, events.Drew, events.Skipped, events.Traced)
_PAUSES = (events.Wait, events.Callback)
_ENDS = (events.Value, events.Exit, events.Raised, events.Missing, events.Limit)
_NEVER_FINISHES = "NeverFinishes"
"""The exception that a host raises in place of a statement that it was told to skip."""
_ASKS_ON_IMPORT = 'asks for input while the tests import your file. Put it under `if __name__ == "__main__":`'
_THREADS_REFUSED = ("unable to create native thread", "can't start new thread")


class HostSession(SessionWithObjects):
    """A host session is a built submission together with its host."""

    def __init__(self, build: Build, language: Language, host: Host, asked_for: tuple[str, ...] = ()) -> None:
        super().__init__(build, language, host.limits, asked_for)
        self.host = host
        self.skipped: dict[Hashable, dict[Place, Reply]] = {}
        """The statements of a notebook that ran away, with their replies: by how the run started, and what it drew."""

    @property
    def is_plain(self) -> bool:
        return self.host.is_plain

    def plain(self) -> Self:
        session = copy(self)
        session.host, session.latest = self.host.plain(), None
        return session

    def start_program(self, launch: Launch, typed: Sequence[Typed]) -> "HostedRun":
        name = self.locate_main(launch.main)
        run = self._start(launch.chance, dict(launch.files), launch)
        run.type_lines(typed)
        run.post("main", name, launch.arguments)
        return run

    def start_objects(self, chance: Chance, files: Mapping[str, bytes]) -> "HostedRun":
        return self._start(chance, files, None)

    def _start(self, chance: Chance, files: Mapping[str, bytes], launch: Launch | None) -> "HostedRun":
        self.make_way()
        self.latest = run = self._new_run(chance, files, launch)
        return run

    def _new_run(self, chance: Chance, files: Mapping[str, bytes], launch: Launch | None) -> "HostedRun":
        return HostedRun(self, chance, files, launch)

    def note_skipped(self, place: Place, reason: str) -> None:
        if (file := self.build.origins.get(place[0])) and len(self.notes) < MOST_NOTES:
            self.notes[f"We left out the statement at {file.finding(place[1], '').where}, which {reason}."] = None

    def close(self) -> None:
        if self.latest:
            self.latest.alive = False
        self.host.close()


class HostedRun(RunWithObjects):
    """A hosted run with a `launch` ends when its program does. One without takes requests until it is stopped."""

    def __init__(self, session: HostSession, chance: Chance, files: Mapping[str, bytes], launch: Launch | None) -> None:
        self.alive = True
        self.millis = 0
        self._session = session
        self._once = launch is not None
        self._state = RunState((session.is_plain, chance, tuple(files.items()), bool(session.tracing)))
        self._waiting = False
        self._stacks: list[list[Place]] = []
        self._chance, self._files = chance, {**session.build.files, **files}
        self._start = (session.is_plain, tuple(files.items()), launch and (launch.main, launch.arguments))
        self._skipped = session.skipped.get((self._start, None), {}) | session.skipped.get((self._start, chance), {})
        self._drew = False
        self._statement: Place | None = None
        self._posted: list[list[bytes]] = [[]]
        """The requests of each step, in case the run has to start again."""
        self._replies: list[Reply] = []
        self._given = (chance, tuple(files.items()))
        self._traced: list[events.TraceEvent] = []
        self._trace_left = MOST_TRACED if session.tracing else 0
        self._connection = self._connect()

    def _connect(self) -> Connection:
        allowed = 1024 * self._session.limits.output_kb
        self._output_left = allowed + 1024  # The host stops an honest flood itself, and can then be used again.
        host, trace = self._session.host, self._session.tracing
        return host.start_run(self._chance, self._files, allowed, once=self._once, skip=self._skipped, trace=trace)

    def post(self, *request: Any) -> None:
        data = frames.encode(*request)
        if request[0] == "type":
            self._state.type_ahead(request[1])
        elif request[0] == "untype":
            self._state.unread.clear()
        else:
            self._state.give(data)
        self.post_encoded(data)

    def post_encoded(self, data: bytes) -> None:
        self._posted[-1].append(data)
        self._connection.post(data)

    def script(self) -> Script:
        return Script(self._given, (), tuple(map(b"".join, self._posted[:-1])), tuple(self._replies))

    def type_lines(self, lines: Sequence[Typed]) -> None:
        self.post("type", list(lines))

    def step(self, who: str, *, ours: bool = False) -> Reply:
        session = self._session
        session.steps += 1
        self._state.begin_step(reads_a_line=self._waiting)
        if session.runaways and not session.tracing and (known := session.runaways.get(self._key(who))):
            session.close()  # With lines typed ahead, the program is already in that step.
            return self._remember_reply(known)
        # Where lines were typed ahead, their replies are mostly here already, and there is nothing to time.
        if session.cpu_used <= session.limits.total_cpu_seconds and (
            turn := self._connection.take_turn(self._output_left)
        ):
            self._output_left -= len(turn[0])
            self._waiting, self.millis = True, turn[1]
            return self._remember_reply(_waiting_reply(*turn))
        session.listening = True
        try:
            reply = self._timed_step(who, ours=ours)
            while self._statement and self._skips_statement(reply):
                reply = self._restart(who) or self._timed_step(who, ours=ours)
        finally:
            session.listening = False
        self._waiting = type(reply.ending) is events.Wait
        return self._remember_reply(self._with_first_cause(reply) if self._skipped else reply)

    def _remember_reply(self, reply: Reply) -> Reply:
        self._posted.append([])
        self._replies.append(reply)
        return reply

    def _skips_statement(self, reply: Reply) -> bool:
        """If a statement of a notebook has just run away, leave it out from now on."""
        place, fault = self._statement, reply.ending
        if not (place and isinstance(fault, RanAway)) or fault.kind == "total_cpu_seconds":
            return False
        if place in self._skipped or len(self._skipped) >= limits.MOST_SKIPPED_STATEMENTS:
            return False
        self._skipped[place] = reply
        self._session.skipped.setdefault((self._start, self._chance if self._drew else None), {})[place] = reply
        self._session.note_skipped(place, "ran on until it reached a limit")
        return True

    def _restart(self, who: str) -> Reply | None:
        """Bring a new run to the start of this step. Return the fault if it does not get that far."""
        self._connection, self._statement, self.alive = self._connect(), None, True
        for requests in self._posted:
            self._connection.post(b"".join(requests))
            if requests is not self._posted[-1]:
                reply = self._timed_step(who, ours=False)
                if not self.alive:
                    return reply
        return None

    def _with_first_cause(self, reply: Reply) -> Reply:
        """Where a step fails for want of a skipped statement, show how that statement ran away."""
        fault = reply.ending
        if isinstance(fault, Thrown) and fault.kind == _NEVER_FINISHES and fault.findings:
            for (origin, line, _), runaway in self._skipped.items():
                file = self._session.build.origins.get(origin)
                if file and file.finding(line, "").where == fault.findings[0].where:
                    return runaway
        return reply

    def _key(self, who: str) -> Hashable:
        return who, self._state.key

    def _timed_step(self, who: str, *, ours: bool) -> Reply:
        session, limit = self._session, None
        allowed, used = (limits.START_LIMITS, 0.0) if ours else (session.limits, session.cpu_used)
        waits = bool(session.build.payload.get("real_time"))
        watchdog = Watchdog(self._connection.process, allowed, used, waits=waits)
        said: list[tuple[Stream, bytes]] = []
        self._stacks, self._statement, self._traced = [], None, []
        try:
            if used > allowed.total_cpu_seconds:
                raise HostLost("total_cpu_seconds")
            ending = self._ending(self._read_until_step_ends(watchdog, said), who)
        except HostLost as lost:
            session.close()
            limit = None if lost.reason == "died" else lost.reason
            printed = sum(len(data) for _, data in said)
            ending = self._over_limit(limits.limit_to_name(limit, printed), who) if limit else fault_messages.died(who)
        reply = reply_of(said, ending, self.millis, watchdog.cpu_seconds)
        reply = reply._replace(traced=tuple(self._traced)) if self._traced else reply
        if not ours and limits.counts_towards_total(ending.kind if isinstance(ending, RanAway) else None):
            session.cpu_used += watchdog.cpu_seconds
        if limit and not self._statement and limits.is_worth_remembering(limit):
            session.runaways[self._key(who)] = reply
        return reply

    def _read_until_step_ends(self, watchdog: Watchdog, said: list[tuple[Stream, bytes]]) -> frames.Frame:
        """Collect what the program prints, and return the frame that ends the step."""
        while isinstance(item := self._connection.receive(watchdog), _MID_STEP):
            if isinstance(item, bytes):
                said.append(("output", item))
                self._count_output(len(item))
            elif isinstance(item, events.At):
                self._stacks = [*self._stacks[-MOST_STACKS:], item.frames]
                watchdog.waits |= item.waiting
            elif isinstance(item, events.Statement):
                self._stacks, self._statement = [], item.place
                watchdog.begin_statement()
            elif isinstance(item, events.Drew):
                self._drew = True
            elif isinstance(item, events.Traced):
                self._traced += item.events
                self._trace_left -= 1 + sum(100 + len(event.text) for event in item.events)
                if self._trace_left < 0:
                    raise HostLost("died")
            elif isinstance(item, events.Skipped):
                self._session.note_skipped(item.place, _ASKS_ON_IMPORT)
            else:
                said.append(("stderr" if isinstance(item, events.Stderr) else "log", item.text.encode()))
                self._count_output(len(item.text))
        return item

    def _count_output(self, size: int) -> None:
        self._output_left -= size or 1
        if self._output_left < 0:
            raise HostLost("output_kb")

    def _ending(self, frame: frames.Frame, who: str) -> Ending:
        if isinstance(frame, _PAUSES) or (isinstance(frame, events.Value) and not self._once):
            self.millis = frame.millis
            return frame
        if not isinstance(frame, _ENDS):
            raise HostLost(self._connection.process.breach(thorough=False) or "died")
        self.alive = not self._once
        if isinstance(frame, events.Limit):
            if frame.limit != "output_kb":
                raise HostLost(frame.limit)
            self.stop()
            return self._over_limit(frame.limit, who)
        if isinstance(frame, events.Missing):
            return frame
        self.millis = frame.millis
        if self._once or isinstance(frame, events.Raised):
            self._refuse_breach(frame)
        if isinstance(frame, events.Raised):
            return fault_messages.thrown(frame.exception, who, self._session.build, self._session.language)
        return frame

    def _refuse_breach(self, frame: frames.Frame) -> None:
        """A limit that the kernel holds reaches the program as an exception, which would puzzle its author."""
        if breach := self._connection.process.breach(thorough=False):
            raise HostLost(breach)
        if isinstance(frame, events.Raised) and any(words in frame.exception.message for words in _THREADS_REFUSED):
            raise HostLost("threads")

    def _over_limit(self, limit: str, who: str) -> RanAway:
        session = self._session
        findings, counting = fault_messages.where_it_ran(self._stacks, session.build, session.language)
        return fault_messages.over_limit(limit, who, session.limits, findings, counting=counting)

    def file(self, name: str) -> str | None:
        data = self._connection.process.read_scratch(name)
        return None if data is None else screen_text(data)

    def stop(self) -> None:
        if self.alive:
            self.alive = False
            self._connection.post(frames.encode("stop"))
            self._connection.flush()  # The host gets ready for the next run while the check thinks.


@lru_cache(maxsize=64)
def _waiting_reply(printed: bytes, millis: int) -> Reply:
    return reply_of([("output", printed)] if printed else [], events.Wait(millis), millis, 0)
