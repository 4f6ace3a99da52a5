"""The tests of GitHub Classroom, as the host runs them and as a kit is cut from them."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Collection, Iterator
from typing import Any

from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.classroom_tests import PATH, CommandTest, read_tests
from grader.languages.python.source import suite_file_parts as source
from grader.languages.suite_file_parts import Definition

_JAVASCRIPT_ONLY = {"[^]": r"[\s\S]", "[]": "(?!)", "(?<": "(?P<", "$": r"\Z"}
_PIECE = re.compile(r"\\k<(\w+)>|\\.|\[\^?\]|\[(?:\\.|[^\]])*\]|\(\?<(?![=!])|\$", re.DOTALL)


def commands_in(data: bytes) -> list[dict[str, Any]]:
    """Each test as the host takes it. Its key stays the same when other tests are taken out."""
    return list(_planned(read_tests(data)))


def definitions(file: SourceFile) -> list[Definition] | None:
    """The parts of any file among the tests. In autograding.json each test is one, and begins at its number."""
    if file.path != PATH:
        return source.definitions(file)
    paths = [source.path_of_test(test["name"]) for test in commands_in(file.text.encode())]
    return [Definition("function", at, at + 1, None, path) for at, path in enumerate(paths)]


def without(file: SourceFile, removed: Collection[Definition]) -> str:
    if file.path != PATH:
        return source.without(file, removed)
    gone = {one.start for one in removed}
    kept = [test for at, test in enumerate(json.loads(file.text)["tests"]) if at not in gone]
    return json.dumps({"tests": kept}, indent=2) + "\n"


def _planned(tests: list[CommandTest]) -> Iterator[dict[str, Any]]:
    seen = Counter[int]()
    for test in tests:
        seen[checksum := zlib.crc32(ascii(test).encode())] += 1
        texts = {name: getattr(test, name) or "" for name in ("run", "setup", "input", "output", "comparison")}
        yield texts | {
            "key": f"{checksum:08x}-{seen[checksum]}.",
            "name": test.name.strip() or test.run,
            "timeout": test.timeout or 1,
            "points": test.points or None,
            "pattern": _pattern(test) if test.comparison == "regex" else "",
        }


def _pattern(test: CommandTest) -> str:
    """The pattern is JavaScript's."""
    pattern = _PIECE.sub(
        lambda one: f"(?P={one[1]})" if one[1] else _JAVASCRIPT_ONLY.get(one[0], one[0]), test.output or ""
    )
    try:
        re.compile(pattern)
    except re.error as error:
        raise UsageError(
            f'the pattern of "{test.name}" in {PATH} cannot be read: {error}. Write it more simply.'
        ) from None
    return pattern
