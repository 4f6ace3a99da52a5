"""A suite's files, and the list of its tests as they were found on the model answer."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from grader.errors import UsageError
from grader.languages.suites import Setup
from grader.migrations.listing import add_setup

FORMAT = 2
TESTS = "tests"
LISTING = "tests.json"
LIBRARIES = "libraries"
VERSIONS = "versions.txt"
NEAREST_WILL_DO = "# fallback = nearest"
"""A line of the versions.txt in a student's kit."""
CLUTTER = frozenset({"__pycache__", ".pytest_cache", ".DS_Store", "Thumbs.db", ".ipynb_checkpoints", ".git"})


class Listed(msgspec.Struct, frozen=True, omit_defaults=True):
    id: str
    title: str
    name: str
    """What patterns in assignment.toml match."""
    key: str
    """What the framework knows it by."""
    file: str
    line: int = 0
    weight: float | None = None
    hidden: bool = False
    unguarded: bool = False
    """The model answer itself looks like a forgery to this test, so no work is taken for one."""
    needs: tuple[str, ...] = ()
    """The ids of the tests that must pass first."""
    in_part: bool = False
    """It sets its own score, and gives the model answer only a part of its points."""

    @property
    def points(self) -> float:
        return 1 if self.weight is None else self.weight


class Listing(msgspec.Struct, frozen=True):
    format: int
    digest: str
    """Of the files that the tests were found in."""
    layout: dict[str, str]
    tests: tuple[Listed, ...]
    """In the order in which the framework runs them."""
    left_out: dict[str, str] = {}
    """Tests that the model answer does not pass through no fault of its own, each with the reason."""
    setup: Setup = Setup()

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=2) + b"\n"


@dataclass(frozen=True)
class Suite:
    framework: str
    files: Mapping[str, bytes]
    """What lies in the working folder."""
    layout: Mapping[str, str] = field(default_factory=dict)
    tests: tuple[Listed, ...] = ()
    setup: Setup = field(default_factory=Setup)
    left_out: tuple[str, ...] = ()


def paths_under(folder: Path) -> list[str]:
    paths = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    return [path.as_posix() for path in paths if CLUTTER.isdisjoint(path.parts)]


def files_under(folder: Path) -> dict[str, bytes]:
    return {name: (folder / name).read_bytes() for name in paths_under(folder)}


def digest_of(files: Mapping[str, bytes]) -> str:
    """Git may change the line ends of a kit's files."""
    parts = [(name, hashlib.sha256(files[name].replace(b"\r\n", b"\n")).hexdigest()) for name in sorted(files)]
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def read_listing(folder: Path, files: Mapping[str, bytes]) -> Listing:
    remedy = f"Run `grader verify {folder} --record`. In a student's kit, put back the files as they were released."
    try:
        stored = msgspec.json.decode((folder / LISTING).read_bytes(), type=dict[str, Any])
        if stored.get("format") == 1:
            add_setup(stored, files)
        listing = msgspec.convert(stored, Listing)
    except (OSError, msgspec.MsgspecError):
        raise UsageError(f"{folder / LISTING}, the list of the tests, is missing or damaged. {remedy}") from None
    if listing.format > FORMAT:
        raise UsageError(f"{folder / LISTING} was made by a later Gradewright. Upgrade the grader.")
    if digest_of(files) != listing.digest:
        raise UsageError(f"the files in {folder / TESTS} have changed since their tests were listed. {remedy}")
    return listing
