"""Runs a program inside a host: what it prints, and how each step of it ends."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from typing import Any, Self

from grader.languages.language import Build, Language
from grader.running import events, fault_messages, limits
from grader.running.chance import Chance
from grader.running.failures import RanAway
from grader.running.hosted import frames
from grader.running.hosted.connection import Host, HostLost
from grader.running.limits import RunState, Watchdog
from grader.running.object_calls import RunWithObjects, SessionWithObjects
from grader.running.run import Ending, Launch, Reply, Stream, Typed, reply_of, screen_text

MOST_STACKS = 200
_SAID = (bytes, events.Stderr, events.Log, events.At)
_THREADS_REFUSED = ("unable to create native thread", "can't start new thread")


class HostSession(SessionWithObjects):
    """A host session is a built submission together with its host."""

    def __init__(self, build: Build, language: Language, host: Host, asked_for: tuple[str, ...] = ()) -> None:
        super().__init__(build, language, host.limits, asked_for)
        self.host = host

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
        self._state = RunState((session.is_plain, chance, tuple(files.items())))
        self._waiting = False
        self._stacks: list[list[fault_messages.Place]] = []
        allowed = 1024 * session.limits.output_kb
        self._output_left = allowed + 1024  # The host stops an honest flood itself, and can then be used again.
        self._connection = session.host.start_run(chance, {**session.build.files, **files}, allowed, once=self._once)

    def post(self, *request: Any) -> None:
        data = frames.encode(*request)
        if request[0] == "type":
            self._state.type_ahead(request[1])
        elif request[0] == "untype":
            self._state.unread.clear()
        else:
            self._state.give(data)
        self._connection.post(data)

    def type_lines(self, lines: Sequence[Typed]) -> None:
        self.post("type", list(lines))

    def step(self, who: str, *, ours: bool = False) -> Reply:
        session = self._session
        session.steps += 1
        self._state.begin_step(reads_a_line=self._waiting)
        if session.runaways and (known := session.runaways.get(self._key(who))):
            session.close()  # With lines typed ahead, the program is already in that step.
            return known
        session.listening = True
        try:
            reply = self._timed_step(who, ours=ours)
        finally:
            session.listening = False
        self._waiting = type(reply.ending) is events.Wait
        return reply

    def _key(self, who: str) -> Hashable:
        return who, self._state.key

    def _timed_step(self, who: str, *, ours: bool) -> Reply:
        session, limit = self._session, None
        allowed, used = (limits.START_LIMITS, 0.0) if ours else (session.limits, session.cpu_used)
        waits = bool(session.build.payload.get("real_time"))
        watchdog = Watchdog(self._connection.process, allowed, used, waits=waits)
        said: list[tuple[Stream, bytes]] = []
        self._stacks = []
        try:
            if used > allowed.total_cpu_seconds:
                raise HostLost("total_cpu_seconds")
            ending = self._ending(self._listen(watchdog, said), who)
        except HostLost as lost:
            session.close()
            limit = None if lost.reason == "died" else lost.reason
            printed = sum(len(data) for _, data in said)
            ending = self._over_limit(limits.limit_to_name(limit, printed), who) if limit else fault_messages.died(who)
        reply = reply_of(said, ending, self.millis, watchdog.cpu_seconds)
        if not ours and limits.counts_towards_total(ending.kind if isinstance(ending, RanAway) else None):
            session.cpu_used += watchdog.cpu_seconds
        if limit and limits.is_worth_remembering(limit):
            session.runaways[self._key(who)] = reply
        return reply

    def _listen(self, watchdog: Watchdog, said: list[tuple[Stream, bytes]]) -> frames.Frame:
        """Collect what the program prints, and return the frame that ends the step."""
        while isinstance(item := self._connection.receive(watchdog), _SAID):
            if isinstance(item, events.At):
                self._stacks = [*self._stacks[-MOST_STACKS:], item.frames]
                watchdog.waits |= item.waiting
                continue
            if isinstance(item, bytes):
                said.append(("output", item))
            else:
                said.append(("stderr" if isinstance(item, events.Stderr) else "log", item.text.encode()))
            self._output_left -= len(item if isinstance(item, bytes) else item.text) or 1
            if self._output_left < 0:
                raise HostLost("output_kb")
        return item

    def _ending(self, frame: frames.Frame, who: str) -> Ending:
        if isinstance(frame, (events.Wait, events.Callback)) or (isinstance(frame, events.Value) and not self._once):
            self.millis = frame.millis
            return frame
        if not isinstance(frame, events.Value | events.Exit | events.Raised | events.Missing | events.Limit):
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
        findings = fault_messages.where_it_ran(self._stacks, session.build, session.language)
        return fault_messages.over_limit(limit, who, session.limits, findings)

    def file(self, name: str) -> str | None:
        data = self._connection.process.read_scratch(name)
        return None if data is None else screen_text(data)

    def stop(self) -> None:
        if self.alive:
            self.alive = False
            self.post("stop")
            self._connection.flush()  # The host gets ready for the next run while the check thinks.
