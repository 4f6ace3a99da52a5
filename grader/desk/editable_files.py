"""A student's files as a marker edits them. A notebook is its code cells, one below another, and not its JSON."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from grader.intake.files.encoding import unix_lines
from grader.intake.submission import SourceFile
from grader.result import Finding

_CELL_HEADING = "# %% cell {}\n"
_CELL_START = re.compile(r"^# %% cell (\d+)$\n?", re.MULTILINE)


def editable_texts(files: Sequence[SourceFile]) -> dict[str, str]:
    """By path."""
    return {file.path: _editable_text(file) for file in files}


def as_files(originals: Sequence[SourceFile], texts: Mapping[str, str]) -> dict[str, str]:
    """The other way. A file that was not edited stays exactly as it was handed in."""
    return {
        file.path: file.text if texts[file.path] == _editable_text(file) else _as_stored_text(file, texts[file.path])
        for file in originals
    }


def line_of(error: Finding, text: str) -> int | None:
    """In the editable text. A notebook's lines are numbered otherwise, so there it is found by what it says."""
    lines = text.split("\n")
    if not error.place:
        return error.line if 0 < error.line <= len(lines) else None
    alike = [number for number, line in enumerate(lines, 1) if line.strip() == error.source.strip()]
    return min(alike, key=lambda number: abs(number - error.line), default=None)


def _editable_text(file: SourceFile) -> str:
    if not (cells := _code_cells(_parse_notebook(file))):
        return unix_lines(file.text)
    return "".join(f"{_CELL_HEADING.format(number)}{_cell_source(cell)}\n\n" for number, cell in cells.items())


def _as_stored_text(original: SourceFile, text: str) -> str:
    notebook = _parse_notebook(original)
    if not (cells := _code_cells(notebook)):
        return text
    before, *pieces = _CELL_START.split(text)
    number = min(cells)
    sources = dict.fromkeys(cells, "") | {number: before}
    for heading, piece in zip(pieces[::2], pieces[1::2], strict=True):
        number = int(heading) if int(heading) in cells else number
        sources[number] += piece
    for number, cell in cells.items():
        if sources[number].rstrip("\n") != _cell_source(cell):
            cell["source"] = sources[number].rstrip("\n")
    return json.dumps(notebook, indent=1)


def _parse_notebook(file: SourceFile) -> Any:
    """None for any other file, and for a damaged notebook, which is edited as it stands."""
    try:
        return json.loads(file.text) if file.path.lower().endswith(".ipynb") else None
    except (ValueError, RecursionError):
        return None


def _code_cells(notebook: Any) -> dict[int, dict[str, Any]]:
    match notebook:
        case {"cells": list(cells)}:
            return {
                n: one for n, one in enumerate(cells, 1) if isinstance(one, dict) and one.get("cell_type") == "code"
            }
    return {}


def _cell_source(cell: Mapping[str, Any]) -> str:
    source = cell.get("source") or ""
    return unix_lines("".join(map(str, source)) if isinstance(source, list) else str(source)).rstrip("\n")
