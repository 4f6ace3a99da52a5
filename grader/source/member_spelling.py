"""Finds a member by one name in a check, in either language's spelling."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar


class _Named(Protocol):
    @property
    def name(self) -> str: ...


_Member = TypeVar("_Member", bound=_Named)


@lru_cache(maxsize=4096)
def _camel(name: str) -> str:
    if name.isupper() or name.endswith("__"):
        return name
    first, *rest = name.lstrip("_").split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in rest)


def squashed(name: str) -> str:
    """`RandomGuessGame` and `random_guess_game` agree on this."""
    return "".join(filter(str.isalnum, name)).casefold()


def same_name(one: str, other: str) -> bool:
    """`play_game`, `_play_game` and `playGame` are one name; `playgame` is another."""
    return _camel(one) == _camel(other)


def named(members: Iterable[_Member], name: str) -> list[_Member]:
    """Those spelt exactly so, or failing that, those spelt so in another convention."""
    alike = [member for member in members if same_name(member.name, name)]
    return [member for member in alike if member.name == name] or alike
