"""The files that an assignment's checks were seen to import or read, wherever they lie.

Python's audit hook reports every file that is opened and every folder that is listed. A stored grade is used again only
while all of them are as they were.
"""

import contextlib
import functools
import hashlib
import importlib.util
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from types import FrameType
from typing import Any

PACKAGE_PREFIX = "gradewright_assignment_"
"""How the name of the package begins that an assignment's folder is imported as."""
_EVENTS = frozenset({"open", "os.listdir", "os.scandir", "os.mkdir", "sqlite3.connect"})
_INSTALLED = ("site-packages", "dist-packages")


class ObservedInputs:
    def __init__(self) -> None:
        self.digests: dict[str, str] = {}
        """For each path, the digest of what it held when it was first read. One in the folder is relative to it.

        It only grows, since checks may keep what they have read for the next submission.
        """
        self._written: set[str] = set()
        self._present: dict[str, str] = {}

    @contextlib.contextmanager
    def watching(self, folder: Path) -> Iterator[None]:
        """Note what the checks of the assignment in `folder` read."""
        watchers, watcher = _watchers(), functools.partial(self._note, folder)
        watchers.append(watcher)
        try:
            yield
        finally:
            watchers.remove(watcher)

    def are_unchanged(self, folder: Path, digests: Mapping[str, str]) -> bool:
        """Whether these paths still hold the same. Each is looked at once, however many grades name it."""
        for name in digests.keys() - self._present.keys():
            self._present[name] = _digest(folder / name)
        return all(self._present[name] == digest for name, digest in digests.items())

    def files_in(self, folder: Path) -> list[Path]:
        paths = [folder / name for name in self.digests if not os.path.isabs(name)]
        return [path for path in paths if path.is_file()]

    def _note(self, folder: Path, name: str, overwrites: bool) -> None:
        if overwrites:  # What the checks read back from it later is no input.
            self._written.add(name)
        elif name not in self.digests and name not in self._written:
            self.digests[name] = _digest(folder / name)


def _digest(path: Path) -> str:
    """The digest of a file's content or of a folder's names. It is empty for a missing file, and for a device."""
    with contextlib.suppress(OSError, ValueError):
        if path.is_dir():
            names = sorted(set(os.listdir(path)) - {"__pycache__"})
            return hashlib.sha256(ascii(names).encode()).hexdigest()[:16]
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:16]
    return ""


@functools.cache
def _watchers() -> list[Callable[[str, bool], None]]:
    """The callbacks of all who are watching. An audit hook cannot be removed, so a process has only one."""
    watchers: list[Callable[[str, bool], None]] = []
    standard_library = Path(sysconfig.get_path("stdlib"))

    def on_event(event: str, arguments: tuple[Any, ...]) -> None:
        if event not in _EVENTS or not watchers or isinstance(arguments[0], int):
            return
        caller = sys._getframe().f_back
        # An import lists each folder on its way, where results and downloads may lie too.
        is_search = event == "os.listdir" and caller is not None and "importlib" in caller.f_code.co_filename
        if is_search or not (folder := _folder_of_checks(caller)):
            return
        path = _source_of(Path(os.fsdecode(arguments[0] or ".")).absolute())
        if path.is_relative_to(folder) and ".." not in path.parts:
            path = path.relative_to(folder)
        elif installed := next((parent for parent in path.parents if parent.name in _INSTALLED), None):
            path = installed  # Its names hold each package's version, and stand for thousands of files.
        elif path.is_relative_to(standard_library):
            return
        overwrites = event == "open" and bool(arguments[2] & (os.O_TRUNC | os.O_EXCL | os.O_WRONLY))
        if event == "os.mkdir" and not (overwrites := not os.path.lexists(arguments[0])):
            return
        for watcher in list(watchers):
            watcher(path.as_posix(), overwrites)

    sys.addaudithook(on_event)
    return watchers


def _folder_of_checks(frame: FrameType | None) -> Path | None:
    """The assignment's folder, if its code led to this call. None if the grader is at its own work."""
    while frame:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package.startswith(PACKAGE_PREFIX):
            # This may be a copy of the assignment, so the module's own place counts.
            depth = str(frame.f_globals.get("__package__")).count(".")
            return Path(frame.f_globals["__file__"]).parents[depth]
        if package == "grader":
            break
        frame = frame.f_back
    return None


def _source_of(path: Path) -> Path:
    """An import that finds a module's bytecode never opens the source file, which is what counts."""
    with contextlib.suppress(ValueError):
        if path.suffix == ".pyc":
            return Path(importlib.util.source_from_cache(str(path)))
    return path
