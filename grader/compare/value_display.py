"""A value as a student would write it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import Any

from grader.compare.collections import ANY_COLLECTION, Constant, kind_of, order
from grader.compare.function_display import show_function
from grader.languages.capabilities import ObjectCalls

MOST_ITEMS_SHOWN = 12
LONGEST_TEXT_SHOWN = 200
MOST_DIGITS_SHOWN = 60
DEEPEST_SHOWN = 6
_NOUNS = {"nothing": "", "truth": "", "object": "", "text": "text", "bytes": "bytes", "iterator": "an iterator"}


def show(value: Any, language: ObjectCalls, depth: int = 0) -> str:
    kind = kind_of(value)
    if kind in ("nothing", "truth"):
        return language.literal(value)
    if isinstance(value, Constant | Decimal):
        return str(value)
    if kind == "text":
        text = json.dumps(value[:LONGEST_TEXT_SHOWN], ensure_ascii=False).encode(errors="backslashreplace").decode()
        return text + "..." * (len(value) > LONGEST_TEXT_SHOWN)
    if isinstance(value, int):
        return _show_integer(value)
    if kind == "number" and hasattr(value, "denominator"):
        return f"Fraction({_show_integer(value.numerator)}, {_show_integer(value.denominator)})"
    if kind == "object" and hasattr(type(value), "_shown"):
        return str(value._shown(lambda inner: show(inner, language, depth + 1)))
    if kind == "object" and callable(value):
        return show_function(value, language.notation.function)
    if kind in ("number", "object", "bytes"):
        return repr(value[:LONGEST_TEXT_SHOWN] if kind == "bytes" else value)
    return _show_collection(value, kind, language, depth + 1) if depth < DEEPEST_SHOWN else "..."


def _show_collection(value: Any, kind: str, language: ObjectCalls, depth: int) -> str:
    def one(item: object) -> str:
        return show(item, language, depth)

    def few(items: Iterable[str]) -> str:
        most = max(MOST_ITEMS_SHOWN >> max(depth - 2, 0), 2)
        return ", ".join([*islice(items, most), *[f"and {len(value) - most} more"] * (len(value) > most)])

    if kind == "record":
        return f"{value.record}({few(f'{name}={one(item)}' for name, item in value.items())})"
    if kind == "map":
        return "{" + few(f"{one(key)}: {one(item)}" for key, item in value.items()) + "}"
    if kind == "set":
        return "{" + few(map(one, sorted(value, key=order))) + "}" if value else language.notation.empty_set
    if kind == "iterator":
        return f"an iterator that gives {few(map(one, value)) or 'nothing'}"
    if kind == "tuple" and language.notation.has_tuples:
        if fields := getattr(value, "_fields", None):
            named = (f"{name}={one(item)}" for name, item in zip(fields, value, strict=True))
            return f"{type(value).__name__}({few(named)})"
        return f"({few(map(one, value))}{',' * (len(value) == 1)})"
    listed = f"[{few(map(one, value))}]"
    is_bare = kind in ("list", "tuple", ANY_COLLECTION) or not language.notation.has_tuples
    return listed if is_bare else f"{kind}({listed})"


def _show_integer(value: int) -> str:
    if value.bit_length() > 1_000_000:
        return "a number of more than 300,000 digits"
    digits = f"{Decimal(value):f}"
    return (
        digits
        if len(digits) <= MOST_DIGITS_SHOWN
        else f"{digits[:20]}...{digits[-20:]} ({len(digits.lstrip('-'))} digits)"
    )


def show_call(callee: str, arguments: Sequence[object], keywords: Mapping[str, object], language: ObjectCalls) -> str:
    named = language.notation.has_keywords
    shown = [show(one, language) for one in arguments]
    shown += [f"{name}=" * named + show(one, language) for name, one in keywords.items()]
    return f"{callee}({', '.join(shown)})"


def kind_in_words(value: object, language: ObjectCalls) -> str:
    """Its kind, as in "a tuple". Empty where the value says it best."""
    kind = kind_of(value)
    return _NOUNS.get(kind, "a dictionary" if kind == "map" and language.notation.has_tuples else f"a {kind}")
