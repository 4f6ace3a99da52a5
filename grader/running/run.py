"""The interface to a running program: all that a dialogue needs, however the program is run."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import PurePosixPath
from typing import Any, Literal, NamedTuple, Self

import msgspec

from grader.languages.language import Build, Language
from grader.languages.terminal import Defect
from grader.running import events, fault_messages
from grader.running.chance import Chance
from grader.running.failures import Blocked, ProgramFault
from grader.sandbox.limits import Limits

Ending = events.Wait | events.Value | events.Exit | events.Missing | events.Callback | ProgramFault
Stream = Literal["output", "stderr", "log"]
Typed = str | None
"""A line of input. None closes the input."""
STEPS_FOR_A_RUN = 5
_CLEAR = r"(?:\x1bc|\x1b\[(?:[01]?;?[01]?[Hf]|[0-3]?J)|\f)+"
_SCREENFUL = "\n" * 24
_CLEARS_THE_SCREEN = re.compile(rf"^{_CLEAR}\n|{_CLEAR}|^{_SCREENFUL}\n*", re.M)


class OutOfSteps(BaseException):
    """The work inside `Session.at_most` is given up. It is no Exception, so a lenient check cannot go on past it."""


class Launch(msgspec.Struct, frozen=True, cache_hash=True):
    """A launch is all that decides how a program starts."""

    main: str
    chance: Chance
    arguments: tuple[str, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()
    stdin: str | None = None
    """All of its input, where that is given as with `< file`. It is also typed, and then the input is closed."""


class Reply(NamedTuple):
    """A reply is all that the program did in one step."""

    said: tuple[tuple[Stream, str], ...]
    text: str
    """Of that, its standard output."""
    ending: Ending
    millis: int
    cpu_seconds: float = 0
    traced: tuple[events.TraceEvent, ...] = ()


class Run(ABC):
    """A run is one fresh start of a program."""

    alive: bool
    """It can take another step."""

    @abstractmethod
    def type_lines(self, lines: Sequence[Typed]) -> None:
        """Queue lines of input. Each step that follows a `Wait` reads one."""

    @abstractmethod
    def step(self, who: str) -> Reply:
        """Let the program go on until it waits, ends or reaches a limit. `who` opens the message of a fault."""

    @abstractmethod
    def file(self, name: str) -> str | None:
        """Return the text of a file in its working folder, which lasts until the next run starts."""

    @abstractmethod
    def stop(self) -> None: ...


class Session(ABC):
    """A session starts the runs of one built submission. Only one of them is alive at a time."""

    def __init__(self, build: Build, language: Language, limits: Limits, asked_for: tuple[str, ...] = ()) -> None:
        self.build = build
        self.language = language
        self.limits = limits
        self.asked_for = asked_for
        """The assignment's own classes. None of them is a misspelling of another."""
        self.latest: Run | None = None
        self.runaways: dict[Hashable, Reply] = {}
        """The steps that have run away, by their state. Those of a quick session are never used in a plain one."""
        self.notes: dict[str, None] = {}
        """What the student should know of the statements that were left out of a run."""
        self.cpu_used = 0.0
        """What counts towards `total_cpu_seconds` so far."""
        self.steps = 0
        """A measure of work done that, unlike time, is the same on every machine."""
        self.may_use_chance = True
        """False while it is known that no run has asked for chance or the clock."""
        self.is_beyond_doubt = False
        """Each run so far was a new process that took no shortcut, and that a busy machine could not have changed."""
        self.sweeps: dict[Hashable, Mapping[Any, Chance]] = {}
        """The sweeps that were made while that held. A plain session need not make them again."""
        self.listening = False
        """The grader is waiting for the program."""
        self.tracing: Mapping[str, object] | None = None
        """While this is set, hosted runs report their steps. tracing.py sets it."""
        self.answers: Hashable = ()
        """What the next run will type at questions that its task does not have. Many such answers are only tried."""
        self._step_limit = math.inf

    @property
    @abstractmethod
    def is_plain(self) -> bool:
        """It takes no shortcuts, so a failure in it may cost points."""

    @abstractmethod
    def plain(self) -> Self:
        """Return a new session for the same work, which takes no shortcuts."""

    @abstractmethod
    def start_program(self, launch: Launch, typed: Sequence[Typed]) -> Run:
        """Call `make_way`, and start the program with these lines typed ahead. The run becomes `latest`."""

    @abstractmethod
    def close(self) -> None:
        """End all its processes. It may still start more runs."""

    def memory_errors(self, answers: Hashable = (), most_runs: int | None = None) -> list[Defect]:
        """Return what is wrong with the use of memory in its runs with these `answers`, or in a sample of them."""
        return []

    def make_way(self) -> None:
        """End the latest run, and count the one that is about to start."""
        self.stop()
        self.steps += STEPS_FOR_A_RUN
        if self.steps > self._step_limit:
            raise OutOfSteps

    def stop(self) -> None:
        if self.latest:
            self.latest.stop()

    @contextmanager
    def at_most(self, steps: int) -> Iterator[None]:
        """Give up the work inside once it has taken so many steps. It is for work that only explains."""
        outer, self._step_limit = self._step_limit, min(self._step_limit, self.steps + steps)
        try:
            with suppress(OutOfSteps):
                yield
        finally:
            self._step_limit = outer

    def locate(self, name: str, known: Mapping[str, str]) -> str:
        """Return the build's name for a class or a program, from `build.names` or `build.mains`."""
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


def reply_of(said: Sequence[tuple[Stream, bytes]], ending: Ending, millis: int, cpu_seconds: float) -> Reply:
    """Make a reply of the bytes that arrived in a step. A character, or a line, may have come in two pieces."""
    if not said:
        return Reply((), "", ending, millis, cpu_seconds)
    if len(said) == 1 and said[0][0] == "output":  # As at nearly every turn.
        text = screen_text(said[0][1])
        return Reply((("output", text),), text, ending, millis, cpu_seconds)
    joined: list[tuple[Stream, list[bytes]]] = []
    for stream, data in said:
        if joined and joined[-1][0] == stream != "log":
            joined[-1][1].append(data)
        else:
            joined.append((stream, [data]))
    texts = tuple([(stream, screen_text(b"".join(pieces))) for stream, pieces in joined])
    return Reply(texts, "".join([text for stream, text in texts if stream == "output"]), ending, millis, cpu_seconds)


def screen_text(data: bytes) -> str:
    """Return what was printed as text, less whatever only clears the screen."""
    text = data.decode(errors="replace").replace("\r\n", "\n")
    return _CLEARS_THE_SCREEN.sub("", text) if "\x1b" in text or "\f" in text or _SCREENFUL in text else text
