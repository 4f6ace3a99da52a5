"""Reads assignment.toml."""

import re
from pathlib import Path
from typing import Annotated, Any

import msgspec

from grader.assignment.toml_file import TomlFile
from grader.compare.text import validate_strictness
from grader.languages.capabilities import Releases
from grader.languages.registry import (
    LANGUAGES,
    Declaration,
    frameworks,
    library_suffixes,
    suffixes,
    with_capability,
    with_declared,
)
from grader.result import Item, tidy
from grader.sandbox.limits import Limits

FORMAT = 1
SUITES = (*frameworks(), "files", "students")
NO_PACKAGE = "is not the name of a Python package, such as `numpy` or `pandas>=2`. A file belongs in libraries/."
_PACKAGE = re.compile(r"[A-Za-z0-9][\w.-]*(\[[\w,. -]+])?( *[<>=!~]=?[\w.*+!]+ *,?)*")
Name = Annotated[str, msgspec.Meta(min_length=1)]


class ItemRow(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    id: Name
    title: Name
    points: Annotated[float, msgspec.Meta(ge=0, le=1e6)]
    outcome: str | None = None

    @property
    def item(self) -> Item:
        return Item(self.id, self.title, tidy(self.points), self.outcome)


class TestRule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    match: Name
    points: Annotated[float, msgspec.Meta(ge=0, le=1e6)] | None = None
    title: Name | None = None
    hidden: bool | None = None
    hint: str = ""
    outcome: str | None = None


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
    manual: tuple[ItemRow, ...] = ()
    extra_credit: tuple[str, ...] = ()
    """The ids of the checks and manual items that add to a total, but not to full marks."""
    withheld: tuple[ItemRow, ...] = ()
    limits: Limits = Limits()
    memory_points: Annotated[float, msgspec.Meta(ge=0, le=1e6)] = 0
    """What a check for memory errors is worth. Without it, they are shown and cost nothing."""
    libraries: tuple[Name, ...] = ()
    """Python packages. Libraries that are files lie in libraries/."""
    suite: str | None = None
    tests: tuple[TestRule, ...] = ()


class SettingsFile(TomlFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.refuse_later_format(FORMAT)
        table = dict(self.table)
        self.known_languages = with_declared(self._take_declarations(table))
        self.levels = self._take_levels(table)
        self.settings = self.convert(
            table, Settings, more_keys=["language"] + [one.level_setting for one in with_capability(Releases).values()]
        )
        self._validate(self.settings)

    def rows(self) -> list[tuple[tuple[str, int], ItemRow]]:
        """The manual and withheld rows, each with its path in the file."""
        tables = {"manual": self.settings.manual, "withheld": self.settings.withheld}
        return [((key, index), row) for key, rows in tables.items() for index, row in enumerate(rows)]

    def _take_declarations(self, table: dict[str, Any]) -> dict[str, Declaration]:
        declared, declarations = table.pop("language", {}), {}
        if not isinstance(declared, dict):
            raise self.mistake(["language"], 'write `languages = ["java"]`. [language.NAME] declares a new language.')
        for name, keys in declared.items():
            if name in LANGUAGES or not re.fullmatch(r"[a-z][a-z0-9_-]*", name):
                rule = f"small letters and digits, and is none of {', '.join(LANGUAGES)}"
                raise self.mistake(["language", name], f"the name of a declared language has only {rule}.")
            declarations[name] = self.convert(keys, Declaration, "language", name)
            if mistake := declarations[name].mistake():
                raise self.mistake(["language", name, mistake[0]], mistake[1])
        return declarations

    def _take_levels(self, table: dict[str, Any]) -> dict[str, str]:
        levels = dict.fromkeys(self.known_languages, "")
        for name, language in with_capability(Releases).items():
            levels[name] = str(table.pop(language.level_setting, language.default_level))
            try:
                language.validate_level(levels[name])
            except ValueError as error:
                raise self.mistake([language.level_setting], f"{language.level_setting} {error}.") from None
        return levels

    def _validate(self, settings: Settings) -> None:
        for name in (*settings.languages, *settings.supplied):
            if name not in self.known_languages:
                keys = ["languages"] if name in settings.languages else ["supplied", name]
                raise self.mistake(keys, f"unknown language `{name}`. Choose from {', '.join(self.known_languages)}.")
        for limit in Limits.__struct_fields__:
            if not 0 < getattr(settings.limits, limit) < 1e9:
                raise self.mistake(["limits", limit], f"`{limit}` must be above 0.")
        try:
            validate_strictness(settings.strictness)
        except ValueError as error:
            raise self.mistake(["strictness"], str(error)) from None
        if not settings.classes and not settings.main:
            raise self.mistake([], 'name what the student writes, with `main = "Hello"` or `classes = ["Account"]`.')
        for key, name in [("main", settings.main or ""), *(("classes", name) for name in settings.classes)]:
            if name.endswith(tuple(suffixes(self.known_languages, self.known_languages))):
                raise self.mistake([key], f"`{key}` takes a name, not a file. Leave `{Path(name).suffix}` out.")
        self._validate_suite(settings)
        for at, row in self.rows():
            if row.outcome and row.outcome not in settings.outcomes:
                raise self.mistake([*at, "outcome"], f"`{row.outcome}` is not listed under [outcomes].")

    def _validate_suite(self, settings: Settings) -> None:
        for name in settings.libraries:
            if not is_package(name):
                raise self.mistake(["libraries"], f"`{name}` {NO_PACKAGE}")
        if settings.suite not in SUITES and (settings.suite is not None or settings.tests):
            raise self.mistake(["suite" if settings.suite else "tests"], f"`suite` must be one of {', '.join(SUITES)}.")
        for index, rule in enumerate(settings.tests):
            if rule.outcome and rule.outcome not in settings.outcomes:
                raise self.mistake(["tests", index, "outcome"], f"`{rule.outcome}` is not listed under [outcomes].")


def is_package(name: str) -> bool:
    is_file = name.lower().endswith((*library_suffixes(), ".whl", ".zip", ".gz", ".py", ".txt"))
    return bool(_PACKAGE.fullmatch(name)) and not is_file
