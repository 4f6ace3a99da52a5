"""Marking without names: a key that stands for a student, and their own name taken out of their work."""

import functools
import re
from typing import Any, TypeVar

import msgspec

from grader.errors import UsageError
from grader.storage import digest

Shown = TypeVar("Shown")

_BLANK = "▒▒▒▒"
_SHORTEST_PART = 3
# These fields are looked up by their values, and hold nothing that a student wrote.
_KEPT = {
    "id",
    "item",
    "key",
    "kind",
    "status",
    "blocked_by",
    "mistake",
    "outcome",
    "outcomes",
    "language",
    "href",
    "png",
}


@functools.lru_cache(maxsize=20_000)
def student_key(student: str) -> str:
    """What an address holds in place of the id, which may be a name and may hold any character."""
    return digest(student)[:12]


def alias(student: str) -> str:
    return f"Student {student_key(student)[:6].upper()}"


def without_name(value: Shown, student: str, name: str) -> Shown:
    """A Struct or a text, with this student's id and name blanked wherever they stand as words."""
    pattern = _name_pattern(student, name)

    def blanked(part: Any) -> Any:
        if isinstance(part, str):
            return pattern.sub(_BLANK, part)
        if isinstance(part, tuple):
            return tuple(map(blanked, part))
        if isinstance(part, dict):
            return dict(map(blanked, part.items()))
        if isinstance(part, msgspec.Struct):
            names = (field for field in part.__struct_fields__ if field not in _KEPT)
            return msgspec.structs.replace(part, **{field: blanked(getattr(part, field)) for field in names})
        return part

    shown: Shown = blanked(value)
    return shown


def with_names(typed: str, original: str, blanked: str) -> str:
    """An edit of a text that was shown with blanks, with the names put back. Raises UsageError if that is unclear."""
    parts = typed.split(_BLANK)
    if len(parts) == 1 or original == blanked:
        return typed
    names = re.fullmatch("(.+?)".join(map(re.escape, blanked.split(_BLANK))), original, re.DOTALL)
    if not names or len(names.groups()) != len(parts) - 1:
        raise UsageError(f"Each {_BLANK} stands for a name. Keep all of them, or none.")
    return "".join(part + name for part, name in zip(parts, (*names.groups(), ""), strict=True))


def words_in(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.casefold()))


@functools.lru_cache(maxsize=20_000)
def _name_pattern(student: str, name: str) -> re.Pattern[str]:
    """The whole name goes however it is typed. A part goes only with its capitals, so `max` stays for a Max."""
    words = [re.escape(word) for word in re.findall(r"[^\W_]+", name or student)]
    wholes = [r"[ ,._'-]*".join(order) for order in (words, words[::-1], words[1:] + words[:1]) if len(words) > 1]
    if len(student) >= _SHORTEST_PART:
        wholes.append(re.escape(student))
    parts = [word for word in words if name and (len(word) >= _SHORTEST_PART or not word.isascii())]
    # Li and Wu are names, but `de`, an initial and IO are not.
    short = [word.title() for word in words if name and len(word) == 2 and not word.islower()]
    choices = [*(f"(?i:{whole})" for whole in wholes), *parts, *(part.upper() for part in parts), *short]
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(choices) or '(?!)'})(?![^\W_])")
