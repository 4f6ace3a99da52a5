"""One fresh start of a program: what it prints, and how each step of it ends."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from msgspec.structs import replace

from grader.languages.language import Build, Language
from grader.running import events, fault_messages
from grader.running.budget import MAIN, Asked, Budget
from grader.running.chance import Chance
from grader.running.failures import Blocked, ProgramFault
from grader.running.hosted import frames
from grader.running.hosted.connection import START_LIMITS, Host, HostLost
from grader.running.watchdog import Watchdog

Ending = events.Wait | events.Value | events.Exit | events.Missing | events.Callback | ProgramFault
Stream = Literal["output", "stderr", "log"]
_SAID = (bytes, events.Stderr, events.Log, events.At)
FLOOD_BYTES = 4096
MOST_STACKS = 200
STEPS_FOR_A_RUN = 5
_CLEAR = r"(?:\x1bc|\x1b\[(?:[01]?;?[01]?[Hf]|[0-3]?J)|\f)+"
_SCREENFUL = "\n" * 24
_CLEARS_THE_SCREEN = re.compile(rf"^{_CLEAR}\n|{_CLEAR}|^{_SCREENFUL}\n*", re.M)
_THREADS_REFUSED = ("unable to create native thread", "can't start new thread")


class OutOfSteps(BaseException):
    """Not an Exception, so that a lenient check cannot go on past it."""


class Reply(NamedTuple):
    """All that the program did between two things that we said to it."""

    said: tuple[tuple[Stream, str], ...]
    text: str
    """Of that, its standard output."""
    ending: Ending
    millis: int
    cpu_seconds: float = 0


class HostSession:
    """A built submission and its host. Only one run is alive in it at a time."""

    def __init__(
        self,
        build: Build,
        language: Language,
        host: Host,
        asked_for: tuple[str, ...] = (),
        last_runaways: dict[str, ProgramFault] | None = None,
    ) -> None:
        self.last_runaways = {} if last_runaways is None else last_runaways
        """For each program, the latest limit that it reached in any host."""
        self.asked_for = asked_for
        """The assignment's own classes. None of them is a misspelling of another."""
        self.build = build
        self.language = language
        self.host = host
        self.latest: Run | None = None
        self.steps = 0
        """A measure of work done that, unlike time, is the same on every machine."""
        self.step_limit = math.inf
        """For work that only explains, and so may be given up."""
        self.listening = False
        """The grader is waiting for the program."""

    @contextmanager
    def at_most(self, steps: int) -> Iterator[None]:
        """What is inside is given up once it has taken so many steps."""
        outer, self.step_limit = self.step_limit, min(self.step_limit, self.steps + steps)
        try:
            with suppress(OutOfSteps):
                yield
        finally:
            self.step_limit = outer

    def plain(self) -> "HostSession":
        return HostSession(self.build, self.language, self.host.plain(), self.asked_for, self.last_runaways)

    def start(self, chance: Chance, files: Mapping[str, bytes], site: str = "") -> "Run":
        self.stop()
        self.steps += STEPS_FOR_A_RUN
        if self.steps > self.step_limit:
            raise OutOfSteps
        self.latest = self._new_run(chance, files, site)
        return self.latest

    def _new_run(self, chance: Chance, files: Mapping[str, bytes], site: str) -> "Run":
        return Run(self, chance, files, site)

    def stop(self) -> None:
        if self.latest:
            self.latest.stop()

    def locate(self, name: str, known: Mapping[str, str]) -> str:
        """The host's name for a class or a program, from `build.names` or `build.mains`."""
        if name in self.build.broken:
            errors = self.build.broken[name]
            message = f"This check needs {name}, which cannot be built until {errors[0].path} compiles."
            raise Blocked(message, errors[:3], cause=f"{PurePosixPath(errors[0].path).name} does not compile.")
        if name not in known:
            raise fault_messages.missing(
                "Your work", "class", name, name, set(self.build.declared) - {name, *self.asked_for}
            )
        return known[name]

    def locate_main(self, name: str) -> str:
        spelt = self.language.program_name(name)
        if spelt != name and name not in self.build.mains and name not in self.build.broken:
            others = set(self.build.declared) - self.build.names.keys() - {name}
            raise fault_messages.missing("Your work", "program", spelt, name, others)
        return self.locate(name, self.build.mains)


class Run:
    def __init__(self, session: HostSession, chance: Chance, files: Mapping[str, bytes], site: str) -> None:
        self._session = session
        self._output_kb = session.host.budget.output_kb(site)
        self._output_left = 1024 * self._output_kb
        self._arguments: object = None
        self._stacks: list[list[fault_messages.Place]] = []
        self._once = site.startswith(MAIN)
        self._connection = session.host.start_run(
            chance, {**session.build.files, **files}, self._output_left, once=self._once
        )
        self._output_left += 1024  # The host stops an honest flood itself, and can then be used again.
        self.alive = True
        self.millis = 0

    def post(self, *request: object) -> None:
        self._arguments = request[-1]
        self._connection.post(*request)

    def type_lines(self, lines: list[str | None]) -> None:
        self.post("type", lines)

    def step(self, site: str, who: str = "", *, ours: bool = False) -> Reply:
        """Send what was posted, and listen until the program needs us. `who` opens the message of a fault.

        A step that is `ours` only carries values, so its time is not the student's.
        """
        session = self._session
        session.steps += 1
        if not who:
            who, session.host.budget = site, Budget(session.host.budget.limits, plain=True)
        budget = Budget(START_LIMITS) if ours else session.host.budget
        share = budget.share(self._asked(site)) if budget.runaways.count else 1
        said: list[tuple[Stream, bytes]] = []
        self._stacks = []
        session.listening = True
        try:
            waits = bool(session.build.payload.get("real_time"))
            ending = self._listen(Watchdog(self._connection.process, budget, share, waits=waits), said, site, who)
            budget.runaways.answered.add(site)
        except HostLost as halted:
            self.alive = False
            session.host.close()
            # Which limit a slow printer meets first depends on the machine, and its message must not.
            floods = halted.reason == "cpu_seconds" and sum(len(data) for _, data in said) > FLOOD_BYTES
            if halted.reason == "died":
                ending = fault_messages.died(who)
            else:
                ending = self._over_limit(halted.reason, site, who, share, printing=floods)
        finally:
            session.listening = False
        if not said:
            return Reply((), "", ending, self.millis, budget.cpu_used)
        if len(said) == 1 and said[0][0] == "output":
            text = _text(said[0][1])
            return Reply((("output", text),), text, ending, self.millis)
        texts = tuple((stream, _text(data)) for stream, data in _joined(said))
        return Reply(texts, "".join([text for stream, text in texts if stream == "output"]), ending, self.millis)

    def _listen(self, watchdog: Watchdog, said: list[tuple[Stream, bytes]], site: str, who: str) -> Ending:
        if self._session.host.budget.cpu_used > self._session.host.budget.limits.total_cpu_seconds:
            raise HostLost("total_cpu_seconds")
        while isinstance(item := self._connection.receive(watchdog), _SAID):
            if isinstance(item, events.At):
                self._stacks = [*self._stacks[-MOST_STACKS:], item.frames]
                watchdog.waits |= item.waiting
                continue
            if isinstance(item, bytes):
                said.append(("output", item))
            else:
                said.append(
                    ("stderr", item.text.encode()) if isinstance(item, events.Stderr) else ("log", item.text.encode())
                )
            self._output_left -= len(item if isinstance(item, bytes) else item.text) or 1
            if self._output_left < 0:
                raise HostLost("output_kb")
        if isinstance(item, (events.Wait, events.Callback)) or (isinstance(item, events.Value) and not self._once):
            self.millis = item.millis
            return item
        if isinstance(item, events.Ready | events.Died):
            raise HostLost(self._connection.process.breach(thorough=False) or "died")
        self.alive = not self._once
        if isinstance(item, events.Limit):
            if item.limit != "output_kb":
                raise HostLost(item.limit)
            self.stop()
            return self._over_limit(item.limit, site, who)
        if isinstance(item, events.Missing):
            return item
        self.millis = item.millis
        if self._once or isinstance(item, events.Raised):
            self._refuse_breach(item)
        if isinstance(item, events.Raised):
            return fault_messages.thrown(item.exception, who, self._session.build, self._session.language)
        return item

    def _refuse_breach(self, item: frames.Frame) -> None:
        """A limit that the kernel holds reaches the program as an exception, which would puzzle its author."""
        if breach := self._connection.process.breach(thorough=False):
            raise HostLost(breach)
        if isinstance(item, events.Raised) and any(words in item.exception.message for words in _THREADS_REFUSED):
            raise HostLost("threads")

    def _asked(self, site: str) -> Asked:
        return site, repr(self._arguments)

    def _over_limit(self, limit: str, site: str, who: str, share: float = 1, *, printing: bool = False) -> ProgramFault:
        session, asked = self._session, self._asked(site)
        limit = session.host.budget.ran_away(asked, limit, share)
        applied = replace(session.host.budget.limits, output_kb=self._output_kb)
        findings = fault_messages.where_it_ran(self._stacks, session.build, session.language)
        return fault_messages.over_limit("output_kb" if printing else limit, who, applied, asked, findings, share)

    def file(self, name: str) -> str | None:
        """Valid until the next run starts."""
        data = self._connection.process.read_scratch(name)
        return None if data is None else _text(data)

    def stop(self) -> None:
        if self.alive:
            self.alive = False
            self.post("stop")
            self._connection.flush()  # The host gets ready for the next run while the check thinks.


HostedRun = Run


def _text(data: bytes) -> str:
    text = data.decode(errors="replace").replace("\r\n", "\n")
    return _CLEARS_THE_SCREEN.sub("", text) if "\x1b" in text or "\f" in text or _SCREENFUL in text else text


def _joined(said: list[tuple[Stream, bytes]]) -> list[tuple[Stream, bytes]]:
    """A character, or a line, may have arrived in two pieces. A log record is always whole."""
    joined: list[tuple[Stream, list[bytes]]] = []
    for stream, data in said:
        if joined and joined[-1][0] == stream != "log":
            joined[-1][1].append(data)
        else:
            joined.append((stream, [data]))
    return [(stream, b"".join(pieces)) for stream, pieces in joined]
