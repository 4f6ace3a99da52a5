"""Keeps every attempt that was ever read, with its written work, in a folder for each piece of work."""

import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

import msgspec

from grader.errors import UsageError
from grader.intake.lms.attempts import ReadAttempt
from grader.storage import FORMAT, digest, read_if_there, read_stored

_LIST = "attempts.json"


class _Attempts(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    work: str
    attempts: tuple[ReadAttempt, ...]
    """Oldest first."""


class AttemptStore:
    """A piece of work is known by its id in the download: a student's, or a group's."""

    def __init__(self, root: Path, write: Callable[[Path, bytes], None]) -> None:
        self._root, self._write = root, write

    def attempts(self, work: str) -> tuple[ReadAttempt, ...]:
        path = self._folder(work) / _LIST
        try:
            stored = read_stored(path, _Attempts)
        except msgspec.DecodeError as error:
            remedy = "Put it back from a backup, or delete it and give each download again."
            raise UsageError(f"{path}, the attempts of {work}, is damaged ({error}). {remedy}") from None
        return stored.attempts if stored else ()

    def document(self, work: str, content_digest: str) -> bytes | None:
        return read_if_there(self._folder(work) / content_digest)

    def save(self, work: str, attempts: Sequence[ReadAttempt], documents: Mapping[str, bytes]) -> None:
        """`documents` holds, by their digests, at least the written work that is not stored yet."""
        folder = self._folder(work)
        folder.mkdir(parents=True, exist_ok=True)
        wanted = {content_digest for attempt in attempts for content_digest in attempt.written.values()}
        stored = {path.name for path in folder.iterdir()} - {_LIST}
        for name in (wanted & documents.keys()) - stored:
            self._write(folder / name, documents[name])
        self._write(folder / _LIST, msgspec.json.encode(_Attempts(work=work, attempts=tuple(attempts))))
        for name in stored - wanted:
            (folder / name).unlink()

    def remove(self, work: str) -> None:
        shutil.rmtree(self._folder(work), ignore_errors=True)

    def _folder(self, work: str) -> Path:
        return self._root / digest(work)
