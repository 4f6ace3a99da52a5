"""Converts the answers of recordings of format 1, which releases up to 0.1.1 wrote.

That format knew no tuples, and forgave any difference below a billionth. Its answers are known by their `value`, and
may also lie in a file of format 2 in which only another language was recorded again.
"""

import json
from typing import Any

_FORGIVEN = 1e-9


class ConvertedAnswers(dict[str, Any]):
    """The answers by the keys of their cases. A call is also found under the key that format 1 gave it."""

    def __missing__(self, key: str) -> Any:
        found = self.get(_old_key(key), {})
        if "within" not in found:
            raise KeyError(key)
        return found


def converted(answers: dict[str, Any]) -> dict[str, Any]:
    """One check's answers, by the keys of their cases, in today's format."""
    if not any("value" in answer for answer in answers.values()):
        return answers
    return ConvertedAnswers(
        (key, {"returns": _of_any_kind(answer["value"]), "within": _FORGIVEN} if "value" in answer else answer)
        for key, answer in answers.items()
    )


def is_format_1_of(stored: dict[str, Any], fresh: dict[str, Any]) -> bool:
    """Whether the stored answers are what format 1 made of the fresh ones."""
    return stored == {
        _old_key(key): {"value": _flattened(answer["returns"])} if "returns" in answer else answer
        for key, answer in fresh.items()
    }


def _of_any_kind(value: Any) -> Any:
    """What format 1 wrote as a list may have been any collection."""
    if isinstance(value, list):
        return {"kind": "collection", "items": list(map(_of_any_kind, value))}
    if isinstance(value, dict) and "pairs" in value:
        return {"pairs": [list(map(_of_any_kind, pair)) for pair in value["pairs"]]}
    if isinstance(value, dict) and "set" in value:
        return {"set": list(map(_of_any_kind, value["set"]))}
    return value


def _old_key(key: str) -> str:
    case = json.loads(key)
    return (
        json.dumps(case | {"arguments": _flattened(case["arguments"])}, sort_keys=True) if "arguments" in case else key
    )


def _flattened(value: Any) -> Any:
    """The value as format 1 held it: with lists for all other sequences, and no order in a map."""
    if isinstance(value, list):
        return list(map(_flattened, value))
    if not isinstance(value, dict):
        return value
    for tag in ("tuple", "items"):
        if tag in value:
            return _flattened(value[tag])
    if "bytes" in value:
        return list(bytes.fromhex(value["bytes"]))
    if "int" in value:
        return int(value["int"], 16) if len(value["int"]) < 3500 else value
    unordered = ("set", "pairs")
    return {tag: sorted(_flattened(one), key=json.dumps) if tag in unordered else one for tag, one in value.items()}
