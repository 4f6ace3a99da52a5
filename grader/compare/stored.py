"""Values as a recording holds them: JSON, with a tag on all that JSON has no kind for."""

import json
import math
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

from grader.compare.collections import Entries, Huge, as_key, items_of, kind_of
from grader.compare.function_display import written
from grader.compare.tables import Table, table_from
from grader.compare.values import AnyObject
from grader.errors import GraderFault

Stored = Any
_MOST_BITS_IN_DECIMAL = 2000


def stored(value: Any, *, objects: bool = False) -> Stored:
    """With `objects`, an object of the program's own is kept as no more than that."""
    kind = kind_of(value)
    if kind in ("nothing", "truth"):
        return value
    if kind == "number":
        return _stored_number(value)
    if kind == "text":
        whole = value.encode(errors="replace").decode() == value
        return str(value) if whole else {"utf16": value.encode("utf-16-be", "surrogatepass").hex()}
    if kind == "bytes":
        return {"bytes": value.hex()}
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


def _stored_number(value: Any) -> Stored:
    if isinstance(value, int):
        return int(value) if value.bit_length() < _MOST_BITS_IN_DECIMAL else {"int": f"{value:x}"}
    if isinstance(value, float):
        return value if math.isfinite(value) else {"float": str(value)}
    if isinstance(value, Fraction):
        return {"fraction": stored([value.numerator, value.denominator])}
    return {"complex": stored([value.real, value.imag])} if isinstance(value, complex) else {"decimal": str(value)}


def _stored_object(value: Any, *, objects: bool) -> Stored:
    if objects and not isinstance(value, Table):
        return {"object": True}
    if hasattr(type(value), "_stored"):
        return value._stored(stored)
    if callable(value) and not hasattr(type(value), "_shown"):
        return {"function": written(value)}
    raise GraderFault(
        f"Only numbers, text, records and collections of them can be recorded, not {value!r}. "
        "Use `acts_as_reference`, or `assert`."
    )


_PLAIN: dict[str, Callable[[Any], object]] = {
    "int": lambda digits: Huge(digits, 16),
    "decimal": Decimal,
    "float": float,
    "fraction": lambda parts: Fraction(*loaded(parts)),
    "complex": lambda parts: complex(*loaded(parts)),
    "utf16": lambda digits: bytes.fromhex(digits).decode("utf-16-be", "surrogatepass"),
    "bytes": bytes.fromhex,
    "table": table_from,
    "object": lambda _: AnyObject(),
}


def loaded(value: Stored, others: Mapping[str, Callable[[Any], object]] | None = None) -> Any:
    """`others` gives the value for each further tag, from its loaded content."""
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
    return _PLAIN[tag](content) if tag in _PLAIN else (others or {})[tag](loaded(content, others))


def older(value: Stored) -> Stored:
    """As format 1 held it, which had no tuples, no other kinds of collection, and no order in a map."""
    if isinstance(value, list):
        return list(map(older, value))
    if not isinstance(value, dict):
        return value
    for tag in ("tuple", "items"):
        if tag in value:
            return older(value[tag])
    if "bytes" in value:
        return list(bytes.fromhex(value["bytes"]))
    if "int" in value:
        return int(value["int"], 16) if len(value["int"]) < 3500 else value
    return {
        tag: sorted(older(items), key=json.dumps) if tag in ("set", "pairs") else items for tag, items in value.items()
    }


def older_case(case: Mapping[str, Any]) -> Mapping[str, Any]:
    return {**case, "arguments": older(case["arguments"])} if "arguments" in case else case
