"""Puts handed-in files where a course's tests look for them: at the paths that they had in the model answer."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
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


def as_in_model_answer(expected: Sequence[str], handed_in: Mapping[str, T]) -> dict[str, T]:
    """All the files by their paths from the project's top, which is the folder that holds most expected paths."""
    found = dict(at_expected_paths(expected, {path: path for path in handed_in}))
    tops = Counter("/".join(own.split("/")[: -path.count("/") - 1]) for path, own in found.items())
    top = next((f"{folder}/".lstrip("/") for folder, _ in tops.most_common(1)), "")
    others = [path for path in handed_in if path.startswith(top) and path not in found.values()]
    placed = {path: handed_in[own] for path, own in found.items()}
    return placed | {path.removeprefix(top): handed_in[path] for path in others if path.removeprefix(top) not in placed}


def _parts(path: str) -> list[str]:
    return path.split("/")[::-1]


def _shared_parts(one: str, other: str) -> int:
    alike = [mine == theirs for mine, theirs in zip(_parts(one.casefold()), _parts(other.casefold()), strict=False)]
    return [*alike, False].index(False)
