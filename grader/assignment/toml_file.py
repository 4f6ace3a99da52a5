"""An author's TOML file, with every mistake in it traced to its line."""

import difflib
import re
import tomllib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from grader.assignment.importing import read_text
from grader.errors import UsageError

T = TypeVar("T")
TomlKey = str | int
_KINDS = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list in [brackets]",
    "object": "a table",
}


class TomlFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.text = read_text(path)
        try:
            self.table = tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as error:
            raise self._syntax_error(str(error)) from None

    def _syntax_error(self, error: str) -> UsageError:
        found, rows = re.search(r"at line (\d+)", error), self.text.split("\n")
        # What is never closed is noticed at the end, but began after the last line up to which all was well.
        line = int(found[1]) if found else max((number for number, _ in self._valid_prefixes), default=0) + 1
        row = rows[min(line, len(rows)) - 1]
        advice = " Use straight quotes, not curly ones." if re.search("=.*[“”‘’]", row) else ""
        if "\u00a0" in row:
            advice = " The line has a non-breaking space. Type it again with plain ones."
        return UsageError(f"{self.path}, line {line}: this is not valid TOML. {error}.{advice}")

    @cached_property
    def _valid_prefixes(self) -> list[tuple[int, dict[str, Any]]]:
        """Each number of lines after which the file could end, with what it then holds. Only a mistake pays for it."""
        rows, found = self.text.split("\n"), []
        for count in range(1, len(rows) + 1):
            try:
                found.append((count, tomllib.loads("\n".join(rows[:count]))))
            except tomllib.TOMLDecodeError:
                continue
        return found

    def line_of(self, *keys: TomlKey) -> int:
        """Where the value with this path begins, or else the nearest one that holds it."""
        before = 0
        for count, table in self._valid_prefixes if keys else ():
            if _has_keys(table, keys):
                return before + 1
            before = count
        return self.line_of(*keys[:-1]) if keys else 1

    def mistake(self, keys: Sequence[TomlKey], message: str) -> UsageError:
        return UsageError(f"{self.path}, line {self.line_of(*keys)}: {message}")

    def refuse_later_format(self, known: int) -> None:
        if isinstance(self.table.get("format"), int) and self.table["format"] > known:
            raise self.mistake(["format"], "this file was made by a later Gradewright. Upgrade the grader.")

    def convert(self, value: object, kind: type[T], *at: TomlKey, more_keys: Sequence[str] = ()) -> T:
        """`at` is the path of `value` in the file. `more_keys` are keys of its own that were taken out already."""
        try:
            return msgspec.convert(value, kind)
        except msgspec.ValidationError as error:
            problem, _, where = str(error).partition(" - at ")
        keys: list[TomlKey] = [
            name or int(index) for name, index in re.findall(r"\.(\w+)|\[(\d+)]", where.split("[...]")[0])
        ]
        path = [*at, *keys]
        if unknown := re.search("unknown field `(.*)`", problem):
            known = [*_keys_of(kind, keys), *(() if keys else more_keys)]
            near = difflib.get_close_matches(unknown[1], known, n=1)
            advice = f"Did you mean `{near[0]}`?" if near else f"The keys here are {', '.join(known)}."
            if keys and unknown[1] in [*_keys_of(kind, []), *more_keys]:
                advice = "It belongs above the first [table]."
            raise self.mistake([*path, unknown[1]], f"unknown key `{unknown[1]}`. {advice}")
        if missing := re.search("missing required field `(.*)`", problem):
            raise self.mistake(path, f"`{missing[1]}` is missing. Add it.")
        plain = re.sub(r"`(\w+)(?: \| null)?`", lambda one: _KINDS.get(one[1], one[0]), problem)
        name = ".".join(key for key in path if isinstance(key, str))
        raise self.mistake(path, f"`{name}` has the wrong kind of value. {plain}.")


def _has_keys(value: Any, keys: Sequence[TomlKey]) -> bool:
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return False
    return True


def _keys_of(kind: type, keys: Sequence[TomlKey]) -> list[str]:
    info: Any = msgspec.inspect.type_info(kind)
    for key in keys:
        info = info.item_type if isinstance(key, int) else next(one.type for one in info.fields if one.name == key)
    return [one.name for one in getattr(info, "fields", ())]
