"""Values as JSON, with a tag on all that JSON has no kind for.

Numbers, text and bytes are written alike in a recording and on the way to and from a host. `stored` and `loaded` add a
recording's collections, and api/objects/wire_values.py adds those that are alive in a host.
"""

import json
import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from grader.compare.collections import SCALARS, Entries, Huge, as_key, items_of, kind_of
from grader.compare.function_display import show_function
from grader.compare.tables import Table, table_from
from grader.compare.values import AnyObject
from grader.errors import GraderFault

Stored = Any
_MOST_BITS_IN_DECIMAL = 2000


def encode_scalar(value: Any, fits: Callable[[int], bool]) -> Stored:
    """`fits` says whether the reader can take a whole number as JSON's own."""
    if isinstance(value, int) and not isinstance(value, bool):
        return int(value) if fits(value) else {"int": f"{value:x}"}
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else {"float": str(value)}
    if isinstance(value, str):
        is_whole = value.isascii() or value.encode(errors="replace").decode() == value
        return str(value) if is_whole else {"utf16": value.encode("utf-16-be", "surrogatepass").hex()}
    if isinstance(value, Fraction):
        return {"fraction": [encode_scalar(part, fits) for part in value.as_integer_ratio()]}
    if isinstance(value, complex):
        return {"complex": [encode_scalar(part, fits) for part in (value.real, value.imag)]}
    if isinstance(value, Decimal):
        return {"decimal": str(value)}
    return {"bytes": value.hex()} if isinstance(value, bytes) else value


def decode_scalar(value: Stored) -> Any:
    """Raises KeyError, TypeError, ValueError or ArithmeticError for what `encode_scalar` would not write."""
    if not isinstance(value, dict):
        return value
    [(tag, content)] = value.items()
    return _DECODERS[tag](content)


def _integer(digits: str) -> int:
    number = int(digits, 16)
    return number if number.bit_length() < _MOST_BITS_IN_DECIMAL else Huge(number)


_DECODERS: dict[str, Callable[[Any], object]] = {
    "int": _integer,
    # Comparing a decimal NaN would raise in the check.
    "decimal": lambda text: math.nan if Decimal(text).is_nan() else Decimal(text),
    "float": float,
    "fraction": lambda parts: Fraction(*map(decode_scalar, parts)),
    "complex": lambda parts: complex(*map(decode_scalar, parts)),
    "utf16": lambda digits: bytes.fromhex(digits).decode("utf-16-be", "surrogatepass"),
    "bytes": bytes.fromhex,
}


def stored(value: Any, *, objects: bool = False) -> Stored:
    """The value as a recording holds it. With `objects`, it may hold that there is an object of the program's own."""
    kind = kind_of(value)
    if kind in SCALARS:
        return encode_scalar(value, lambda number: number.bit_length() < _MOST_BITS_IN_DECIMAL)
    if kind == "object":
        return _stored_object(value, objects=objects)
    if isinstance(value, Mapping):
        pairs = [[stored(key, objects=objects), stored(item, objects=objects)] for key, item in value.items()]
        if isinstance(value, Entries) and value.record:
            return {"record": value.record, "pairs": pairs}
        return {"pairs": sorted(pairs, key=json.dumps) if isinstance(value, Entries) else pairs}
    items = [stored(item, objects=objects) for item in value]
    if kind in ("list", "tuple", "set"):
        return items if kind == "list" else {kind: sorted(items, key=json.dumps) if kind == "set" else items}
    return {"kind": kind, "items": items}


def _stored_object(value: Any, *, objects: bool) -> Stored:
    if objects and not isinstance(value, Table):
        return {"object": True}
    if hasattr(type(value), "_stored"):
        return value._stored(stored)
    if callable(value) and not hasattr(type(value), "_shown"):
        return {"function": show_function(value)}
    raise GraderFault(
        f"Only numbers, text, records and collections of them can be recorded, not {value!r}. "
        "Use `acts_as_reference`, or `assert`."
    )


def loaded(value: Stored, others: Mapping[str, Callable[[Any], object]] | None = None) -> Any:
    """The value that `stored` wrote. `others` gives the value for each further tag, from its loaded content."""
    if isinstance(value, list):
        return [loaded(item, others) for item in value]
    if not isinstance(value, dict):
        return value
    if "pairs" in value:
        entries = Entries((as_key(key), item) for key, item in loaded(value["pairs"], others))
        entries.record = value.get("record", "")
        return entries
    if "kind" in value:
        return items_of(value["kind"], loaded(value["items"], others))
    [(tag, content)] = value.items()
    if tag in ("tuple", "set"):
        return items_of(tag, loaded(content, others))
    if tag in ("table", "object"):
        return table_from(content) if tag == "table" else AnyObject()
    return others[tag](loaded(content, others)) if others and tag in others else decode_scalar(value)
