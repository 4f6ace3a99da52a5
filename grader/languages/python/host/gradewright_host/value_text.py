"""Values as a student would write them. None of the student's code is run for that, so a trace changes nothing."""

from __future__ import annotations

import sys
from _json import encode_basestring
from itertools import islice
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType, NoneType

from .patching import WorkingFolder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container, Iterable
    from types import FrameType
    from typing import Any

LONGEST = 100
MOST_ITEMS = 20
MOST_VARIABLES = 16
_CODE = (type, FunctionType, BuiltinFunctionType, MethodType, ModuleType)
_PLAIN = (NoneType, bool, float, complex, range)
_WRITE_THEMSELVES = ("decimal", "fractions", "datetime", "numpy")
_BRACKETS: dict[Any, tuple[str, str]] = {list: ("[", "]"), tuple: ("(", ")"), set: ("{", "}"), frozenset: ("{", "}")}


def variables_of(frame: FrameType, own_files: Container[str]) -> dict[str, str]:
    """Return the frame's own variables, the attributes of `self`, and the globals that its code names."""
    found = dict(frame.f_locals)
    if "self" in found and (fields := _fields(found["self"], own_files)):
        del found["self"]
        found |= {f"self.{name}": value for name, value in fields.items()}
    names = frame.f_globals
    found |= {name: names[name] for name in frame.f_code.co_names if name in names and name not in found}
    data = ((name, value) for name, value in found.items() if _is_data(str(name), type(value)))
    return {str(name)[:LONGEST]: text_of(value, own_files) for name, value in islice(data, MOST_VARIABLES)}


def _is_data(name: str, kind: type) -> bool:
    is_ours = kind.__module__.startswith(("gradewright_host", "typing", "__future__"))
    return not (name.startswith(("__", ".", "@")) or issubclass(kind, _CODE) or is_ours)


def text_of(value: object, own_files: Container[str]) -> str:
    try:
        text = _text(value, own_files, 3)
    except Exception:
        text = f"<{type(value).__name__}>"
    return f"{text[:LONGEST]}{'...' * (len(text) > LONGEST)}".encode(errors="replace").decode()


def _text(value: Any, own_files: Container[str], depth: int) -> str:
    kind = type(value)
    if kind is str:
        return encode_basestring(value[: 4 * LONGEST].replace(WorkingFolder.path, "."))
    if kind is int:
        return repr(value) if value.bit_length() < 10_000 else "<a very long number>"
    if kind in _PLAIN or kind.__module__.partition(".")[0] in _WRITE_THEMSELVES:
        return " ".join(repr(value).split()) if " at 0x" not in repr(value) else f"<{kind.__name__}>"
    if kind is bytes:
        return repr(value[:LONGEST])
    if hasattr(kind, "_member_map_"):
        return f"{kind.__name__}.{value._name_}"

    def inner(item: object) -> str:
        return _text(item, own_files, depth - 1)

    if issubclass(kind, dict):
        items = value.items() if kind.__module__ == "collections" else dict.items(value)
        return f"{{{_joined((f'{inner(key)}: {inner(item)}' for key, item in items), depth)}}}"
    if base := next((one for one in _BRACKETS if issubclass(kind, one)), None):
        text, (opening, closing) = _joined(map(inner, base.__iter__(value)), depth), _BRACKETS[base]
        if opening == "{" and not text:
            return f"{base.__name__}()"
        return f"{opening}{text}{',' * (base is tuple and tuple.__len__(value) == 1)}{closing}"
    if (kind.__module__, kind.__name__) == ("collections", "deque"):
        return f"deque([{_joined(map(inner, value), depth)}])"
    if fields := _fields(value, own_files):
        return f"{kind.__name__}({_joined((f'{name}={inner(item)}' for name, item in fields.items()), depth)})"
    return f"<{kind.__name__}>"


def _joined(items: Iterable[str], depth: int) -> str:
    if not depth:
        return "..."
    text = ""
    for count, item in enumerate(items):
        if count == MOST_ITEMS or len(text) > LONGEST:
            return f"{text}, ..."
        text += f", {item}" if count else item
    return text


def _fields(value: object, own_files: Container[str]) -> dict[str, object]:
    """Return the attributes of an object of the student's own class. A test's objects keep theirs to themselves."""
    kind = type(value)
    module = sys.modules.get(kind.__module__)
    if getattr(module, "__file__", None) not in own_files or not kind.__dictoffset__:
        return {}
    fields: dict[str, object] = object.__getattribute__(value, "__dict__")
    return {str(name).replace(f"_{kind.__name__}__", "__"): item for name, item in fields.items()}
