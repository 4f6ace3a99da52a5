"""Reads assignment.toml."""

import difflib
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec

from grader.assignment.importing import read_text
from grader.driver.wording import validate_strictness
from grader.errors import UsageError
from grader.languages.registry import LANGUAGES
from grader.result import Item, tidy
from grader.sandbox.limits import Limits

FORMAT = 1
Name = Annotated[str, msgspec.Meta(min_length=1)]


class Row(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: Name
    title: Name
    points: Annotated[float, msgspec.Meta(ge=0, le=1e6)]
    outcome: str | None = None

    @property
    def item(self) -> Item:
        return Item(self.id, self.title, tidy(self.points), self.outcome)


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    title: Name
    format: int = FORMAT
    slug: Name | None = None
    languages: tuple[str, ...] = ()
    classes: tuple[Name, ...] = ()
    main: Name | None = None
    points: float | None = None
    """What the checks should add up to; `verify` holds them to it."""
    strictness: str = "exact"
    supplied: dict[str, tuple[str, ...]] = {}
    outcomes: dict[str, str] = {}
    manual: tuple[Row, ...] = ()
    withheld: tuple[Row, ...] = ()
    limits: Limits = Limits()


class SettingsFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = read_text(path)
        try:
            table = tomllib.loads(self._text)
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"at line (\d+)", str(error))
            where = line[1] if line else self._text.rstrip().count("\n") + 1
            raise UsageError(f"{path}, line {where}: this is not valid TOML. {error}.") from None
        if isinstance(table.get("format"), int) and table["format"] > FORMAT:
            raise self.mistake("format", "this assignment was made by a later Gradewright. Upgrade the grader.")
        self.levels = self._take_levels(table)
        try:
            self.settings = msgspec.convert(table, Settings)
        except msgspec.ValidationError as error:
            raise self._explained(str(error)) from None
        self._validate(self.settings)

    def mistake(self, word: str, message: str) -> UsageError:
        """At the first line that sets `word`, or else the first that holds it."""
        lines = [line.partition("#")[0] for line in self._text.split("\n")]
        patterns = (rf"^[\s\[]*{re.escape(word)}\s*[=\]]", re.escape(word))
        found = (number for form in patterns for number, line in enumerate(lines, 1) if re.search(form, line))
        return UsageError(f"{self.path}, line {next(found, 1)}: {message}")

    def _take_levels(self, table: dict[str, Any]) -> dict[str, str]:
        levels = {}
        for name, language in LANGUAGES.items():
            levels[name] = str(table.pop(language.level_setting, language.default_level))
            try:
                language.validate_level(levels[name])
            except ValueError as error:
                raise self.mistake(language.level_setting, f"{language.level_setting} {error}.") from None
        return levels

    def _explained(self, error: str) -> UsageError:
        problem, _, where = error.partition(" - at ")
        keys = re.findall(r"\.(\w+)", where)
        if unknown := re.search("unknown field `(.*)`", problem):
            kind = Limits if keys == ["limits"] else Row if keys else Settings
            known = [*kind.__struct_fields__, *(one.level_setting for one in LANGUAGES.values() if not keys)]
            near = difflib.get_close_matches(unknown[1], known, n=1)
            advice = f"Did you mean `{near[0]}`?" if near else f"The keys here are {', '.join(known)}."
            return self.mistake(unknown[1], f"unknown key `{unknown[1]}`. {advice}")
        if missing := re.search("missing required field `(.*)`", problem):
            return self.mistake(keys[-1] if keys else "", f"`{missing[1]}` is missing. Add it.")
        return self.mistake(keys[-1] if keys else "", f"`{'.'.join(keys)}` has the wrong kind of value. {problem}.")

    def _validate(self, settings: Settings) -> None:
        for name in (*settings.languages, *settings.supplied):
            if name not in LANGUAGES:
                raise self.mistake(name, f"unknown language `{name}`. Choose from {', '.join(LANGUAGES)}.")
        for limit in Limits.__struct_fields__:
            if not 0 < getattr(settings.limits, limit) < 1e9:
                raise self.mistake(limit, f"`{limit}` must be above 0.")
        try:
            validate_strictness(settings.strictness)
        except ValueError as error:
            raise self.mistake("strictness", str(error)) from None
        if not settings.classes and not settings.main:
            raise self.mistake("", 'name what the student writes, with `main = "Hello"` or `classes = ["Account"]`.')
        for row in (*settings.manual, *settings.withheld):
            if row.outcome and row.outcome not in settings.outcomes:
                raise self.mistake(row.outcome, f"`{row.outcome}` is not listed under [outcomes].")
