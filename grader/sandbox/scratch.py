"""The one folder that a host may write to.

The grader has more rights than the student, who may be changing the folder at this very moment. So every step goes
from an open folder to a name in it, follows no link, and opens nothing that could block.
"""

import contextlib
import os
import shutil
import stat
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

from grader.errors import GraderFault
from grader.sandbox import file_reads

MAKE_ROOM = "Make room there, or set TMPDIR to a folder on another disk, and run the command again."
_PREFIX = "gradewright-scratch-"
_ENTRY_BYTES = 4096
"""What any entry costs, so that a million empty files pass the limit too."""
_DEEPEST = 64
_MOST_REMOVALS = 1_000_000
_ABANDONED_SECONDS = 24 * 3600
_BACKDATED_SECONDS = 10
"""More than any file system rounds a time by, so that a change always shows in an entry's time."""


class Scratch:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.file_mode = 0o644
        self._given: Mapping[str, bytes] = {}
        self._stamps: dict[str, tuple[int, ...]] = {}

    def reset(self, files: Mapping[str, bytes]) -> None:
        """Leave nothing in it but `files`. Raises OSError if it does not get empty."""
        reads = file_reads.CURRENT.get()
        if files == self._given and self._is_untouched() and not reads:
            return
        self._stamps = {}
        self.empty()
        self.write(files)
        if reads:
            reads.add(self.path, files)
        self._given = dict(files)
        self._stamp({".", *files, *(str(folder) for name in files for folder in PurePath(name).parents)})

    def _stamp(self, names: set[str]) -> None:
        earlier = time.time() - _BACKDATED_SECONDS
        with _open_folder(str(self.path), None) as top:
            os.utime(top, (earlier, earlier))
        for name in names - {"."}:
            with self._parent_of(name, create=False) as parent:
                os.utime(PurePath(name).name, (earlier, earlier), dir_fd=parent, follow_symlinks=False)
        self._stamps = {path: _stamp_of(path) for path in (str(self.path / name) for name in sorted(names))}

    def empty(self) -> None:
        with _open_folder(str(self.path), None) as top:
            removals = 0
            while names := os.listdir(top):
                for name in names:
                    removals += _remove(name, top)
                if removals > _MOST_REMOVALS:
                    raise OSError(f"{self.path} fills as fast as it is emptied")

    def write(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            with self._parent_of(name, create=True) as parent:
                handle = os.open(
                    PurePath(name).name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, self.file_mode, dir_fd=parent
                )
                with open(handle, "wb") as file:
                    file.write(content)

    def read(self, name: str, most: int) -> bytes | None:
        """The first `most` bytes of a regular file."""
        try:
            with self._parent_of(name, create=False) as parent:
                handle = os.open(PurePath(name).name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=parent)
        except OSError:
            return None
        try:
            status = os.fstat(handle)
            if not stat.S_ISREG(status.st_mode):
                return None
            with open(handle, "rb", closefd=False) as file:
                return file.read(min(most, status.st_size))
        finally:
            os.close(handle)

    def size(self, enough: int) -> int:
        """Bytes in use. It stops counting once past `enough`, and counts nothing while all is as it was given."""
        if self._is_untouched():
            return 0
        try:
            with _open_folder(str(self.path), None) as top:
                return _size(top, enough, 0)
        except FileNotFoundError:
            return 0

    def remove(self) -> None:
        with contextlib.suppress(OSError):
            self.empty()
            self.path.rmdir()

    def _is_untouched(self) -> bool:
        """It is asked three times in each run, and nearly every program writes no file."""
        try:
            return bool(self._stamps) and all(_stamp_of(path) == stamp for path, stamp in self._stamps.items())
        except OSError:
            return False

    @contextlib.contextmanager
    def _parent_of(self, name: str, *, create: bool) -> Iterator[int]:
        with contextlib.ExitStack() as opened:
            parent = opened.enter_context(_open_folder(str(self.path), None))
            for part in _parts(name)[:-1]:
                if create:
                    with contextlib.suppress(FileExistsError):
                        os.mkdir(part, dir_fd=parent)
                parent = opened.enter_context(_open_folder(part, parent))
            yield parent


class ScratchByName(Scratch):
    """For Windows, which cannot open a folder. Nothing is contained there, so there are no rights to protect."""

    def _stamp(self, names: set[str]) -> None:
        """Windows is late to show a change in a folder's time, so every run gets its files anew."""

    def empty(self) -> None:
        for entry in self.path.iterdir():
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry, ignore_errors=True)
                continue
            with contextlib.suppress(PermissionError):  # A file that the program left open cannot be removed.
                entry.unlink()

    def write(self, files: Mapping[str, bytes]) -> None:
        for name, content in files.items():
            path = self.path.joinpath(*_parts(name))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)

    def read(self, name: str, most: int) -> bytes | None:
        path = self.path.joinpath(*_parts(name))
        if path.is_symlink() or not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(most)

    def size(self, enough: int) -> int:
        total = 0
        for path in self.path.rglob("*"):
            with contextlib.suppress(OSError):
                total += cost(path.lstat().st_size)
            if total > enough:
                break
        return total


def _scratch_at(path: Path) -> Scratch:
    return Scratch(path) if os.open in os.supports_dir_fd else ScratchByName(path)


def _stamp_of(path: str) -> tuple[int, ...]:
    status = os.lstat(path)
    return status.st_mode, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def new_scratch(inside: Path | None = None) -> Scratch:
    try:
        return _scratch_at(Path(tempfile.mkdtemp(prefix=_PREFIX, dir=inside)).resolve())
    except OSError as error:
        raise GraderFault(f"Could not make a working folder: {error}. {MAKE_ROOM}") from error


def require_room(folder: Path, needed: int) -> None:
    """A write that fails on a full disk would look like the program's own mistake."""
    try:
        if sys.platform == "win32":
            full = shutil.disk_usage(folder).free < needed
        else:
            disk = os.statvfs(folder)
            full = disk.f_bavail * disk.f_frsize < needed or disk.f_favail == 0 < disk.f_files
    except FileNotFoundError:
        return
    if full:
        place = next(above for above in folder.parents if not above.name.startswith(_PREFIX))
        raise GraderFault(f"The disk that holds {place} is full, or nearly so. {MAKE_ROOM}")


def remove_abandoned() -> None:
    """Clear up after a grader that could not, as when the power failed."""
    for path in Path(tempfile.gettempdir()).glob(_PREFIX + "*"):
        with contextlib.suppress(OSError):
            status = path.lstat()
            ours = sys.platform == "win32" or status.st_uid == os.getuid()
            if ours and stat.S_ISDIR(status.st_mode) and time.time() - status.st_mtime > _ABANDONED_SECONDS:
                _scratch_at(path).remove()


def cost(size: int) -> int:
    """What an entry of `size` bytes counts as."""
    return max(size, _ENTRY_BYTES)


def cost_of(files: Mapping[str, bytes]) -> int:
    folders = {folder for name in files for folder in PurePath(name).parents[:-1]}
    return sum(cost(len(content)) for content in files.values()) + len(folders) * _ENTRY_BYTES


def _parts(name: str) -> tuple[str, ...]:
    path = PurePath(name)
    if path.anchor or ".." in path.parts or not path.parts:
        raise ValueError(f"{name!r} must be a relative path inside the program's working folder.")
    return path.parts


@contextlib.contextmanager
def _open_folder(name: str, parent: int | None) -> Iterator[int]:
    flags = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
    try:
        handle = os.open(name, flags, dir_fd=parent)
    except PermissionError:
        _restore_permissions(name, parent)
        handle = os.open(name, flags, dir_fd=parent)
    try:
        if os.fstat(handle).st_mode & 0o700 != 0o700:
            os.fchmod(handle, 0o700)
        yield handle
    finally:
        os.close(handle)


def _restore_permissions(name: str, parent: int | None) -> None:
    """Give a folder's owner its permissions back, and never those of a link's target."""
    if sys.platform != "linux":
        os.chmod(name, 0o700, dir_fd=parent, follow_symlinks=False)
        return
    handle = os.open(name, os.O_PATH | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
    try:
        os.chmod(f"/proc/self/fd/{handle}", 0o700)
    finally:
        os.close(handle)


def _is_folder(name: str, parent: int) -> bool:
    return stat.S_ISDIR(os.lstat(name, dir_fd=parent).st_mode)


def _remove(name: str, top: int) -> int:
    """Remove an entry of the top folder, and count the steps. Its subfolders move up, so depth costs nothing."""
    steps = 1
    with contextlib.suppress(FileNotFoundError):
        if not _is_folder(name, top):
            os.unlink(name, dir_fd=top)
            return steps
        with _open_folder(name, top) as folder:
            for child in os.listdir(folder):
                steps += 1
                if _is_folder(child, folder):
                    with _open_folder(child, folder):
                        os.rename(child, os.urandom(12).hex(), src_dir_fd=folder, dst_dir_fd=top)
                else:
                    os.unlink(child, dir_fd=folder)
        os.rmdir(name, dir_fd=top)
    return steps


def _size(folder: int, enough: int, depth: int) -> int:
    if depth > _DEEPEST:
        return enough + 1
    total = 0
    with os.scandir(folder) as entries:
        for entry in entries:
            total += _ENTRY_BYTES
            with contextlib.suppress(OSError):  # It has just gone, or changed its kind.
                if entry.is_dir(follow_symlinks=False):
                    with _open_folder(entry.name, folder) as inner:
                        total += _size(inner, enough - total, depth + 1)
                else:
                    total += cost(entry.stat(follow_symlinks=False).st_size) - _ENTRY_BYTES
            if total > enough:
                break
    return total
