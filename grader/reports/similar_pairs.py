"""The pairs whose likeness stands out, as the dashboard and the desk link to them. Never for a student's eyes."""

import contextlib
from pathlib import Path

import msgspec

from grader.storage import FORMAT, read_stored

FOLDER = "similar"
"""In a results folder."""
PAGE = "index.html"
STORED = ".gradewright-similar.json"


class AlikePair(msgspec.Struct, frozen=True):
    first: tuple[str, ...]
    """The ids of all who handed in the one piece of work: several for a group, and none for an earlier term's."""
    second: tuple[str, ...]
    title: str
    """Such as "Ada Oak and Ben Elm"."""
    reason: str
    """One sentence."""
    anchor: str
    """Its id in the page."""


class Alike(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    summary: str
    """One sentence about the whole class."""
    pairs: tuple[AlikePair, ...] = ()
    """The most unusual first."""
    made_from: str = ""
    """A digest of all that was compared."""

    def of(self, student: str) -> list[AlikePair]:
        return [pair for pair in self.pairs if student in pair.first + pair.second]


def read_alike(folder: Path) -> Alike | None:
    """From the folder that holds the page. None where no comparison was made."""
    with contextlib.suppress(msgspec.DecodeError, OSError):
        return read_stored(folder / STORED, Alike)
    return None
