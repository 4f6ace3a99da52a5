"""The arguments and files that a check gives to a run."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from grader.compare.collections import kind_of
from grader.errors import GraderFault

Files = Mapping[str, str | bytes] | list[str] | tuple[str, ...]
"""Names with their contents, or the names of files in the assignment's data/."""


def words(items: Iterable[object], name: str) -> tuple[str, ...]:
    if isinstance(items, str):
        raise GraderFault(f"`{name}` is a list, as in {name}={items.split()}.")
    return tuple(map(str, items))


def typed_lines(inputs: Iterable[Any], *, drawn: bool) -> tuple[str, ...]:
    """In a drawn case a tuple is several lines, such as a command and the number that it asks for."""
    found: list[str] = []
    for one in inputs:
        found += typed_lines(one, drawn=True) if drawn and kind_of(one) == "tuple" else str(one).split("\n")
    return tuple(found)


def text_of(name: str, files: Files | None, data: Path | None) -> str:
    """Of one of these files, or else of one in data/."""
    content = contents(files, data).get(name) if files else None
    try:
        text = (contents([name], data)[name] if content is None else content).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise GraderFault(f"{name} is given as `stdin`, so it must be text in UTF-8. Save it again so.") from None
    return text.replace("\r\n", "\n")


def contents(files: Files | None, data: Path | None) -> dict[str, bytes]:
    if isinstance(files, Mapping):
        return {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
    found = {}
    for name in words(files or (), "files"):
        if data is None or not (data / name).is_file() or ".." in Path(name).parts or Path(name).is_absolute():
            raise GraderFault(f"There is no file {name} in the assignment's data/ folder.")
        found[name] = (data / name).read_bytes()
    return found
