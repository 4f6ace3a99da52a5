"""survivors.toml: the mutants that an author lets live, each with the reason.

An entry names a mutant by the text that it changes, not by a line number, so edits elsewhere leave it valid.
"""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import tomli_w

from grader.assignment.toml_file import TomlFile

SURVIVORS = "survivors.toml"
FORMAT = 1


@dataclass(frozen=True)
class MutantName:
    file: str
    was: str
    now: str
    nth: int = 1
    """Which of several changes in the file that read alike."""


@dataclass(frozen=True)
class Listed:
    reason: str
    line: int


class _Entry(msgspec.Struct, forbid_unknown_fields=True):
    file: str
    was: str
    now: str
    reason: str
    nth: Annotated[int, msgspec.Meta(ge=1)] = 1


class _File(msgspec.Struct, forbid_unknown_fields=True):
    format: int = FORMAT
    survivor: list[_Entry] = []


def read_survivors(path: Path) -> dict[MutantName, Listed]:
    if not path.exists():
        return {}
    file = TomlFile(path)
    file.refuse_later_format(FORMAT)
    return {
        MutantName(entry.file, squeezed(entry.was), squeezed(entry.now), entry.nth): Listed(
            entry.reason.strip(), file.line_of("survivor", index)
        )
        for index, entry in enumerate(file.convert(file.table, _File).survivor)
    }


def squeezed(source: str) -> str:
    return " ".join(source.split())


def add_survivors(path: Path, changes: list[tuple[MutantName, str]]) -> None:
    """Each comes with a remark. Its reason is left for the author to give."""
    text = TomlFile(path).text if path.exists() else f"format = {FORMAT}\n"
    for change, remark in changes:
        entry = {key: value for key, value in asdict(change).items() if (key, value) != ("nth", 1)}
        text += f"\n# {squeezed(remark)}\n[[survivor]]\n{tomli_w.dumps({**entry, 'reason': ''})}"
    path.write_text(text, encoding="utf-8", newline="\n")
