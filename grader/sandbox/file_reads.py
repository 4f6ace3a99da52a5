"""Observes which of the files in their working folders programs read, in any language, by the files' access times."""

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_LONG_AGO = (1_000_000_000, 1_000_000_000)


class FileReads:
    """It holds a second link to each file that a run is given, since the working folder may be gone afterwards."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._links: dict[Path, tuple[str, bytes]] = {}
        self.observable = sys.platform != "win32" and self._notices_a_read()
        """False where the disk keeps no access times."""

    def _notices_a_read(self) -> bool:
        probe, link = self._folder / "probe", self._folder / "link"
        probe.write_bytes(b"probe")
        try:
            os.link(probe, link)
        except OSError:
            return False
        os.utime(probe, _LONG_AGO)
        probe.read_bytes()
        return _was_used(link)

    def add(self, working_folder: Path, files: Mapping[str, bytes]) -> None:
        """Watch these files, which have just been written."""
        for name, content in files.items() if self.observable else ():
            link = self._folder / str(len(self._links))
            os.link(working_folder / name, link)
            os.utime(link, _LONG_AGO)
            self._links[link] = name, content

    def among(self, files: Mapping[str, bytes]) -> set[str]:
        """Those of these files that were read or changed. A run may be given one under the end of its path."""
        used = {given for link, given in self._links.items() if _was_used(link)}
        return {path for path, content in files.items() if any((end, content) in used for end in _path_suffixes(path))}


CURRENT: ContextVar[FileReads | None] = ContextVar("file_reads", default=None)


@contextmanager
def observed_reads() -> Iterator[FileReads]:
    """Watches every run that starts inside."""
    with tempfile.TemporaryDirectory(prefix="gradewright-reads-") as folder:
        token = CURRENT.set(reads := FileReads(Path(folder)))
        try:
            yield reads
        finally:
            CURRENT.reset(token)


def _was_used(path: Path) -> bool:
    status = path.stat()
    return status.st_atime_ns != status.st_mtime_ns


def _path_suffixes(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
