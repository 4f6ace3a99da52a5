"""Who may use the desk. Each marker has a link of their own, which outlives a restart."""

import hashlib
import hmac
import os
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

import msgspec
from msgspec.structs import replace

from grader.errors import UsageError
from grader.storage import FORMAT, read_stored, write_whole

LONGEST_NAME = 60


class Marker(msgspec.Struct, frozen=True):
    name: str
    secret: str
    is_instructor: bool = False
    hides_names: bool = False

    def ticket(self, what: str) -> str:
        """Opens one file. A PDF can read its own address, so that address must not hold the secret."""
        return hmac.new(self.secret.encode(), what.encode(), hashlib.sha256).hexdigest()[:32]


class _Stored(msgspec.Struct, frozen=True):
    markers: tuple[Marker, ...]
    format: int = FORMAT


class Markers:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        try:
            stored = read_stored(path, _Stored)
        except msgspec.DecodeError as error:
            raise UsageError(f"{path} is damaged ({error}). Delete it: every marker then needs a new link.") from None
        self.all = stored.markers if stored else ()
        if not any(marker.is_instructor for marker in self.all):
            self._change(lambda others: (Marker("Instructor", _new_secret(), is_instructor=True), *others))

    @property
    def instructor(self) -> Marker:
        return next(marker for marker in self.all if marker.is_instructor)

    def with_secret(self, secret: str) -> Marker | None:
        return next((marker for marker in self.all if same_secret(marker.secret, secret)), None)

    def add(self, name: str) -> None:
        name = " ".join(name.split())
        if not 0 < len(name) <= LONGEST_NAME or not name.isprintable():
            raise UsageError(f"Give the marker a name of 1 to {LONGEST_NAME} letters.")

        def with_newcomer(markers: tuple[Marker, ...]) -> tuple[Marker, ...]:
            if any(marker.name.casefold() == name.casefold() for marker in markers):
                raise UsageError(f"There is a marker called {name} already. The history needs to tell them apart.")
            return (*markers, Marker(name, _new_secret()))

        self._change(with_newcomer)

    def remove(self, name: str) -> None:
        self._change(lambda markers: tuple(one for one in markers if one.name != name or one.is_instructor))

    def renew(self, name: str) -> None:
        self._update(name, secret=_new_secret())

    def hide_names(self, name: str, hidden: bool) -> None:
        self._update(name, hides_names=hidden)

    def _update(self, name: str, **changes: object) -> None:
        self._change(lambda markers: tuple(replace(one, **changes) if one.name == name else one for one in markers))

    def _change(self, changed: Callable[[tuple[Marker, ...]], tuple[Marker, ...]]) -> None:
        with self._lock:
            markers = changed(self.all)
            draft = self._path.with_suffix(".draft")
            os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))
            write_whole(self._path, msgspec.json.encode(_Stored(markers)), draft, precious=True)
            self.all = markers


def same_secret(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(), other.encode(errors="replace"))


def _new_secret() -> str:
    return secrets.token_hex(16)
