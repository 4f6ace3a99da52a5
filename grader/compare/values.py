"""Comparing a value with the one that was expected, and finding where they first part."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from grader.compare.collections import kind_of, order
from grader.compare.tables import ABSOLUTE, Table, table_difference
from grader.compare.text import difference, tolerance_of

NOISE = Fraction(1, 10**9)
"""Two correct sums in another order differ in their last digits, so that much is forgiven at any strictness."""
RESIDUE = Fraction(1, 10**12)
_PLAIN = ("nothing", "truth", "number", "text", "bytes", "object")


@dataclass(frozen=True)
class Tolerance:
    """How alike two values must be."""

    strictness: str = "exact"
    scale: Fraction = Fraction(1)
    """How large this function's results usually are, up to 1. Beside that, a far smaller one is as good as 0."""
    older: bool = False
    """The recording is of format 1, which knows no tuples and forgives any difference below a billionth."""


class Mismatch(NamedTuple):
    path: tuple[object, ...]
    """The indexes and keys that lead to the two values."""
    expected: Any
    actual: Any


class AnyObject:
    """In a recording, an object of the program's own. All that can be expected of it is that it is there."""

    def __repr__(self) -> str:
        return "an object"


def mismatch(expected: Any, actual: Any, likeness: Tolerance = Tolerance()) -> Mismatch | None:
    kind, here = kind_of(expected), Mismatch((), expected, actual)
    if isinstance(expected, Table) or isinstance(actual, Table):
        allowed = float(tolerance_of(likeness.strictness) or ABSOLUTE)
        return here if table_difference(expected, actual, absolute=allowed) else None
    if kind != kind_of(actual) and not (likeness.older and isinstance(expected, list) and isinstance(actual, list)):
        return here
    if kind in _PLAIN:
        return None if _alike(kind, expected, actual, likeness) else here
    exactly = replace(likeness, strictness="exact")
    if kind == "set":
        return here if mismatch(sorted(expected, key=order), sorted(actual, key=order), exactly) else None
    if isinstance(expected, Mapping):
        keys, actual_keys = sorted(expected, key=order), sorted(actual, key=order)
        if mismatch(keys, actual_keys, exactly):
            return here
        pairs = [(key, expected[key], actual[other]) for key, other in zip(keys, actual_keys, strict=True)]
    else:
        pairs = list(zip(range(len(expected)), expected, actual, strict=False))
    for place, one, other in pairs:
        if found := mismatch(one, other, likeness):
            return found._replace(path=(place, *found.path))
    return here if len(expected) != len(actual) else None


def _alike(kind: str, expected: Any, actual: Any, likeness: Tolerance) -> bool:
    if kind == "object":
        return isinstance(expected, AnyObject) or expected is actual
    if expected == actual:
        return True
    if kind == "text":
        return likeness.strictness != "exact" and not difference(expected, actual, likeness.strictness)
    if isinstance(expected, complex) or isinstance(actual, complex):
        return (
            kind == "number"
            and _close(expected.real, actual.real, likeness)
            and _close(expected.imag, actual.imag, likeness)
        )
    return kind == "number" and _close(expected, actual, likeness)


def _close(expected: Any, actual: Any, likeness: Tolerance) -> bool:
    one, other = _exact(expected), _exact(actual)
    if one is None or other is None:
        return bool(expected == actual or (expected != expected and actual != actual))
    allowed = Fraction(tolerance_of(likeness.strictness) or 0)
    if isinstance(expected, float):
        is_nought = abs(one) < RESIDUE * likeness.scale
        size = max(abs(one), Fraction(1)) if likeness.older else likeness.scale if is_nought else abs(one)
        allowed = max(allowed, NOISE * size)
    return abs(one - other) <= allowed


def _exact(number: Any) -> Fraction | None:
    """A float is the number that it prints as. None for what is not finite, or as good as not."""
    number = Decimal(repr(number)) if isinstance(number, float) else number
    if isinstance(number, Decimal) and not (number.is_finite() and abs(number.adjusted()) < 100_000):
        return None
    return Fraction(number)


def scale_of(values: object) -> Fraction:
    sizes = (abs(size) for number in _floats(values) if (size := _exact(number)))
    return min(max(sizes, default=Fraction(1)), Fraction(1))


def _floats(value: object) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats(item)
