"""Holds a program to what the reference printed or returned in the same case."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any

from grader.api.console import Console
from grader.api.remote import Items
from grader.api.values import show
from grader.compare.expecting import expect_text
from grader.compare.recordings import Inputs, Observe, digest
from grader.compare.text import difference
from grader.errors import GraderFault
from grader.host.chance import Chance
from grader.host.failures import Failure
from grader.languages.language import Language, spelling

Recall = Callable[[Inputs, Observe], Any]
FLOAT_NOISE = 1e-9


def prints(
    start: Callable[..., Console],
    recall: Recall,
    strictness: str,
    main: str,
    inputs: Sequence[object],
    args: Sequence[str],
    files: Mapping[str, bytes],
    writes: Sequence[str],
) -> Console:
    typed = [line for one in inputs for line in str(one).split("\n")]

    def observe(chance: Chance) -> object:
        console = start(chance, ahead=typed)
        turns = [console.read(), *map(console.send, typed)]
        if console.waiting:
            try:
                turns.append(console.close_input())
                console.expect_end()
            except Failure:
                raise Failure("It wanted more input than the check gives. Add the lines that make it end.") from None
        return {"turns": turns, "files": {name: console.file(name) for name in writes}}

    given = {name: digest(content) for name, content in files.items()}
    expected = recall({"main": main, "inputs": typed, "args": args, "files": given, "writes": writes}, observe)
    turns, console = expected["turns"], start(ahead=typed)
    try:
        _follow(strictness, console, typed, turns)
    except Failure:
        # A program that reads to the end of its input may as well read it all before it answers.
        if len(turns) == len(typed) + 1 or console.fault:
            raise
        console = _whole(strictness, start(ahead=typed), typed, turns)
    for name in writes:
        try:
            expect_text(console.file(name), expected["files"][name], strictness, f"The file {name}")
        except Failure as failure:
            failure.wrong_line = None
            raise
    return console


def _follow(strictness: str, console: Console, typed: Sequence[str], turns: Sequence[str]) -> None:
    expect_text(
        console.read(), turns[0], strictness, "The output before the first input" if turns[1:] else "The output"
    )
    for line, turn in zip(typed, turns[1:], strict=False):
        after = f'typed "{line}"' if line else "entered an empty line"
        expect_text(console.send(line), turn, strictness, f"The output after we {after}")
    for turn in turns[len(typed) + 1 :]:
        expect_text(
            console.close_input() if console.waiting else "", turn, strictness, "The output after the last input"
        )
    console.expect_end()


def _whole(strictness: str, console: Console, typed: Sequence[str], turns: Sequence[str]) -> Console:
    for line in typed:
        console.send(line)
    if console.waiting:
        console.close_input()
    expect_text(console.output, "".join(turns), strictness)
    console.expect_end()
    return console


def returns(
    call: Callable[[Chance | None], Any],
    recall: Recall,
    strictness: str,
    language: Language,
    owner: str,
    function: str,
    arguments: Sequence[object],
    files: Mapping[str, bytes],
) -> Any:
    def observe(chance: Chance) -> object:
        return {"value": _stored(call(chance))}

    given = {name: digest(content) for name, content in files.items()}
    case = {"call": f"{owner}.{function}", "arguments": _stored(arguments), "files": given}
    expected, actual = _loaded(recall(case, observe)["value"]), call(None)
    if not _alike(expected, actual, strictness):
        usage = f"{spelling(language, function)}({', '.join(show(one, language) for one in arguments)})"
        message = f"{usage} should return {show(expected, language)}, but it returned {show(actual, language)}."
        raise Failure(message + _where_they_part(language, expected, actual, strictness))
    return actual


def _where_they_part(language: Language, expected: object, actual: object, strictness: str) -> str:
    """Long values are shown cut short, and may then look the same."""
    if isinstance(expected, str) and isinstance(actual, str) and (found := difference(expected, actual)):
        return f" {found.message.replace('  printed:  ', '  returned: ')}"
    if isinstance(expected, list) and isinstance(actual, list):
        for index, (one, other) in enumerate(zip(expected, actual, strict=False)):
            if not _alike(one, other, strictness):
                return f" At index {index} there is {show(other, language)} where {show(one, language)} should be."
        return f" Its length should be {len(expected)}, not {len(actual)}."
    return ""


def _stored(value: object) -> object:
    if isinstance(value, Decimal):
        return {"decimal": str(value)}
    if isinstance(value, float) and not math.isfinite(value):
        return {"float": str(value)}
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Mapping):
        return {"pairs": sorted(([_stored(key), _stored(item)] for key, item in value.items()), key=json.dumps)}
    if isinstance(value, set | frozenset) or (isinstance(value, Items) and value.remote._type.lower().endswith("set")):
        return {"set": sorted(map(_stored, value), key=json.dumps)}
    if isinstance(value, list | tuple | range):
        return list(map(_stored, value))
    raise GraderFault(f"Only numbers, text and collections of them can be recorded, not {value!r}. Use `assert`.")


def _loaded(value: Any, *, as_key: bool = False) -> object:
    match value:
        case {"decimal": text}:
            return Decimal(text)
        case {"float": text}:
            return float(text)
        case {"pairs": pairs}:
            return {_loaded(key, as_key=True): _loaded(item) for key, item in pairs}
        case {"set": items}:
            return frozenset(_loaded(item, as_key=True) for item in items)
        case list():
            items = [_loaded(item, as_key=as_key) for item in value]
            return tuple(items) if as_key else items
    return value


def _alike(expected: Any, actual: Any, strictness: str) -> bool:
    if expected is None or isinstance(expected, bool) or isinstance(actual, bool):
        return expected is actual
    if isinstance(expected, str):
        if not isinstance(actual, str):
            return False
        return expected == actual or (strictness != "exact" and not difference(expected, actual, strictness))
    if isinstance(expected, int | float | Decimal):
        return isinstance(actual, int | float | Decimal) and _close(expected, actual, strictness)
    if isinstance(expected, dict):
        same_keys = isinstance(actual, dict) and expected.keys() == actual.keys()
        return same_keys and all(_alike(item, actual[key], strictness) for key, item in expected.items())
    if not isinstance(actual, list | tuple) or len(actual) != len(expected):
        return False
    if isinstance(expected, frozenset):
        return all(any(_alike(one, other, "exact") for other in actual) for one in expected)
    return all(_alike(one, other, strictness) for one, other in zip(expected, actual, strict=True))


def _close(expected: float | Decimal, actual: float | Decimal, strictness: str) -> bool:
    """Two correct sums in another order differ in their last digits, so that much is forgiven at any strictness."""
    one, other = Decimal(str(expected)), Decimal(str(actual))
    if not (one.is_finite() and other.is_finite()):
        return str(one) == str(other)
    noise = Decimal(str(FLOAT_NOISE)) * max(Decimal(1), abs(one)) if isinstance(expected, float) else Decimal(0)
    return abs(one - other) <= max(noise, Decimal(strictness.partition(":")[2] or 0))
