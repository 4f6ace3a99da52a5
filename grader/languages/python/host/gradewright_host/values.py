"""Plain values cross by value, objects by handle, and the standard collections both ways at once."""

from __future__ import annotations

import sys
from _collections_abc import Collection, Mapping
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

DEEPEST = 6
LONGEST = 20_000
PLAIN = (str, int, float, bool, type(None))


class Values:
    def __init__(self) -> None:
        self._objects: list[object] = []
        self._handles: dict[int, int] = {}
        self._ordinary: dict[int, object] = {}

    def encode(self, value: Any, depth: int = 0) -> object:
        kind = type(value)
        if kind is float and value - value != 0:  # JSON has no NaN and no infinity.
            return {"float": str(value)}
        if kind in PLAIN:
            return value
        if (known := self._ordinary.get(id(value))) is not None:
            return known
        if kind.__module__ == "decimal":
            return {"decimal": str(value)}
        if id(value) not in self._handles:
            self._handles[id(value)] = len(self._objects)
            self._objects.append(value)
        name = value.__name__ if isinstance(value, type | ModuleType) else kind.__name__
        encoded: dict[str, object] = {"ref": self._handles[id(value)], "type": name}
        if "enum" in sys.modules and isinstance(value, sys.modules["enum"].Enum):
            encoded["enum"] = value.name
        elif depth < DEEPEST and _is_standard_collection(value) and len(value) <= LONGEST:
            encoded["items"] = [self.encode(item, depth + 1) for item in value]
            if isinstance(value, Mapping):
                encoded["values"] = [self.encode(item, depth + 1) for item in value.values()]
        elif not isinstance(value, Collection):
            self._ordinary[id(value)] = encoded
        return encoded

    def decode(self, value: Any) -> Any:
        if isinstance(value, list):
            return [self.decode(item) for item in value]
        if not isinstance(value, dict):
            return value
        if "ref" in value:
            return self._objects[value["ref"]]
        if "decimal" in value:
            return __import__("decimal").Decimal(value["decimal"])
        if "tuple" in value:
            return tuple(self.decode(value["tuple"]))
        if "set" in value:
            return set(self.decode(value["set"]))
        return dict(self.decode(value["pairs"]))


def _is_standard_collection(value: object) -> bool:
    """A student's class stays an object even if it extends a collection."""
    standard = type(value).__module__ in sys.stdlib_module_names
    return standard and isinstance(value, Collection) and not isinstance(value, type)
