"""Settles what each notebook adds to a build, now that the assignment is known."""

import posixpath
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from grader.languages.copies import plain_stem, squashed
from grader.languages.language import Build, BuildRequest
from grader.languages.python.compiler import compile_module
from grader.languages.python.notebook import Cell, Notebook, joined, python_cell
from grader.languages.python.notebook_module import Module, Wanted, module_of
from grader.languages.python.outline import outline
from grader.result import Finding
from grader.source.outline import Outline


@dataclass(frozen=True)
class Settled:
    outlines: Sequence[Outline]
    notes: tuple[str, ...] = ()
    stands_for: Mapping[str, Outline] = field(default_factory=dict)
    """Modules that are imported and are not there, each with the notebook that holds their classes."""
    damage: tuple[Finding, ...] = ()
    broken_program: Finding | None = None

    def applied_to(self, build: Build, request: BuildRequest) -> Build:
        """A program that does not compile leaves the classes beside it to be checked."""
        broken = dict(build.broken)
        if self.broken_program and request.main:
            broken[request.main] = (self.broken_program,)
        if self.damage:
            broken |= {name: self.damage for name in request.classes if name not in {*build.names, *broken}}
        names = {name: where for name, where in build.names.items() if name not in broken}
        flags = tuple(f"{damage.path} is a damaged notebook." for damage in self.damage)
        notes = build.notes + self.notes
        return replace(build, names=names, mains=names, broken=broken, notes=notes, flags=build.flags + flags)


def settle(outlines: Sequence[Outline], request: BuildRequest) -> Settled:
    notebooks = [one.file for one in outlines if isinstance(one.file, Notebook)]
    files = [one for one in outlines if not isinstance(one.file, Notebook)]
    if any(one.file.text not in request.starter_texts for one in files):
        notebooks = [notebook for notebook in notebooks if notebook.damage or not _is_starter(notebook, request)]
    made: list[Outline] = []
    notes = [f"Did not read {one.path}. {one.damage.message}" for one in notebooks if one.damage and outlines[1:]]
    broken_program = None
    for notebook in (notebook for notebook in notebooks if not notebook.damage):
        cells, inlined = _cells(notebook, files, request)
        files = [one for one in files if one.file.path not in inlined]
        module = module_of(notebook.path, cells, _wanted(notebook, files, request))
        made += [outline(module.file)] if module.file.text else []
        notes += _notes(module)
        if module.broken_program:
            error = compile_module(joined(notebook.path, [module.broken_program]), request.level)
            broken_program = error if isinstance(error, Finding) else None
    files = [one for one in files if not _is_replaced(one, made, files, request)]
    return Settled(
        [*files, *made],
        tuple(notes),
        dict(_stand_ins(made, files, request)),
        tuple(notebook.damage for notebook in notebooks if notebook.damage),
        broken_program,
    )


def _is_starter(notebook: Notebook, request: BuildRequest) -> bool:
    starter = {line.strip() for text in request.starter_texts for line in text.split("\n")}
    return {line.strip() for line in notebook.text.split("\n")} <= starter


def _cells(notebook: Notebook, files: Sequence[Outline], request: BuildRequest) -> tuple[list[Cell], set[str]]:
    """A program's class that one cell writes to a file, and another cell starts, is read as an ordinary cell."""
    inlined = {
        one.file.path
        for one in files
        if one.file.places and not one.has_main and request.main in _classes(one) and str(request.main) in notebook.text
    }
    cells = [
        python_cell(cell.number, cell.lines, cell.first_line) if cell.writes else cell
        for cell in notebook.cells
        if not cell.writes or posixpath.join(posixpath.dirname(notebook.path), cell.writes) in inlined
    ]
    return cells, inlined


def _classes(one: Outline) -> set[str]:
    return {declared.name for declared in one.classes}


def _is_program(one: Outline, request: BuildRequest) -> bool:
    return request.main in _classes(one) or squashed(plain_stem(one.file.path)) == squashed(request.main or "")


def _modules(files: Sequence[Outline], request: BuildRequest) -> set[str]:
    paths = [one.file.path.removesuffix(".py") for one in (*files, *request.supplied)]
    return {part for path in paths for part in path.split("/")} | set(sys.stdlib_module_names)


def _wanted(notebook: Notebook, files: Sequence[Outline], request: BuildRequest) -> Wanted:
    work = [one for one in files if one.file.text not in request.starter_texts]
    methods = [method for one in work for declared in one.classes for method in declared.methods]
    routines = {one.name for one in (*methods, *(function for file in work for function in file.functions))}
    imported = {name.rpartition(".")[2] for one in work for name in one.imports}
    elsewhere = any(_is_program(one, request) for one in work) and f"class {request.main}" not in notebook.text
    return Wanted(
        names={*request.classes, *imported},
        program=bool(request.main) and not elsewhere,
        modules=_modules([one for one in files if one in work or not one.classes], request),
        routines=routines | {name for one in work for name in _classes(one)},
    )


def _is_replaced(file: Outline, made: Sequence[Outline], files: Sequence[Outline], request: BuildRequest) -> bool:
    """An untouched starter whose work is in a notebook. A package keeps its files, which import each other."""
    package = posixpath.join(posixpath.dirname(file.file.path), "__init__.py")
    if file.file.text not in request.starter_texts or any(one.file.path == package for one in files):
        return False
    return any(
        _classes(one) & _classes(file) or (one.has_main and _is_program(file, request) and not file.classes)
        for one in made
    )


def _stand_ins(
    made: Sequence[Outline], files: Sequence[Outline], request: BuildRequest
) -> Iterator[tuple[str, Outline]]:
    present = _modules(files, request)
    for notebook in made:
        held = _classes(notebook) | {function.name for function in notebook.functions}
        for importer in (*files, notebook):
            for module, _, name in (dotted.partition(".") for dotted in importer.imports):
                reached = {name, *re.findall(rf"\b{re.escape(module)}\.(\w+)", importer.file.text)}
                if module and module not in present and (reached & held or name == "*"):
                    yield module, notebook


def _notes(module: Module) -> Iterator[str]:
    path = module.file.path
    for cell in [cell for cell in module.left_out if cell.error and cell is not module.broken_program][:5]:
        assert cell.error
        place = cell.place((cell.error.lineno or 1) - 1)
        yield f"Left out a cell of {path} that Python cannot read ({place}: {cell.error.msg})."
    trials = [cell.number for cell in module.left_out if not cell.error]
    if trials and module.program:
        yield (
            f"In {path} we ran {_named(module.program)} as your program, and left out the experiments in "
            f'{_named(trials)}. To choose for yourself, put your program under `if __name__ == "__main__":`.'
        )


def _named(numbers: Sequence[int]) -> str:
    return f"cell{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:12]))}{' and more' * (len(numbers) > 12)}"
