"""Files that are whole or absent, whenever the grader is stopped, and names that are safe on every system."""

import errno
import hashlib
import os
import re
import shutil
import unicodedata
from collections.abc import Callable, Container
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.errors import UsageError

FORMAT = 1
Stored = TypeVar("Stored")

_UNSAFE = re.compile(r'[<>:"/\\|?*]|^[. ]|[. ]$')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)( *\..*)?", re.IGNORECASE)
_LONGEST_NAME = 120


class _Versioned(msgspec.Struct):
    format: int


def digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="deterministic")).hexdigest()[:32]


def safe_name(name: str, taken: Container[str] = ()) -> str:
    """`name` itself where a file can have it. `taken` holds the `folded` names that are in use."""
    safe = "".join(letter if letter.isprintable() else "_" for letter in _UNSAFE.sub("_", name))
    safe = safe.encode()[:_LONGEST_NAME].decode(errors="ignore")
    if _DEVICE.fullmatch(safe):
        safe = f"_{safe}"
    if safe and safe == name and folded(safe) not in taken:
        return safe
    return f"{safe}~{hashlib.sha256(name.encode(errors='surrogatepass')).hexdigest()[:8]}"


def folded(name: str) -> str:
    """Equal for names that Windows or macOS would take for one file."""
    return unicodedata.normalize("NFC", name).casefold()


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None


def write_whole(path: Path, content: bytes, draft: Path, *, precious: bool = False) -> None:
    """Write by way of `draft`, unless the file is like that already. What cannot be made again is `precious`."""
    if read_if_there(path) == content:
        return
    try:
        with draft.open("wb") as file:
            file.write(content)
            if precious:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from error


def write_through(path: Path, content: bytes, draft: Path) -> None:
    """For a file that is the user's: it keeps its links, its owner and its rights."""
    target = path.resolve()
    if not target.exists():
        write_whole(target, content, draft if not path.is_symlink() else _draft_path(target), precious=True)
        return
    status = target.stat()
    if not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, os.strerror(errno.EACCES), str(path))
    draft = _draft_path(target) if path.is_symlink() else draft
    try:
        draft.touch(0o600)
        draft.write_bytes(content)
        if status.st_nlink > 1 or (status.st_uid, status.st_gid) != (draft.stat().st_uid, draft.stat().st_gid):
            # No new file could take its place. The draft has shown that there is room.
            with target.open("r+b") as file:
                file.write(content)
                file.truncate()
        else:
            shutil.copystat(target, draft)
            write_whole(target, content, draft, precious=True)
    finally:
        draft.unlink(missing_ok=True)


def _draft_path(path: Path) -> Path:
    return path.with_name(f".{path.name}.draft")


def stamp(path: Path) -> tuple[int, ...] | None:
    """Differs once the file has been written or replaced. None where there is no such file."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def read_stored(
    path: Path, kind: type[Stored], current: int = FORMAT, migrate: Callable[[Any], None] | None = None
) -> Stored | None:
    """None where there is no such file. Raises msgspec.DecodeError for a damaged one.

    `migrate` brings the JSON of a format before the `current` one up to date, in place.
    """
    if (data := read_if_there(path)) is None:
        return None
    try:
        written = msgspec.json.decode(data, type=_Versioned).format
        if written > current:
            raise UsageError(f"{path} was written by a newer Gradewright. Upgrade this one to use it.")
        if written < current and migrate:
            migrate(stored := msgspec.json.decode(data))
            data = msgspec.json.encode({**stored, "format": current})
        return msgspec.json.decode(data, type=kind)
    except UnicodeDecodeError as error:
        raise msgspec.DecodeError(str(error)) from error
