"""Reads a course's notebooks and the files that they name, and writes copies that hold no outputs."""

import json
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from grader.authoring.course_folders import read_folder
from grader.authoring.formats.course_format import Given
from grader.authoring.formats.questions import LANGUAGE, Files, is_named, named_by
from grader.errors import UsageError
from grader.intake.files.encoding import unix_lines

SUFFIX = ".ipynb"
_KEPT_METADATA = ("nbgrader", "otter", "tags", "editable", "deletable")
_MADE_BY_TOOLS = ("dist", "autograder", "submitted", "autograded", "feedback")
_OK_TEST = re.compile(rb"^(?:test *= *{|OK_FORMAT\b)", re.MULTILINE)


@dataclass(frozen=True)
class Cell:
    kind: str
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    saved: Mapping[str, Any] = field(default_factory=dict)
    """As it is in the file."""


def notebooks_with(sign: bytes, path: Path) -> list[Path]:
    """The notebook at this path, or those in this folder, if they hold the sign."""
    candidates = sorted(path.glob(f"[!.]*{SUFFIX}")) if path.is_dir() else [path]
    return [one for one in candidates if one.suffix == SUFFIX and one.is_file() and sign in one.read_bytes().lower()]


def read_cells(path: Path) -> list[Cell]:
    try:
        document = json.loads(path.read_bytes())
        language = str(document.get("metadata", {}).get("kernelspec", {}).get("language") or LANGUAGE)
        cells = [
            Cell(one["cell_type"], unix_lines("".join(one.get("source") or "")), dict(one.get("metadata") or {}), one)
            for one in document["cells"]
        ]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        raise UsageError(f"{path} is not a notebook that we can read. Save it again from Jupyter.") from None
    if not language.lower().startswith(LANGUAGE):
        raise UsageError(f"{path} is a notebook in {language}, and we run only those in Python.")
    return cells


def notebook_text(cells: Sequence[Cell]) -> str:
    """Outputs, the state of widgets and pictures that no text shows any more could all give answers away."""
    written = []
    for number, cell in enumerate(cells, 1):
        metadata = {key: value for key, value in cell.metadata.items() if key in _KEPT_METADATA}
        own = {"cell_type": cell.kind, "id": f"cell-{number}", "metadata": metadata}
        own |= {"execution_count": None, "outputs": []} if cell.kind == "code" else {}  # type: ignore[dict-item]
        attached = cell.saved.get("attachments") or {}
        if shown := {
            name: data for name, data in attached.items() if f"attachment:{name}" in cell.text.replace("%20", " ")
        }:
            own["attachments"] = shown
        written.append({**own, "source": cell.text.splitlines(keepends=True)})
    kernel = {"name": "python3", "display_name": "Python 3", "language": LANGUAGE}
    document = {"cells": written, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(document, indent=1) + "\n"


def place_of_tests(*questions: str) -> Cell:
    text = f"# The tests of {', '.join(questions)} see your work as it is at this cell. Leave the cell here."
    return Cell("code", text, {"otter": {"tests": list(questions)}, "deletable": False})


def without_regions(cell: Cell, begin: str, end: str, stub: Callable[[str], str | None] = lambda line: None) -> Cell:
    """Each run of lines from one with `begin` to one with `end` gives way to the stub for its first line."""
    lines, inside = list[str](), False
    for line in cell.text.split("\n"):
        if (begin in line and inside) or (end in line and not inside):
            inside = True
            break
        if begin in line and (text := stub(line)) is not None:
            lines += [line[: len(line) - len(line.lstrip())] + one for one in text.split("\n")]
        elif begin not in line and not inside:
            lines.append(line)
        inside = begin in line or (inside and end not in line)
    if inside:
        first = cell.text.strip().partition("\n")[0][:60]
        raise UsageError(f"`{begin}` and `{end}` do not pair up in the cell that begins `{first}`. Mend that cell.")
    return replace(cell, text="\n".join(lines))


def notebook_files(
    given: Given,
    versions: Mapping[Path, tuple[Sequence[Cell], Sequence[Cell]]],
    tests: str,
    listed: Collection[str] = (),
    private: Collection[str] = (),
) -> Files:
    """`versions` has each master's model answer and starter. `listed` files are the students', `private` ones not."""
    solution, starter = dict[str, list[Cell]](), dict[str, list[Cell]]()
    for path, (model, empty) in versions.items():
        own = counterpart(given.solution, path.name, len(versions))
        solution[path.name] = list(model) if own.resolve() == path.resolve() else read_cells(own)
        starter[path.name] = (
            read_cells(counterpart(given.starter, path.name, len(versions))) if given.starter else [*empty]
        )
    public = "\n".join([*(cell.text for cells in starter.values() for cell in cells), *(f'"{one}"' for one in listed)])
    every = [public, tests, *(f'"{one}"' for one in private), *(cell.text for one in solution.values() for cell in one)]
    files = dict(_files_named_in(next(iter(versions)).parent, "\n".join(every)))
    handed_out = named_by([public], files, apart=tests)
    handed_out = {
        path: data
        for path, data in handed_out.items()
        if not any(f"{path}/".startswith(f"{one.rstrip('/')}/") for one in private)
    }
    texts = [{name: notebook_text(cells) for name, cells in version.items()} for version in (solution, starter)]
    return Files(texts[0], texts[1], named_by(every, files), handed_out)


def counterpart(place: Path, name: str, count: int) -> Path:
    """The notebook of this name in the place. Where there is one of each, its name does not matter."""
    found = notebooks_with(b"", place)
    if found := [one for one in found if one.name == name] or found * (len(found) == count == 1):
        return found[0]
    raise UsageError(f"{place} holds no notebook named {name}. Name the notebook, or the folder that holds it.")


def _files_named_in(folder: Path, text: str) -> Iterator[tuple[str, bytes]]:
    """The folder may hold a whole course, so only what is named is read."""
    entries = [one for one in sorted(folder.iterdir()) if one.name not in _MADE_BY_TOOLS and one.name[0] != "."]
    while named := [one for one in entries if is_named(one.name, text)]:
        for entry in named:
            entries.remove(entry)
            for name, data in read_folder(entry).items():
                if not name.endswith((SUFFIX, ".ok")) and not (name.endswith(".py") and _OK_TEST.search(data)):
                    text += data.decode(errors="replace") if name.endswith(".py") else ""
                    yield f"{entry.name}/{name}" if entry.is_dir() else name, data
