"""Reads a Jupyter notebook: its code cells as plain Python, and the files that its cells write."""

import ast
import json
import posixpath
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from grader.intake.files.encoding import unix_lines
from grader.intake.submission import SourceFile
from grader.languages.duplicate_files import plain_stem
from grader.languages.size_limit import SHORTEN, TOO_LONG
from grader.result import Finding
from grader.source.syntax import MOST_PARSED

SUFFIX = ".ipynb"
_WRITES = re.compile(r"%%(?:writefile|file)\s+(-a\s+|--append\s+)?[\"']?(.+?)[\"']?(\s+-a|\s+--append)?\s*")
_RUNS_ITS_BODY = re.compile(r"%%(time|capture|prun)\b")
_RUNS_A_NOTEBOOK = re.compile(r"%run\s+(?:.*/)?[\"']?(.+)\.ipynb\b")
_CARRIED_OUT = re.compile(r"(\s*)(?:%|!(?=mkdir))(run|env|cd|mkdir)\s+(.*[^\\])$")
_TIMED = re.compile(r"([\w, ]+=\s*|\s*)%time\s+(.+)")
_PROMPT = re.compile(r"^(?:>>>|\.\.\.)(?: |$)")
_MAGIC = re.compile(
    r"(\s*)(?:([\w, ]+=)\s*[%!]|[%!?]|[\w.*]+\?\??\s*$|(?:pip|conda|cd|ls|cat|mkdir|run|matplotlib|load_ext) )"
)
_SELF_CHECK = re.compile(r"""^\s*(?:from|import) grader\b|["']-m["'],\s*["']grader["']""", re.MULTILINE)
_MOST_MAGICS = 200


@dataclass(frozen=True)
class Cell:
    number: int
    """Counted from the top, text cells too, since execution counts change with every run."""
    lines: tuple[str, ...]
    first_line: int = 1
    writes: str = ""
    """The path that `%%writefile` gives."""
    appends: bool = False
    captured: tuple[str, ...] = ()
    """The words of its `%%capture` line, which hides what it prints."""
    count: int = 1
    """The number that "Restart and Run All" puts in its `[ ]`."""
    marks: tuple[str, ...] = ()
    """From its metadata: nbgrader's id for it, and the questions whose tests are to run after it."""

    @property
    def text(self) -> str:
        return "\n".join(self.lines)

    def place(self, index: int) -> str:
        return f"cell {self.number}, line {index + self.first_line}"


@dataclass(frozen=True)
class Notebook(SourceFile):
    """Its text is its code cells in turn."""

    cells: tuple[Cell, ...] = ()
    damage: Finding | None = None
    level: str = ""
    """The release of Python that can read all these cells. Empty until a build has left out the others."""
    saved: str = ""
    """The file as it was handed in."""

    def edited(self, text: str) -> "Notebook":
        rows = iter(text.split("\n"))
        cells = tuple(replace(cell, lines=tuple(next(rows, "") for _ in cell.lines)) for cell in self.cells)
        return replace(self, text=text, cells=cells)


def opened(files: Sequence[SourceFile]) -> list[SourceFile]:
    """The files, with each notebook replaced by its code."""
    found = {file.path: file for file in files}
    for file in files:
        if file.path.endswith(SUFFIX) and not isinstance(file, Notebook):
            notebook = _read(file)
            del found[file.path]
            if notebook.text.strip() or notebook.damage or data_of(notebook):
                found[file.path] = notebook
            for written in (one for one in _written(notebook) if one.path.endswith(".py")):
                path = _free_path(written, found)
                found[path] = replace(written, path=path)
    return list(found.values())


def _free_path(written: SourceFile, found: dict[str, SourceFile]) -> str:
    """Beside a different file of its name it is a later copy, so that the one rule for copies picks."""
    path, number = written.path, 1
    while path in found and found[path].text.strip() != written.text.strip() and not path.endswith("__init__.py"):
        number += 1
        path = f"{written.path.removesuffix('.py')} ({number}).py"
    return path


def joined(path: str, cells: Sequence[Cell], suffix: str = "") -> SourceFile:
    text = "".join(f"{line}\n" for cell in cells for line in cell.lines)
    return SourceFile(path, text, tuple(cell.place(i) + suffix for cell in cells for i in range(len(cell.lines))))


def _read(file: SourceFile) -> Notebook:
    try:
        found = list(_code_cells(file.text))
        sources, marks = {number: source for number, source, _ in found}, {number: own for number, _, own in found}
    except Exception as error:  # A malformed file can trip over anything.
        return Notebook(file.path, "", damage=_damage(file, error))
    if sum(len(source) for source in sources.values() if not source.startswith("%%writefile")) > MOST_PARSED:
        return Notebook(file.path, "", damage=_of_the_whole(file, TOO_LONG, SHORTEN))
    counted = enumerate([number for number, source in sources.items() if source.strip()], 1)
    read = ((count, _cell(number, sources[number])) for count, number in counted)
    cells = tuple(replace(cell, count=count, marks=marks[cell.number]) for count, cell in read if cell)
    whole = joined(file.path, [cell for cell in cells if not cell.writes])
    return Notebook(file.path, whole.text, whole.places, cells, saved=file.text)


def _code_cells(text: str) -> Iterator[tuple[int, str, tuple[str, ...]]]:
    # Not validated: a missing id or an editor's own metadata is no reason to refuse someone's work.
    document = json.loads(text)
    if "cells" not in document:
        import nbformat  # Only for the formats before 2015, so a kit does not install it.

        library: Any = nbformat
        with warnings.catch_warnings(action="ignore"):
            document = library.convert(library.reader.reads(text), 4)
    for number, cell in enumerate(document["cells"], 1):
        if cell["cell_type"] == "code":
            source = unix_lines("".join(cell.get("source") or "")).encode(errors="replace").decode()
            marks = _marks(cell.get("metadata"))
            # An empty cell may hold the place of a hidden test.
            yield number, source if source.strip() or not marks else "#", marks


def _marks(metadata: Any) -> tuple[str, ...]:
    try:
        marks = [metadata.get("nbgrader", {}).get("grade_id"), *metadata.get("otter", {}).get("tests", ())]
    except (AttributeError, TypeError):
        return ()
    return tuple(mark for mark in marks if isinstance(mark, str))


def _damage(file: SourceFile, error: Exception) -> Finding:
    if re.search(r"^<{7} ", file.text, re.MULTILINE):
        cause = "it holds the marks of an unfinished git merge"
    elif not file.text.lstrip().startswith("{"):
        cause = "it is a web page or plain text under a notebook's name"
    elif isinstance(error, json.JSONDecodeError):
        cause = "it is cut short, or was changed outside Jupyter"
    else:
        cause = "it has no list of cells that Jupyter could read"
    advice = "Open your work in Jupyter, save or download it again as .ipynb, and hand in that file."
    return _of_the_whole(file, f"This notebook is damaged: {cause}.", advice)


def _of_the_whole(file: SourceFile, message: str, advice: str) -> Finding:
    return Finding(file.path, 0, message, advice=advice, place="the whole file")


def _cell(number: int, source: str) -> Cell | None:
    lines = source.rstrip().split("\n")
    start = next((index for index, line in enumerate(lines) if line.strip()), None)
    if start is None or _SELF_CHECK.search(source):
        return None
    head = lines[start].strip()
    if writes := _WRITES.fullmatch(head):
        path = posixpath.normpath(writes[2].replace("\\", "/"))
        path = posixpath.basename(path) if path.startswith(("/", "..")) or ":" in path else path
        return Cell(number, tuple(lines[start + 1 :]), start + 2, writes=path, appends=bool(writes[1] or writes[3]))
    if head.startswith("%%"):
        runs, captured = _RUNS_ITS_BODY.match(head), tuple(head.split()) if head.startswith("%%capture") else ()
        return Cell(number, _as_python(lines[start + 1 :]), start + 2, captured=captured) if runs else None
    return Cell(number, _as_python(lines))


def _as_python(source: Sequence[str]) -> tuple[str, ...]:
    """A line is a magic only where Python stumbles over it, so `% 2` inside brackets and `!` in a text are safe."""
    lines = list(source) or [""]
    if next((line for line in lines if line.strip()), "")[:1].isspace():
        lines = textwrap.dedent("\n".join(lines)).split("\n")
    if next((line for line in lines if line.strip()), "").startswith(">>> "):
        lines = [_PROMPT.sub("", line) for line in lines]
    for _ in range(min(_MOST_MAGICS, MOST_PARSED // (1 + sum(map(len, lines))))):
        index = _unreadable_line("\n".join(lines)) - 1
        if not 0 <= index < len(lines):
            break
        if timed := _TIMED.match(lines[index]):
            lines[index] = timed[1] + timed[2]
        elif other := _RUNS_A_NOTEBOOK.match(lines[index]):
            lines[index] = f"from {_module_of(other[1])} import *"
        elif command := _CARRIED_OUT.match(lines[index]):
            lines[index] = f"{command[1]}get_ipython().run_line_magic({command[2]!r}, {command[3]!r})"
        elif magic := _MAGIC.match(lines[index]):
            last = index
            while lines[last].endswith("\\") and last + 1 < len(lines):
                last += 1
            lines[index : last + 1] = [magic[1] + (f"{magic[2]} []" if magic[2] else "pass"), *[""] * (last - index)]
        else:
            break
    return tuple(lines)


def _module_of(stem: str) -> str:
    """A name by which an import finds the notebook, since that goes by letters and digits alone."""
    return "_" + re.sub(r"\W", "_", plain_stem(f"{stem}{SUFFIX}"))


def _unreadable_line(text: str) -> int:
    """0 if there is none."""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        return error.lineno or 0
    except (ValueError, RecursionError, MemoryError, OverflowError):
        pass
    return 0


def data_of(notebook: Notebook) -> dict[str, bytes]:
    """The files that its cells write, but for Python's."""
    return {file.path: file.text.encode() for file in _written(notebook) if not file.path.endswith(".py")}


def _written(notebook: Notebook) -> Iterator[SourceFile]:
    folder, name = posixpath.split(notebook.path)
    files: dict[str, list[Cell]] = {}
    for cell in notebook.cells:
        if cell.writes:
            files[cell.writes] = [*(files.get(cell.writes, []) if cell.appends else []), cell]
    for path, cells in files.items():
        yield joined(posixpath.join(folder, path), cells, f" of {name}")


def starter_cells(files: Sequence[SourceFile]) -> dict[str, str]:
    """For each starter file, its cell. Cells share their names, so they need not import each other."""
    loose = {file.path.removesuffix(".py"): file for file in files if "/" not in file.path}
    imports = re.compile(rf"^from ({'|'.join(map(re.escape, loose))}) import (\([^)]*\)|.*)\n", re.MULTILINE)
    # A package, and a module that is imported whole, have to be files.
    whole = {name for file in files for name in re.findall(r"^import (\w+)", file.text, re.MULTILINE)}
    cells = {
        file.path: f"%%writefile {file.path}\n{file.text}"
        for file in files
        if file.text.strip() and ("/" in file.path or file.path.removesuffix(".py") in whole)
    }
    for file in sorted(loose.values(), key=lambda file: (bool(imports.search(file.text)), "__main__" in file.text)):
        cells.setdefault(file.path, imports.sub("", file.text).strip("\n"))
    return cells
