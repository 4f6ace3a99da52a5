"""Values between a check and one run: on the wire, and as a student reads them."""

import json
from collections import Counter
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from grader.api.remote import Constant, Entries, Items, Reach, Remote
from grader.errors import GraderFault
from grader.host.frames import Garbled
from grader.languages.language import Language

DEEPEST = 16
MOST_ITEMS_SHOWN = 12
LONGEST_TEXT_SHOWN = 200


class Values:
    def __init__(self, reach: Reach) -> None:
        self._reach = reach
        self._remotes: dict[int, Remote] = {}
        self._counts: Counter[str] = Counter()

    def encode(self, value: object) -> object:
        value = value.remote if isinstance(value, (Constant, Items, Entries)) else value
        if isinstance(value, Remote):
            if value._reach is not self._reach:
                raise GraderFault(f"{value!r} belongs to an earlier run. Make it again after `restart` or `run`.")
            return {"ref": value._handle}
        if value is None or isinstance(value, (str, int, float)):
            return value
        if isinstance(value, Decimal):
            return {"decimal": str(value)}
        if isinstance(value, Mapping):
            return {"pairs": [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        if isinstance(value, list | range):
            return [self.encode(item) for item in value]
        if isinstance(value, tuple):
            return {"tuple": self.encode(list(value))}
        if isinstance(value, set | frozenset):
            return {"set": self.encode(sorted(value, key=repr))}
        raise GraderFault(
            f"A check cannot pass a {type(value).__name__} to a program. For a listener, use `implement`."
        )

    def decode(self, value: Any, depth: int = 0) -> Any:
        if not isinstance(value, (dict, list)):
            return value
        try:
            if depth > DEEPEST or isinstance(value, list):
                raise Garbled
            if "float" in value:
                return float(value["float"])
            if "decimal" not in value:
                return self._decode_object(value, depth)
            number = Decimal(value["decimal"])
            return float("nan") if number.is_nan() else number  # Comparing a decimal NaN would raise in the check.
        except (KeyError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
            raise Garbled from error

    def _decode_object(self, value: dict[str, Any], depth: int) -> object:
        remote = self._remotes.get(value["ref"])
        if remote is None:
            kind = str(value["type"])[:100]
            self._counts[kind] += 1
            label = f"{kind[:1].lower()}{kind[1:]}{self._counts[kind]}"
            remote = self._remotes[value["ref"]] = Remote(self._reach, value["ref"], kind, label)
        decoded: Constant | Items | Entries
        if "enum" in value:
            decoded = Constant(value["enum"])
        elif "items" in value:
            decoded = Items([self.decode(item, depth + 1) for item in value["items"]])
            if "values" in value:
                keys = [tuple(key) if isinstance(key, Items) else key for key in decoded]
                decoded = Entries(zip(keys, (self.decode(item, depth + 1) for item in value["values"]), strict=True))
        else:
            return remote
        decoded.remote = remote
        return decoded


def show(value: object, language: Language) -> str:
    if value is None or isinstance(value, bool):
        return language.literal(value)
    if isinstance(value, Constant | Decimal):
        return str(value)
    if isinstance(value, str):
        return json.dumps(value[:LONGEST_TEXT_SHOWN], ensure_ascii=False) + "..." * (len(value) > LONGEST_TEXT_SHOWN)
    if isinstance(value, Mapping):
        return "{" + _few([f"{show(key, language)}: {show(item, language)}" for key, item in value.items()]) + "}"
    if isinstance(value, list | tuple | set | frozenset | range):
        items = sorted(value, key=repr) if isinstance(value, set | frozenset) else value
        return "[" + _few([show(item, language) for item in items]) + "]"
    return repr(value)


def _few(items: list[str]) -> str:
    more = [f"and {len(items) - MOST_ITEMS_SHOWN} more"] * (len(items) > MOST_ITEMS_SHOWN)
    return ", ".join(items[:MOST_ITEMS_SHOWN] + more)
