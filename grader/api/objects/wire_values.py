"""Values on the wire between a check and one run."""

import json
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Set, ValuesView
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from typing import Any

from grader.api.remote import NamedTuple, Remote, RemoteChannel, Unchanged, Untransferable
from grader.compare.collections import Constant, Entries, Huge, Items, as_key, items_of, kind_of, order
from grader.compare.function_display import arity
from grader.compare.tables import Table, table_from
from grader.errors import GraderFault
from grader.running.hosted.frames import ProtocolError

DEEPEST = 70
WHOLE = 1 << 63
MOST_PIECES = 500
MOST_ITEMS_PASSED = 2_000_000
MOST_ITEMS_DRAWN = 1000
"""Of an iterator that is compared with the reference's, since it may never end."""
_LABELS = {"function": "a function", "iterator": "an iterator", "iterable": "an iterable"}


class Values:
    def __init__(self, reach: RemoteChannel, listen: Callable[[Callable[..., object]], int]) -> None:
        """`listen` gives the number under which the program can call a function of the check's."""
        self.items_sent = 0
        self._reach = reach
        self._listen = listen
        self._remotes: dict[int, Remote] = {}
        self._counts: Counter[str] = Counter()

    def encode(self, value: Any) -> object:
        self.items_sent += 1 + (len(value) // 25 if isinstance(value, str | bytes) else 0)
        if isinstance(value, Constant | Items | Entries | Table) and value.remote is not None:
            value = value.remote
        if isinstance(value, Remote):
            if value._reach is not self._reach:
                raise GraderFault(f"{value!r} belongs to an earlier run. Make it again after `restart` or `run`.")
            return {"ref": value._handle}
        if isinstance(value, int) and not -WHOLE <= value < WHOLE:
            return {"int": f"{value:x}"}
        if value is None or isinstance(value, str | int | float):
            return value
        if isinstance(value, Unchanged):
            return self.encode(value.value)
        if isinstance(value, Decimal | bytes):
            return {"decimal": str(value)} if isinstance(value, Decimal) else {"bytes": value.hex()}
        if isinstance(value, Fraction):
            return {"fraction": self.encode([value.numerator, value.denominator])}
        if isinstance(value, complex):
            return {"complex": [value.real, value.imag]}
        if callable(value):
            return {"function": self._listen(value), "takes": arity(value)}
        return self._encode_collection(value)

    def _encode_collection(self, value: Any) -> object:
        if isinstance(value, Mapping):
            return {"pairs": [[self.encode(key), self.encode(item)] for key, item in value.items()]}
        if not isinstance(value, list | range | tuple | Set | deque | Iterator | ValuesView):
            raise GraderFault(
                f"A check cannot pass a {type(value).__name__} to a program. For a listener, use `implement`."
            )
        taken = list(islice(value, MOST_ITEMS_PASSED + 1))
        if len(taken) > MOST_ITEMS_PASSED:
            raise GraderFault(f"A check cannot pass more than {MOST_ITEMS_PASSED:,} items to a program.")
        kind = "iterator" if isinstance(value, Iterator) else kind_of(value)
        items = [self.encode(item) for item in (sorted(taken, key=repr) if kind == "set" else taken)]
        if kind == "tuple" and hasattr(value, "_fields"):
            return {"tuple": items, "fields": value._fields, "type": type(value).__name__}
        kind = "frozenset" if isinstance(value, frozenset) else kind
        return {kind: items} if kind in ("tuple", "set", "frozenset", "deque", "iterator") else items

    def decode(self, value: Any, depth: int = 0) -> Any:
        if not isinstance(value, dict | list):
            return value
        try:
            if depth > DEEPEST or isinstance(value, list):
                raise ProtocolError
            if "parcel" in value and not depth:
                return self._unpack(value)
            return self._decode_object(value, depth) if "ref" in value else self._decode_plain(value, depth)
        except (KeyError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
            raise ProtocolError from error

    def _decode_plain(self, value: dict[str, Any], depth: int) -> object:
        [(tag, content)] = value.items()
        if tag == "int":
            whole = int(content, 16)
            return Huge(whole) if whole.bit_length() > 2000 else whole
        if tag == "decimal":
            number = Decimal(content)
            return float("nan") if number.is_nan() else number  # Comparing a decimal NaN would raise in the check.
        if tag in ("fraction", "complex"):
            one, other = (self.decode(part, depth + 1) for part in content)
            return Fraction(one, other) if tag == "fraction" else complex(one, other)
        if tag == "utf16":
            return bytes.fromhex(content).decode("utf-16-be", "surrogatepass")
        return float(content) if tag == "float" else bytes.fromhex(value["bytes"])

    def _unpack(self, value: dict[str, Any]) -> object:
        parcel, pieces = {"ref": value["parcel"]["ref"]}, []
        while piece := self._reach.fetch("piece", parcel):
            pieces.append(piece)
            if len(pieces) > MOST_PIECES:
                pieces = []
                break
        if not pieces:
            return Untransferable(
                self._reach, value["ref"], str(value["type"])[:100], "a value that is too large to show"
            )
        return self.decode(json.loads("".join(pieces)), 1)

    def _decode_object(self, value: dict[str, Any], depth: int) -> object:
        remote = self._remotes.get(value["ref"])
        if remote is None:
            remote = self._remotes[value["ref"]] = self._new_remote(value)
        if "enum" in value:
            constant = Constant(value["enum"])
            constant.remote = remote
            return constant
        if "table" in value:
            return table_from(value["table"], remote)
        if "items" not in value:
            return remote
        items = [self.decode(item, depth + 1) for item in value["items"]]
        if isinstance(remote, NamedTuple):
            remote._items = items
            return remote
        decoded: Items | Entries = items_of(str(value.get("kind", "list"))[:40], items)
        if "values" in value:
            values = (self.decode(item, depth + 1) for item in value["values"])
            decoded = Entries(zip(map(as_key, items), values, strict=True))
        decoded.remote = remote
        return decoded

    def _new_remote(self, value: dict[str, Any]) -> Remote:
        kind, like = str(value["type"])[:100], str(value.get("like", ""))
        if "fields" in value:
            named = NamedTuple(self._reach, value["ref"], kind, "")
            named._fields, named._items = [str(name)[:100] for name in value["fields"]], []
            return named
        self._counts[kind] += 1
        label = "a generator" if kind == "generator" else _LABELS.get(like)
        return Remote(
            self._reach, value["ref"], kind, label or f"{kind[:1].lower()}{kind[1:]}{self._counts[kind]}", like
        )


def settled(value: Any, depth: int = 0) -> Any:
    """All that can be known of a value, as plain values: iterators are run, and records are read."""
    if isinstance(value, NamedTuple):
        value = items_of("tuple", value._items)
    elif isinstance(value, Remote) and depth < DEEPEST:
        value = _contents(value)
    if isinstance(value, Entries):
        entries = Entries((_settled_key(key, depth), settled(item, depth + 1)) for key, item in value.items())
        entries.record = value.record
        return entries
    if isinstance(value, list | tuple | frozenset):
        items = [settled(item, depth + 1) for item in value]
        return items_of(kind_of(value), sorted(items, key=order) if kind_of(value) == "set" else items)
    return value


def _settled_key(key: object, depth: int) -> object:
    return as_key(settled(key, depth + 1))


def _contents(remote: Remote) -> object:
    if remote._like in ("iterator", "own iterator", "iterable"):
        return items_of("iterator", list(islice(remote, MOST_ITEMS_DRAWN)))
    if remote._like not in ("record", "value"):
        return remote
    copy = remote._reach.ask("copy", remote)
    if remote._like == "record" and isinstance(copy, Entries):
        copy.record = remote._type
    return copy
