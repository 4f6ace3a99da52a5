"""The one rule that picks between two copies of the same class."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from grader.languages.language import BuildRequest
from grader.result import Flag
from grader.source.member_spelling import squashed as squashed
from grader.source.outline import Outline

RULE = "we prefer work to an untouched starter or a backup, then the fuller project, then the later name"
_BACKUP = re.compile(r"(?<![a-z])(old|backups?|bak|copy|draft|archive)(?![a-z])", re.I)
_UNLIKELY = re.compile(r"(?<![a-z])(starter|template|tests?)(?![a-z])", re.I)
"""Students do work in such folders, so these words only say which copy is tried first."""
_ATTEMPT_NUMBER = re.compile(r"(?<![a-z])(v|ver|version|attempt|try|submission)[-_ .]?[\d.]+|\(\d+\)")
_ATTEMPT = re.compile(r"(\s*\(\d+\)|[-_ ]\d+|-[0-9a-f-]{36}|[-_ ]+copy( \d+)?)+$", re.I)


def plain_stem(path: str) -> str:
    """A file's name without its suffix, and without what a browser or an LMS adds to a second copy."""
    stem = PurePosixPath(path).stem
    return _ATTEMPT.sub("", stem) or stem


def folders(outline: Outline) -> tuple[str, ...]:
    return PurePosixPath(outline.file.path).parts[:-1]


class Copies:
    """Picks one project from a submission, and then the copy of each class that is nearest to it."""

    def __init__(self, providers: Mapping[str, Sequence[Outline]], request: BuildRequest) -> None:
        self._request = request
        self._passed_over: dict[str, list[str]] = {}
        self._doubtful: dict[str, None] = {}
        offers = [(name, outline) for name, outlines in providers.items() for outline in outlines]

        def fullness(outline: Outline) -> int:
            return len({name for name, other in offers if _project(other) == _project(outline)})

        def merit(offer: tuple[str, Outline]) -> tuple[object, ...]:
            name, outline = offer
            is_named = _is_named_after(name, outline)
            return (
                self._promise(outline),
                fullness(outline),
                bool(outline.classes),
                is_named,
                _natural_sort_key(outline),
            )

        self._anchor = max(offers, key=merit)[1] if offers else None

    def pick(self, name: str, candidates: Sequence[Outline]) -> Outline:
        chosen = max(candidates, key=lambda outline: self._rank(name, outline))
        for other in candidates:
            if other.file.text != chosen.file.text:
                self._passed_over.setdefault(chosen.file.path, []).append(other.file.path)
                if self._is_work(other) >= self._is_work(chosen) and not _are_attempts(other, chosen):
                    self._doubtful[chosen.file.path] = None
        return chosen

    def doubtful(self) -> tuple[str, ...]:
        return tuple(self._doubtful)

    def notes(self) -> tuple[str, ...]:
        notes = []
        for chosen, others in self._passed_over.items():
            why = RULE if self._request.set_aside.isdisjoint(others) else "the checks do better with it"
            passed_over = ", ".join(dict.fromkeys(others))
            notes.append(f"Found more than one copy, and graded {chosen} rather than {passed_over} ({why}).")
        return tuple(notes)

    def flags(self) -> tuple[Flag, ...]:
        chosen = ", ".join(self._passed_over)
        return (Flag("choice_of_files", f"Handed in more than one copy; graded {chosen}."),) if chosen else ()

    def _rank(self, name: str, outline: Outline) -> tuple[object, ...]:
        anchor = folders(self._anchor) if self._anchor else ()
        nearness = sum(folders(outline)[:depth] == anchor[:depth] for depth in range(len(anchor) + 1))
        same_project = self._anchor is not None and _project(outline) == _project(self._anchor)
        is_kept, is_beside = outline.file.path not in self._request.set_aside, folders(outline) == anchor
        return (
            is_kept,
            nearness,
            same_project,
            self._promise(outline),
            is_beside,
            _is_named_after(name, outline),
            _natural_sort_key(outline),
        )

    def _is_work(self, outline: Outline) -> tuple[bool, ...]:
        file, request = outline.file, self._request
        return file.path not in request.set_aside, file.text not in request.starter_texts, not _BACKUP.search(file.path)

    def _promise(self, outline: Outline) -> tuple[bool, ...]:
        return *self._is_work(outline), not _UNLIKELY.search(outline.file.path)


def _is_named_after(name: str, outline: Outline) -> bool:
    return squashed(plain_stem(outline.file.path)) == squashed(name)


def _project(outline: Outline) -> tuple[str, ...]:
    where, package = folders(outline), tuple(outline.package.split("."))
    return where[: -len(package)] if where[-len(package) :] == package else where


def _are_attempts(one: Outline, other: Outline) -> bool:
    """Whether their paths differ as `v1` and `v2` or `Game` and `Game 2` do. `hw1` and `hw2` are two tasks."""
    paths = ["/".join([*folders(outline), plain_stem(outline.file.path)]).lower() for outline in (one, other)]
    words = [re.findall(r"[^\W\d_]+", path) for path in paths]
    numbers = [re.findall(r"\d+", _ATTEMPT_NUMBER.sub("", path)) for path in paths]
    return words[0] == words[1] and (numbers[0] == numbers[1] or len(numbers[0]) != len(numbers[1]))


def _natural_sort_key(outline: Outline) -> list[list[str]]:
    """Game, Game (1), Game-2, Game (10): the order in which attempts are named."""
    parts = (*folders(outline), PurePosixPath(outline.file.path).stem)
    return [
        [word.zfill(12) if word.isdigit() else word for word in re.findall(r"\d+|[^\W\d_]+", part.lower())]
        for part in parts
    ]
