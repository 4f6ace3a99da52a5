"""What a test framework reports from inside a host. It shares a process with student code, so it is checked."""

from typing import Annotated, Literal

import msgspec

from grader.compare.tables import Table
from grader.running.events import ExceptionReport

StepKind = Literal["output", "input", "call", "log", "stderr", "remark"]
Forgery = Literal["equals_everything", "altered_framework", "passed_a_planted_test", "changed_files"]


class _Event(msgspec.Struct, frozen=True, tag=str.lower, tag_field="event"):
    pass


class Begin(_Event, frozen=True):
    key: str
    group: bool = False
    """It is no test, but a file or a class: all tests whose keys start with this one."""
    disabled: bool = False
    name: str = ""
    family: str = ""
    """What the keys of its function's other cases start with, or else those of its class's other tests."""


class End(_Event, frozen=True):
    key: str
    status: Literal["passed", "failed", "skipped"]
    group: bool = False
    name: str = ""
    """Such as `test_cart.py::TestCart::test_total[empty]`. A key holds no value that could differ between runs."""
    title: str = ""
    """Where the test has one of its own."""
    origin: str = ""
    family: str = ""
    weight: float | None = None
    unscored: bool = False
    """It only feeds a leaderboard."""
    hidden: bool = False
    disabled: bool = False
    """The course ships it switched off."""
    reason: str = ""
    """Why it was skipped, or what the test's author wrote for this failure."""
    exception: ExceptionReport | None = None
    assertion: bool = False
    timed_out: bool = False
    compared: tuple[str, str] | None = None
    """What was expected and what was there instead, where the test makes clear which is which."""
    texts: bool = False
    """Those two are the texts themselves, not their spelling in the language."""
    tables: tuple[Table, Table, float, float] | None = None
    """The one expected, the one found, and the relative and the absolute tolerance."""
    shown: str = ""
    """The lines of the test, where they are not those of a method."""
    output: str = ""
    share: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    """The part of its points that the test itself gave."""
    mask: str = ""
    """All that its author wants a student to see of a failure."""
    subtest: str = ""
    """The label of the first subtest that failed."""
    forgery: Forgery | None = None
    changed: tuple[str, ...] = ()
    """The course's files that changed while it ran, where tests start programs."""
    needs: str | None = None
    """The key of the test that must pass first."""
    steps: tuple[tuple[StepKind, str], ...] | None = None
    """What was run and what came of it, where a failure is a `reason` and no exception."""

    @property
    def is_pass(self) -> bool:
        return self.status == "passed" and self.share in (None, 1)


class Drawn(_Event, frozen=True):
    title: str
    png: str


Event = Begin | End | Drawn
_DECODER: msgspec.json.Decoder[Event] = msgspec.json.Decoder(Event)


def decode(line: object) -> Event | None:
    try:
        return _DECODER.decode(line) if isinstance(line, str) else None
    except (ValueError, RecursionError, msgspec.MsgspecError):
        return None
