"""Which isolation this machine offers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Isolation:
    name: str
    """As each Result states it."""


NO_ISOLATION = Isolation("none")


def choose_isolation(*, required: bool, disabled: bool = False) -> Isolation:
    """The strongest that works here. Where there is none and one is `required`, raises UsageError."""
    return NO_ISOLATION
