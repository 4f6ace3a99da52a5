"""Who may use the desk. Each marker has a link of their own, which outlives a restart."""

import hashlib
import hmac
import os
import secrets
import threading
from collections.abc import Callable
from pathlib import Path

import msgspec
import platformdirs
from msgspec.structs import replace

from grader.errors import UsageError
from grader.storage import FORMAT, read_stored, write_whole

LONGEST_NAME = 60
_KEY_BYTES = 32


class Marker(msgspec.Struct, frozen=True):
    name: str
    secret: str
    is_instructor: bool = False
    hides_names: bool = False
    seed: str = ""
    """With this account's key, it gives the secret, which is then not stored. A link from 0.2.0 has none."""

    def ticket(self, what: str) -> str:
        """Opens one file. A PDF can read its own address, so that address must not hold the secret."""
        return _keyed(self.secret.encode(), what)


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
        self._key = _account_key()
        self.all = tuple(map(self._with_link, stored.markers if stored else ()))
        if not any(marker.is_instructor for marker in self.all):
            self._change(lambda others: (Marker("Instructor", "", is_instructor=True, seed=_new_seed()), *others))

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
            return (*markers, Marker(name, "", seed=_new_seed()))

        self._change(with_newcomer)

    def remove(self, name: str) -> None:
        self._change(lambda markers: tuple(one for one in markers if one.name != name or one.is_instructor))

    def renew(self, name: str) -> None:
        self._update(name, seed=_new_seed())

    def hide_names(self, name: str, hidden: bool) -> None:
        self._update(name, hides_names=hidden)

    def _update(self, name: str, **changes: object) -> None:
        self._change(lambda markers: tuple(replace(one, **changes) if one.name == name else one for one in markers))

    def _change(self, changed: Callable[[tuple[Marker, ...]], tuple[Marker, ...]]) -> None:
        with self._lock:
            markers = tuple(map(self._with_link, changed(self.all)))
            stored = tuple(replace(one, secret="") if one.seed else one for one in markers)
            draft = self._path.with_suffix(".draft")
            os.close(os.open(draft, os.O_CREAT | os.O_WRONLY, 0o600))
            write_whole(self._path, msgspec.json.encode(_Stored(stored)), draft, precious=True)
            self.all = markers

    def _with_link(self, marker: Marker) -> Marker:
        return replace(marker, secret=_keyed(self._key, marker.seed)) if marker.seed else marker


def same_secret(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(), other.encode(errors="replace"))


def _keyed(key: bytes, text: str) -> str:
    return hmac.new(key, text.encode(), hashlib.sha256).hexdigest()[:32]


def _new_seed() -> str:
    return secrets.token_hex(16)


def _account_key() -> bytes:
    """The key stays out of the results folder, so that whoever is given a copy of that gets no link."""
    path = platformdirs.user_state_path("gradewright", ensure_exists=True) / "desk.key"
    with open(path, "a+b", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        if not file.tell():
            file.write(secrets.token_bytes(_KEY_BYTES))
        file.seek(0)
        return file.read(_KEY_BYTES)  # Two desks may both have added one. The first counts.
