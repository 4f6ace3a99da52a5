"""The comparer of values: it finds where a value first differs from the one that was expected."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from grader.compare.collections import ANY_COLLECTION, SCALARS, kind_of, order
from grader.compare.scalars import STRICT, Tolerance, same_scalar
from grader.compare.tables import Table, table_difference


class Mismatch(NamedTuple):
    path: tuple[object, ...]
    """The indexes and keys that lead to the two values."""
    expected: Any
    actual: Any


class AnyObject:
    """This stands in a recording for an object of the program's own. All that is expected is that there is one."""

    def __repr__(self) -> str:
        return "an object"


def mismatch(expected: Any, actual: Any, tolerance: Tolerance = STRICT) -> Mismatch | None:
    kind, here = kind_of(expected), Mismatch((), expected, actual)
    if isinstance(expected, Table) or isinstance(actual, Table):
        return here if table_difference(expected, actual, tolerance) else None
    if isinstance(expected, AnyObject) and kind_of(actual) in ("object", "record"):
        return None
    if kind in SCALARS:
        return None if same_scalar(expected, actual, tolerance) else here
    if not same_kind(expected, actual):
        return here
    if kind == "object":
        return None if expected is actual else here
    exactly = replace(tolerance, strictness="exact")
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
        if found := mismatch(one, other, tolerance):
            return found._replace(path=(place, *found.path))
    return here if len(expected) != len(actual) else None


def same_kind(expected: object, actual: object) -> bool:
    if kind_of(expected) == ANY_COLLECTION:
        return isinstance(actual, list | tuple)
    return kind_of(expected) == kind_of(actual)


def scale_of(values: object) -> float:
    """The size of the largest float among the values, up to 1."""
    return min(max((abs(one) for one in _floats(values) if one and math.isfinite(one)), default=1), 1)


def _floats(value: object) -> Iterator[float]:
    if isinstance(value, float):
        yield value
    elif isinstance(value, list | tuple | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _floats(item)
