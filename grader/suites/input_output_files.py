"""Finds the cases in a folder of input and output files, however the course names them."""

import re
import shlex
from collections.abc import Mapping

from msgspec import Struct

from grader.errors import UsageError

_ROLES = {
    "typed": "inputs?|stdin|in",
    "printed": "expected[-_ ]?out(?:put)?s?|outputs?|expected|stdout|answers?|out|ans|exp|ok",
    "arguments": "arguments|args",
}
_WORD = re.compile("(?<![a-z])(?:" + "|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items()) + ")(?![a-z])")


class Pair(Struct, frozen=True):
    name: str
    typed: str
    printed: str
    arguments: tuple[str, ...]
    paths: tuple[str, ...]


def pairs_in(files: Mapping[str, bytes]) -> list[Pair]:
    """`1.in` and `1.out`, `input1.txt` and `output1.txt`, `in/a.txt` and `out/a.txt`, `a/input` and `a/expected`.

    An output with no input is a case in which nothing is typed.
    """
    cases: dict[str, dict[str, str]] = {}
    for path in files:
        words = list(_WORD.finditer(bare := path.lower().removesuffix(".txt")))
        if words and (role := words[-1].lastgroup):
            # In `inputs/1.in` both words say the same, but in `out-of-range.in` the first is part of the name.
            alone = [word for word in words if word.lastgroup == role and bare[word.end() : word.end() + 1] == "/"]
            for word in reversed([*(one for one in alone if one is not words[-1]), words[-1]]):
                bare = bare[: word.start()] + bare[word.end() :]
            name = re.sub(r"[-_. ]*/[-_. /]*", "/", bare).strip("-_./ ") or "case"
            cases.setdefault(name, {})[role] = path
    whole = {name: case for name, case in cases.items() if "printed" in case and len(case) > 1}
    shapes = {_shape(name, path) for name, case in whole.items() for path in case.values()}
    # A data file such as `input.txt` may lie among cases that are named in another way.
    for name, case in [item for item in cases.items() if item[0] not in whole]:
        if case.keys() == {"printed"} and (not shapes or _shape(name, case["printed"]) in shapes):
            whole[name] = case
        elif case.keys() == {"typed"} and _shape(name, case["typed"]) in shapes:
            raise UsageError(
                f"the input {case['typed']} has no file of expected output beside it. Add one, or take it out."
            )
    order = sorted(whole, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(12), name))
    return [_pair(name, whole[name], files) for name in order]


def _shape(name: str, path: str) -> tuple[object, ...]:
    """How a file is named, whatever its case is called: `1.out` and `empty.out` have the same shape."""
    word = list(_WORD.finditer(path.lower().removesuffix(".txt")))[-1]
    return word[0], path[: word.start()].endswith("."), path.count("/"), path.lower().endswith(".txt"), name == "case"


def _pair(name: str, paths: Mapping[str, str], files: Mapping[str, bytes]) -> Pair:
    texts = dict.fromkeys(_ROLES, "")
    for role, path in paths.items():
        try:
            texts[role] = files[path].decode("utf-8-sig").replace("\r\n", "\n")
        except UnicodeDecodeError:
            raise UsageError(f"the test file {path} is not UTF-8. Save it again in that encoding.") from None
    try:
        arguments = tuple(shlex.split(texts["arguments"]))
    except ValueError as error:
        raise UsageError(f"the arguments in {paths['arguments']} cannot be read: {error}.") from None
    return Pair(name, texts["typed"], texts["printed"], arguments, tuple(paths.values()))
