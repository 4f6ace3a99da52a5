"""The events of a run: the program waits, returns, raises, prints. A host sends each as a frame, so all are bounded."""

from typing import Annotated, Any, Literal

import msgspec

Millis = Annotated[int, msgspec.Meta(ge=0, le=2**62)]
Short = Annotated[str, msgspec.Meta(max_length=300)]


class _Event(msgspec.Struct, array_like=True, frozen=True, tag=str.lower):
    pass


class Ready(_Event, frozen=True):
    """The last run is over, and another may start."""


class Spent(_Event, frozen=True):
    """The last run is over, and has left the host fit only for a traced run."""


class Wait(_Event, frozen=True):
    """The program is about to read a line."""

    millis: Millis


class Value(_Event, frozen=True):
    value: Any
    millis: Millis


class ExceptionReport(msgspec.Struct, frozen=True):
    types: Annotated[list[str], msgspec.Meta(min_length=1, max_length=50)]
    message: str
    frames: list[tuple[str, int, str]]


class Raised(_Event, frozen=True, tag="thrown"):
    exception: ExceptionReport
    millis: Millis


class Exit(_Event, frozen=True):
    status: int
    millis: Millis


class Missing(_Event, frozen=True):
    candidates: Annotated[list[str], msgspec.Meta(max_length=5000)]


class Limit(_Event, frozen=True):
    limit: Literal["output_kb", "memory_mb", "disk_mb", "threads"]


class Callback(_Event, frozen=True):
    listener: int
    method: str
    arguments: list[Any]
    millis: Millis
    waits: bool = True
    """False if the program has gone on without an answer."""


class Stderr(_Event, frozen=True):
    text: str


class Log(_Event, frozen=True):
    text: str


class At(_Event, frozen=True):
    """Where the student's code is, innermost frame first: now and then in a slow step, and just before a Limit."""

    frames: Annotated[list[tuple[str, int, str]], msgspec.Meta(max_length=50)]
    waiting: bool = False
    """One of its threads is in a wait that will end by itself."""


class Statement(_Event, frozen=True):
    """A top-level statement of a notebook begins, which a run could do without. None ends it."""

    place: tuple[str, int, str] | None


class Drew(_Event, frozen=True):
    """The run has drawn on chance, so a statement that runs away now may finish under another chance."""


class Skipped(_Event, frozen=True):
    """A statement asked for input while a test imported its module, and was left out."""

    place: tuple[str, int, str]


class TraceEvent(msgspec.Struct, array_like=True, frozen=True):
    """One thing that a traced program did: a step, some text, the first visit to a line, or too many steps."""

    kind: Literal["line", "return", "yield", "end", "raise", "output", "log", "wait", "input", "ran", "cut"]
    number: Annotated[int, msgspec.Meta(ge=0, le=2**31)]
    """How many steps have been taken, with this one."""
    origin: str
    line: Annotated[int, msgspec.Meta(ge=-2, le=2**31)]
    text: Annotated[str, msgspec.Meta(max_length=20_000)] = ""
    """What was printed, read or returned."""
    depth: int = 0
    calls: Annotated[list[Short], msgspec.Meta(max_length=20)] = []
    """The innermost calls, outer ones first."""
    variables: Annotated[dict[Short, Short], msgspec.Meta(max_length=40)] | None = None
    """As they are before a line runs. None outside the windows that were asked for."""

    @property
    def is_step(self) -> bool:
        return self.kind in ("line", "return", "yield", "end", "raise")

    @property
    def place(self) -> tuple[int, str, int]:
        return self.number, self.origin, self.line


class Traced(_Event, frozen=True, tag="trace"):
    events: Annotated[list[TraceEvent], msgspec.Meta(max_length=100)]


class Died(_Event, frozen=True):
    status: int
