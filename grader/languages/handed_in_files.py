"""Puts handed-in files where a course's tests look for them: at the paths that they had in the model answer."""

from collections.abc import Iterable, Iterator, Mapping
from typing import TypeVar

T = TypeVar("T")


def named_in(paths: Iterable[str], tests: Mapping[str, bytes]) -> tuple[str, ...]:
    """Those of the paths whose file's name occurs in the tests."""
    return tuple(path for path in paths if any(_parts(path)[0].encode() in data for data in tests.values()))


def at_expected_paths(expected: Iterable[str], handed_in: Mapping[str, T]) -> Iterator[tuple[str, T]]:
    """For each expected path, the file of that name whose own path ends most like it. Capitals cost nothing."""
    for path in expected:
        if namesakes := [one for one in handed_in if _shared_parts(one, path)]:
            yield path, handed_in[min(namesakes, key=lambda one: (-_shared_parts(one, path), one.count("/"), one))]


def _parts(path: str) -> list[str]:
    return path.split("/")[::-1]


def _shared_parts(one: str, other: str) -> int:
    alike = [mine == theirs for mine, theirs in zip(_parts(one.casefold()), _parts(other.casefold()), strict=False)]
    return [*alike, False].index(False)
