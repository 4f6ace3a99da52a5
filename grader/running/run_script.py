"""A run as it went, kept so that it can be made again."""

from dataclasses import dataclass, field

from grader.running.chance import Chance
from grader.running.run import Launch, Reply, Typed


@dataclass(frozen=True)
class Script:
    """A script is all that one run was given, with what it replied. Two that were given the same are equal."""

    start: Launch | tuple[Chance, tuple[tuple[str, bytes], ...]]
    """A program's launch, or the chance and the files of a run of calls."""
    typed: tuple[Typed, ...] = ()
    requests: tuple[bytes, ...] = ()
    """In a run of calls, what was sent before each reply."""
    replies: tuple[Reply, ...] = field(default=(), compare=False)
    latest: int = field(default=0, compare=False)
    """The first reply to the latest line or call that the transcript shows."""
    answer: int | None = field(default=None, compare=False)
    """The reply that holds that call's result. None if it was many calls, or others have followed unseen."""
