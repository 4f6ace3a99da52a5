"""Settles what each notebook adds to a build, now that the assignment is known."""

import ast
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from grader.languages.duplicate_files import plain_stem, squashed
from grader.languages.language import Build, BuildRequest
from grader.languages.python.build.compiler import DEFINITIONS, compile_cell, parsed
from grader.languages.python.build.trial_statements import without_trials
from grader.languages.python.source.notebook import Cell, Notebook, data_of, joined, opened
from grader.languages.python.source.outline import outline
from grader.result import Finding, Flag
from grader.source.outline import Outline, parsed_once

_MOST_NOTES = 5
_WITH_TRIALS = "{}#with trials"
"""A notebook as it was handed in counts as one copy, and the same without its trials as another."""


@dataclass(frozen=True)
class Settled:
    outlines: Sequence[Outline]
    data: Mapping[str, bytes]
    """What cells write to files that are not Python."""
    damage: Sequence[Finding]
    unreadable: Sequence[tuple[Cell, Finding]]
    trials: Mapping[str, Sequence[int]]
    """For each notebook that has any, the cells that seem to try its code out."""

    def applied_to(self, build: Build, request: BuildRequest) -> Build:
        """A cell that Python cannot read is an error only where a class or the program is missing for lack of it."""
        broken = dict(build.broken)
        for name in request.classes:
            if name not in broken and (causes := tuple(self._causes(name, build, request))):
                broken[name] = causes
        names = {name: where for name, where in build.names.items() if name not in broken}
        errors = {error for causes in broken.values() for error in causes}
        notes = [f"Did not read {one.path}. {one.message}" for one in self.damage if one not in errors]
        notes += [
            f"Left out a cell of {error.path} that Python cannot read ({error.place}: {error.message})."
            for _, error in self.unreadable
            if error not in errors
        ][:_MOST_NOTES]
        flags = (
            *build.flags,
            *(Flag("unread_files", f"The notebook {damage.path} could not be read.") for damage in self.damage),
        )
        copies = {_WITH_TRIALS.format(one.path): one.path for one in build.sources if one.path in self.trials}
        notes += [
            f"Left out what only tries your code out in {path}: cell {', '.join(map(str, self.trials[path]))}."
            for copy, path in copies.items()
            if copy in request.set_aside
        ]
        build = replace(build, doubtful_copies=(*build.doubtful_copies, *copies))
        return replace(build, names=names, mains=names, broken=broken, notes=(*build.notes, *notes), flags=flags)

    def _causes(self, name: str, build: Build, request: BuildRequest) -> Iterator[Finding]:
        built = [one for one in self.outlines if one.file in build.sources]
        has_class = any(name in _classes(one) for one in built)
        has_program = any(one.has_main or not isinstance(one.file, Notebook) for one in built)
        if name not in build.names:
            yield from self.damage
        for cell, error in self.unreadable:
            declares = re.search(rf"^\s*class\s+{re.escape(name)}\b", cell.text, re.MULTILINE | re.IGNORECASE)
            has_functions = re.search(r"^def\s", cell.text, re.MULTILINE) and not re.search(r"\bclass\s", cell.text)
            if (declares and not has_class) or (has_functions and name not in build.names):
                yield error
            elif name == request.main and not has_class:
                starts = "__main__" in cell.text and not any("__main__" in file.text for file in build.sources)
                if starts or name not in build.names or not has_program:
                    yield error


def settle(outlines: Sequence[Outline], request: BuildRequest) -> Settled:
    notebooks = [one.file for one in outlines if isinstance(one.file, Notebook)]
    files = [one for one in outlines if not isinstance(one.file, Notebook)]
    data = {path: content for notebook in notebooks for path, content in data_of(notebook).items()}
    if any(one.file.text not in request.starter_texts for one in files):
        notebooks = [notebook for notebook in notebooks if notebook.damage or not _is_starter(notebook, request)]
    given = {one.text for one in opened(request.starter) if isinstance(one, Notebook)}
    if len(given) == 1:  # Beside a copy under another name that holds the work, the untouched notebook is none.
        notebooks = [notebook for notebook in notebooks if notebook.text not in given] or notebooks
    made: list[Outline] = []
    unreadable: list[tuple[Cell, Finding]] = []
    trials: dict[str, list[int]] = {}
    for notebook in notebooks:
        cells = {cell: compile_cell(notebook.path, cell, request.level) for cell in notebook.cells if not cell.writes}
        unreadable += [(cell, error) for cell, error in cells.items() if isinstance(error, Finding)]
        if readable := tuple(cell for cell, error in cells.items() if not isinstance(error, Finding)):
            bare = without_trials(readable, request.level) if request.main else readable
            if changed := [cell.number for cell, full in zip(bare, readable, strict=True) if cell != full]:
                trials[notebook.path] = changed
            readable = bare if _WITH_TRIALS.format(notebook.path) in request.set_aside else readable
            whole = joined(notebook.path, readable)
            made.append(
                notebook_outline(Notebook(notebook.path, whole.text, whole.places, readable, level=request.level))
            )
    files = [one for one in files if not _is_replaced(one, made, files, request)]
    return Settled([*files, *made], data, [one.damage for one in notebooks if one.damage], unreadable, trials)


@parsed_once
def notebook_outline(notebook: Notebook) -> Outline:
    """Checks on the source see the last of each definition, and all else at the top level as the main block."""
    statements, offset = [], 0
    for cell in notebook.cells:
        statements += [(offset, statement) for statement in parsed(cell.text, notebook.level).body]
        offset += len(cell.lines)
    lines = notebook.text.split("\n")
    defined: set[str] = set()
    calls: set[str] = set()
    for offset, statement in reversed(statements):
        if not isinstance(statement, DEFINITIONS):
            called = [node.func for node in ast.walk(statement) if isinstance(node, ast.Call)]
            calls |= {getattr(one, "attr", None) or getattr(one, "id", "") for one in called}
        elif statement.name in defined:
            first = min(node.lineno for node in (statement, *statement.decorator_list))
            for line in range(first - 1, statement.end_lineno or first):
                lines[offset + line] = ""
        elif statement.name not in [getattr(base, "id", "") for base in getattr(statement, "bases", ())]:
            defined.add(statement.name)
    read = outline(replace(notebook, text="\n".join(lines)))
    return replace(read, file=notebook, has_main=bool(calls), main_calls=read.main_calls | calls)


def _is_starter(notebook: Notebook, request: BuildRequest) -> bool:
    starter = {line.strip() for text in request.starter_texts for line in text.split("\n")}
    return {line.strip() for line in notebook.text.split("\n")} <= starter


def _classes(one: Outline) -> set[str]:
    return {declared.name for declared in one.classes}


def _is_replaced(file: Outline, made: Sequence[Outline], files: Sequence[Outline], request: BuildRequest) -> bool:
    """An untouched starter whose work is in a notebook. A package keeps its files, which import each other."""
    package = posixpath.join(posixpath.dirname(file.file.path), "__init__.py")
    if file.file.text not in request.starter_texts or any(one.file.path == package for one in files):
        return False
    is_program = not file.classes and squashed(plain_stem(file.file.path)) == squashed(request.main or "")
    functions = {function.name for function in file.functions} - {"main"}
    return any(
        _classes(one) & _classes(file)
        or (one.has_main and is_program)
        or (not file.classes and functions & {function.name for function in one.functions})
        for one in made
    )
