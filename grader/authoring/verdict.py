"""One thing that `verify` found out."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    kind: Literal["sound", "fault", "note"]
    title: str
    details: str = ""
    """The evidence, and what to do."""
    halts: bool = False
    """The model answer itself fails, so nothing that is made from it can be judged."""
