"""Values on the wire between a check and one run."""

import json
from collections import Counter, deque
from collections.abc import Callable, Iterator, Mapping, Set, ValuesView
from functools import partial
from itertools import islice
from typing import Any

from grader.api.remote import NamedTuple, Remote, RemoteChannel, Unchanged, Untransferable
from grader.compare.codec import decode_scalar, encode_scalar
from grader.compare.collections import SCALARS, Constant, Entries, Items, as_key, items_of, kind_of, order
from grader.compare.function_display import arity
from grader.compare.scalars import STRICT, Tolerance
from grader.compare.tables import Table, table_from
from grader.errors import GraderFault
from grader.running.object_calls import ProtocolError

DEEPEST = 70
WHOLE = 1 << 63
MOST_PIECES = 500
MOST_ITEMS_PASSED = 2_000_000
MOST_ITEMS_DRAWN = 1000
"""Of an iterator that is compared with the reference's, since it may never end."""
_LAZY = ("iterator", "own iterator", "iterable")
_LABELS = {"function": "a function", "iterator": "an iterator", "iterable": "an iterable"}


class WireValues:
    """This turns a check's values into a request's, and a reply's into a check's."""

    def __init__(
        self, channel: RemoteChannel, listen: Callable[[Callable[..., object]], int], tolerance: Tolerance = STRICT
    ) -> None:
        """`listen` gives the number under which the program can call a function of the check's."""
        self.items_sent = 0
        self._channel = channel
        self._listen = listen
        self._tolerance = tolerance
        self._remotes: dict[int, Remote] = {}
        self._counts: Counter[str] = Counter()

    def encode(self, value: Any) -> object:
        if type(value) is Remote and value._channel is self._channel:  # As most arguments are.
            self.items_sent += 1
            return {"ref": value._handle}
        self.items_sent += 1 + (len(value) // 25 if isinstance(value, str | bytes) else 0)
        if isinstance(value, Constant | Items | Entries | Table) and value.remote is not None:
            value = value.remote
        if isinstance(value, Remote):
            if value._channel is not self._channel:
                raise GraderFault(f"{value!r} belongs to an earlier run. Make it again after `restart` or `run`.")
            return {"ref": value._handle}
        if value is None or isinstance(value, str | float):
            return value  # A request's JSON is Python's, which can spell NaN and half a surrogate pair.
        if kind_of(value) in SCALARS:
            return encode_scalar(value, lambda number: -WHOLE <= number < WHOLE)
        if isinstance(value, Unchanged):
            return self.encode(value.value)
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
        if not isinstance(value, (dict, list)):
            return value
        try:
            if depth > DEEPEST or isinstance(value, list):
                raise ProtocolError
            if "parcel" in value and not depth:
                return self._unpack(value)
            return self._decode_object(value, depth) if "ref" in value else decode_scalar(value)
        except (KeyError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
            raise ProtocolError from error

    def _unpack(self, value: dict[str, Any]) -> object:
        parcel, pieces = {"ref": value["parcel"]["ref"]}, []
        while piece := self._channel.fetch("piece", parcel):
            pieces.append(piece)
            if len(pieces) > MOST_PIECES:
                pieces = []
                break
        if not pieces:
            return Untransferable(
                self._channel, value["ref"], str(value["type"])[:100], "a value that is too large to show"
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
            return table_from(value["table"], remote, self._tolerance)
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
            named = NamedTuple(self._channel, value["ref"], kind, "")
            named._fields, named._items = [str(name)[:100] for name in value["fields"]], []
            return named
        self._counts[kind] += 1
        label = "a generator" if kind == "generator" else _LABELS.get(like)
        return Remote(
            self._channel, value["ref"], kind, label or f"{kind[:1].lower()}{kind[1:]}{self._counts[kind]}", like
        )


def snapshot(value: Any, depth: int = 0, *, leave_lazy: bool = False) -> Any:
    """All that can be known of a value, as plain values: records are read, iterators run, and sets sorted.

    With `leave_lazy`, an iterator is not used up, and a set keeps the order in which it gives its items.
    """
    inner = partial(snapshot, depth=depth + 1, leave_lazy=leave_lazy)
    if isinstance(value, NamedTuple):
        value = items_of("tuple", value._items)
    elif isinstance(value, Remote) and depth < DEEPEST and not (leave_lazy and value._acts_as in _LAZY):
        value = _contents(value)
    if isinstance(value, Entries):
        entries = Entries((as_key(inner(key)), inner(item)) for key, item in value.items())
        entries.record = value.record
        return entries
    if isinstance(value, list | tuple | frozenset):
        kind, items = kind_of(value), list(map(inner, value))
        return items_of(kind, sorted(items, key=order) if kind == "set" and not leave_lazy else items)
    return value


def _contents(remote: Remote) -> object:
    if remote._acts_as in _LAZY:
        return items_of("iterator", list(islice(remote, MOST_ITEMS_DRAWN)))
    if remote._acts_as not in ("record", "value"):
        return remote
    copy = remote._channel.ask("copy", remote)
    if remote._acts_as == "record" and isinstance(copy, Entries):
        copy.record = remote._type
    return copy
