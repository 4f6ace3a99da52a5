"""One fresh start of a program: what it prints, and how each step of it ends."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from grader.host import fault_messages, frames
from grader.host.chance import Chance
from grader.host.connection import Halted, Host
from grader.host.failures import Blocked, ProgramFault
from grader.host.watchdog import Watchdog
from grader.languages.language import Build, Language

Ending = frames.Wait | frames.Value | frames.Exit | frames.Missing | frames.Callback | ProgramFault
Stream = Literal["output", "stderr", "log"]
MAIN = "main "
"""Opens the site of a console program, whose run is over when the program is."""
_SAID = (bytes, frames.Stderr, frames.Log, frames.At)
FLOOD_BYTES = 4096
_THREADS_REFUSED = ("unable to create native thread", "can't start new thread")


class Reply(NamedTuple):
    """All that the program did between two things that we said to it."""

    said: tuple[tuple[Stream, str], ...]
    text: str
    """Of that, its standard output."""
    ending: Ending
    millis: int


class HostSession:
    """A built submission and its host. Only one run is alive in it at a time."""

    def __init__(self, build: Build, language: Language, host: Host, asked_for: tuple[str, ...] = ()) -> None:
        self.asked_for = asked_for
        """The assignment's own classes. None of them is a misspelling of another."""
        self.build = build
        self.language = language
        self.host = host
        self.latest: Run | None = None
        self.steps = 0
        """A measure of work done that, unlike time, is the same on every machine."""

    def start(self, chance: Chance, files: Mapping[str, bytes], site: str) -> "Run":
        self.stop()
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
            raise Blocked(
                f"This check needs {name}, which cannot be built until {errors[0].path} compiles.", errors[:3]
            )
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
        self._output_left = session.host.budget.output_bytes(site)
        self._once = site.startswith(MAIN)
        self._connection = session.host.start_run(
            chance, {**session.build.files, **files}, self._output_left, once=self._once
        )
        self._output_left += 1024  # The host stops an honest flood itself, and can then be used again.
        self.alive = True
        self.millis = 0

    def post(self, *request: object) -> None:
        self._connection.post(*request)

    def step(self, site: str, who: str) -> Reply:
        """Send what was posted, and listen until the program needs us. `who` opens the message of a fault."""
        self._session.steps += 1
        budget = self._session.host.budget
        watchdog = Watchdog(self._connection.process, budget, budget.share(site))
        said: list[tuple[Stream, bytes]] = []
        try:
            ending = self._listen(watchdog, said, site, who)
        except Halted as halted:
            self.alive = False
            self._session.host.close()
            # Which limit a slow printer meets first depends on the machine, and its message must not.
            floods = halted.reason == "cpu_seconds" and sum(len(data) for _, data in said) > FLOOD_BYTES
            reason = "output_kb" if floods else halted.reason
            self._session.host.died |= reason == "died"
            ending = fault_messages.died(who) if reason == "died" else self._over_limit(reason, site, who)
        if not said:
            return Reply((), "", ending, self.millis)
        if len(said) == 1 and said[0][0] == "output":
            text = _text(said[0][1])
            return Reply((("output", text),), text, ending, self.millis)
        texts = tuple((stream, _text(data)) for stream, data in _joined(said))
        return Reply(texts, "".join([text for stream, text in texts if stream == "output"]), ending, self.millis)

    def _listen(self, watchdog: Watchdog, said: list[tuple[Stream, bytes]], site: str, who: str) -> Ending:
        if self._session.host.budget.cpu_used > self._session.host.budget.limits.total_cpu_seconds:
            raise Halted("total_cpu_seconds")
        while isinstance(item := self._connection.receive(watchdog), _SAID):
            if isinstance(item, frames.At):
                continue
            if isinstance(item, bytes):
                said.append(("output", item))
            else:
                said.append(
                    ("stderr", item.text.encode()) if isinstance(item, frames.Stderr) else ("log", item.text.encode())
                )
            self._output_left -= len(item if isinstance(item, bytes) else item.text) or 1
            if self._output_left < 0:
                raise Halted("output_kb")
        if isinstance(item, (frames.Wait, frames.Callback)) or (isinstance(item, frames.Value) and not self._once):
            self.millis = item.millis
            return item
        if isinstance(item, frames.Ready | frames.Died):
            raise Halted(self._connection.process.breach(thorough=False) or "died")
        self.alive = not self._once
        if isinstance(item, frames.Limit):
            if item.limit != "output_kb":
                raise Halted(item.limit)
            self.stop()
            return self._over_limit(item.limit, site, who)
        if isinstance(item, frames.Missing):
            return item
        self.millis = item.millis
        if self._once or isinstance(item, frames.Raised):
            self._refuse_breach(item)
        if isinstance(item, frames.Raised):
            return fault_messages.thrown(item.exception, who, self._session.build, self._session.language)
        return item

    def _refuse_breach(self, item: frames.Frame) -> None:
        """A limit that the kernel holds reaches the program as an exception, which would puzzle its author."""
        if breach := self._connection.process.breach(thorough=False):
            raise Halted(breach)
        if isinstance(item, frames.Raised) and any(words in item.exception.message for words in _THREADS_REFUSED):
            raise Halted("threads")

    def _over_limit(self, limit: str, site: str, who: str) -> ProgramFault:
        budget = self._session.host.budget
        return fault_messages.over_limit(budget.ran_away(site, limit), who, budget.limits)

    def file(self, name: str) -> str | None:
        """Valid until the next run starts."""
        data = self._connection.process.read_scratch(name)
        return None if data is None else _text(data)

    def stop(self) -> None:
        if self.alive:
            self.alive = False
            self.post("stop")
            self._connection.flush()  # The host gets ready for the next run while the check thinks.


def _text(data: bytes) -> str:
    return data.decode(errors="replace").replace("\r\n", "\n")


def _joined(said: list[tuple[Stream, bytes]]) -> list[tuple[Stream, bytes]]:
    """A character, or a line, may have arrived in two pieces. A log record is always whole."""
    joined: list[tuple[Stream, list[bytes]]] = []
    for stream, data in said:
        if joined and joined[-1][0] == stream != "log":
            joined[-1][1].append(data)
        else:
            joined.append((stream, [data]))
    return [(stream, b"".join(pieces)) for stream, pieces in joined]
