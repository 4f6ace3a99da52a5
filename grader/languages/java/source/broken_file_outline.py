"""Finding the declarations in a Java file that does not parse.

One stray quote can make the parser take the rest of a file for a string. The file must still be recognised as the
class that it declares, so that the student sees the compiler's error and not "no such class".
"""

from collections.abc import Iterator
from dataclasses import dataclass

from grader.source.outline import Kind

_KINDS: dict[str, Kind] = {"class": "class", "Class": "class", "interface": "interface", "enum": "enum"}


@dataclass(frozen=True)
class BrokenFileOutline:
    package: str
    classes: tuple[tuple[str, Kind, int], ...]
    """Name, kind and line."""
    has_main: bool


def outline_of_broken_file(source: str) -> BrokenFileOutline:
    tokens = list(_tokens(source))
    words = ["", *(word for word, _ in tokens), "", ""]
    package, has_main = "", False
    classes: list[tuple[str, Kind, int]] = []
    for index, (word, line) in enumerate(tokens, 1):
        name, after = words[index + 1 : index + 3]
        if word == "package" and not package and not classes:
            package = _dotted(words, index + 1)
        elif word == "void" and name == "main":
            has_main = True
        elif name.replace("$", "_").isidentifier() and words[index - 1] != ".":
            if word == "record" and after in ("(", "<"):
                classes.append((name, "record", line))
            elif word in _KINDS and (word != "Class" or after in ("{", "extends", "implements")):
                classes.append((name, _KINDS[word], line))
    return BrokenFileOutline(package, tuple(classes), has_main)


def _dotted(words: list[str], start: int) -> str:
    end = start
    while words[end + 1] == "." and words[end + 2].isidentifier():
        end += 2
    return "".join(words[start : end + 1]) if words[start].isidentifier() else ""


def _tokens(source: str) -> Iterator[tuple[str, int]]:
    at, line = 0, 1
    last_close = source.rfind("*/")
    while at < len(source):
        first, end = source[at], at + 1
        if first.isalnum() or first in "_$":
            while end < len(source) and (source[end].isalnum() or source[end] in "_$"):
                end += 1
            yield source[at:end], line
        elif source.startswith("//", at):
            end = _skip_past(source, "\n", at)
        elif source.startswith("/*", at):
            end = _skip_past(source, "*/" if at < last_close else "\n", at + 2)
        elif source.startswith('"""', at):
            end = _skip_past(source, '"""', at + 3)
        elif first in "\"'“":
            closers = '”"\n' if first == "“" else first + "\n"
            while end < len(source) and source[end] not in closers:
                end += 2 if source[end] == "\\" else 1
            end += 1
        elif not first.isspace():
            yield first, line
        line += source.count("\n", at, end)
        at = end


def _skip_past(source: str, closer: str, start: int) -> int:
    """What is never closed ends with its line."""
    for ending in (closer, "\n"):
        if (found := source.find(ending, start)) >= 0:
            return found + len(ending)
    return len(source)
