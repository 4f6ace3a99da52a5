"""Which of a submission's files the checks need, and the module name of each, wherever they lie."""

import posixpath
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from grader.languages.duplicate_files import Copies, folders, plain_stem, squashed
from grader.languages.language import BuildRequest
from grader.languages.python.source.member_spelling import snake_case
from grader.result import Flag
from grader.source.outline import Outline

Folder = tuple[str, ...]
_BINDS = re.compile(r"^(?:(?:async )?def|class) (\w+)|^(\w+) *[=:]", re.MULTILINE)


@dataclass
class Selection:
    root: Folder = ()
    """The folder that Python would have been started in."""
    modules: dict[str, Outline] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    """Other names under which the student's code imports a module."""
    providers: dict[str, str] = field(default_factory=dict)
    """For each of the assignment's classes and programs that is there, its module."""
    notes: tuple[str, ...] = ()
    flags: tuple[Flag, ...] = ()
    doubtful_copies: tuple[str, ...] = ()


def select(outlines: Sequence[Outline], supplied: Sequence[Outline], request: BuildRequest) -> Selection:
    offers = {name: found for name in request.classes if (found := _files_declaring(name, outlines, request))}
    notes: tuple[str, ...] = ()
    if request.main and request.main not in offers and (scripts := _scripts(outlines, offers, request)):
        offers[request.main] = scripts
        notes = (f"There is no {snake_case(request.main)}.py, so we ran {scripts[0].file.path}.",) * (len(scripts) == 1)
    for name in (name for name in request.classes if name not in offers):
        if notebooks := _notebooks(name, outlines, request):
            offers[name] = notebooks
    copies = Copies(offers, request)
    picked = {name: copies.pick(name, found) for name, found in offers.items()}
    project = _Project(outlines, supplied, copies, _root(list(picked.values()), outlines), starter_root(request))
    selection = project.selection
    for name, outline in picked.items():
        selection.providers[name] = project.add(outline)
    for name, module in selection.providers.items():
        if snake_case(name) not in project.offered and snake_case(name) not in sys.stdlib_module_names:
            selection.aliases[snake_case(name)] = module
    if not picked:
        for outline in filter(lambda outline: outline.broken, outlines):
            project.add(outline)
    for ours in supplied:
        if not ours.has_main and not ours.graphical:
            project.need(module_name(ours.file.path, ()), ())
    project.complete()
    selection.notes, selection.flags = notes + copies.notes(), copies.flags()
    selection.doubtful_copies = copies.doubtful()
    return selection


def _files_declaring(name: str, outlines: Sequence[Outline], request: BuildRequest) -> list[Outline]:
    """The files that declare the class, or else have its name. A program needs no class, so elsewhere both count."""
    declaring = [one for one in outlines if any(declared.name == name for declared in one.classes)]
    named = [one for one in outlines if squashed(plain_stem(one.file.path)) == squashed(name)]
    beside = set(map(folders, declaring))
    return declaring + [one for one in named if not declaring or (name == request.main and folders(one) not in beside)]


def _scripts(outlines: Sequence[Outline], offers: dict[str, list[Outline]], request: BuildRequest) -> list[Outline]:
    """A program declares no class to be found by, and a file's name never costs a mark."""
    taken = {outline.file.path for found in offers.values() for outline in found}
    spare = [one for one in outlines if one.file.path not in taken and not one.file.path.endswith("__init__.py")]
    spare = [one for one in spare if one.has_main or not one.file.path.endswith(".ipynb")]
    if offers:
        spare = [one for one in spare if one.names & offers.keys() and not one.graphical]
        return spare if len(spare) == 1 else []
    return ([one for one in spare if one.has_main] or spare) if request.classes == (request.main,) else []


def _notebooks(name: str, outlines: Sequence[Outline], request: BuildRequest) -> list[Outline]:
    """One notebook may hold a program beside its classes, or be the module of functions that is asked for."""
    notebooks = [one for one in outlines if one.file.path.endswith(".ipynb")]
    if any(file.path == f"{name}.ipynb" for file in request.starter):
        taken = {squashed(other) for other in request.classes}
        return [one for one in notebooks if squashed(plain_stem(one.file.path)) not in taken]
    return [one for one in notebooks if (one.has_main if name == request.main else one.functions)]


def module_name(path: str, root: Folder) -> str:
    above, stem = PurePosixPath(path).parts[:-1], PurePosixPath(path).stem
    inside = above[len(root) :] if above[: len(root)] == root else ()
    stem = stem if stem.isidentifier() else plain_stem(path)
    parts = inside if stem == "__init__" and inside else (*inside, stem)
    return ".".join(part.replace(".", "_") for part in parts)


def modules_under(root: Folder, outlines: Sequence[Outline]) -> dict[str, list[Outline]]:
    """The files inside a folder, by the name that imports each from there."""
    found: dict[str, list[Outline]] = {}
    for outline in outlines:
        if folders(outline)[: len(root)] == root:
            found.setdefault(module_name(outline.file.path, root), []).append(outline)
    return found


def starter_root(request: BuildRequest) -> Folder:
    """The folder that holds all of the starter, such as src."""
    above = [posixpath.dirname(file.path) for file in (*request.starter, *request.supplied)]
    return PurePosixPath(posixpath.commonpath(above or [""])).parts


def _root(picked: Sequence[Outline], outlines: Sequence[Outline]) -> Folder:
    """The folder that Python would have been started in: the one from which most imports make sense."""
    imported = {name.split(".")[0] for outline in picked for name in outline.imports}
    packages = {folders(one) for one in outlines if one.file.path.endswith("__init__.py")}

    def merit(root: Folder) -> tuple[int, int, bool, int]:
        visible = {name.split(".")[0] for name in modules_under(root, outlines)}
        held = sum(folders(one)[: len(root)] == root for one in picked)
        relative = root in packages or ("" in imported and any(folders(one) == root for one in picked))
        return held, len(imported & visible), not relative, len(root)

    above = sorted({folders(one)[:depth] for one in picked for depth in range(len(folders(one)) + 1)})
    return max(above, key=merit, default=())


class _Project:
    """The chosen files, and all that they import. A supplied file serves only where the student has no copy."""

    def __init__(
        self, own: Sequence[Outline], supplied: Sequence[Outline], copies: Copies, root: Folder, top: Folder
    ) -> None:
        self.selection = Selection(root)
        self.offered = modules_under(root, own)
        self._meant: dict[str, bool] = {}
        self._own, self._copies, self._root = own, copies, root
        self._supplied = {module_name(outline.file.path, ()): outline for outline in supplied}
        self._starter_root = top

    def add(self, outline: Outline) -> str:
        modules = self.selection.modules
        name = module_name(outline.file.path, self._root)
        while modules.setdefault(name, outline) is not outline:
            name += "_"
        return name

    def complete(self) -> None:
        followed: set[str] = set()
        while waiting := [name for name in self.selection.modules if name not in followed]:
            for name in waiting:
                followed.add(name)
                outline = self.selection.modules[name]
                self.need(name, ())
                for imported in imports_of(name, outline):
                    self.need(imported, folders(outline))

    def need(self, dotted: str, beside: Folder) -> None:
        modules, aliases = self.selection.modules, self.selection.aliases
        for name in prefixes(dotted):
            if name in modules or name in aliases:
                continue
            if name in sys.stdlib_module_names and not self._is_meant(name):
                return
            if name in self.offered:
                modules[name] = self._copies.pick(name, self.offered[name])
            elif name in self._supplied:
                modules[name] = self._supplied[name]
            elif (whole := ".".join([*self._starter_root, name])) in self._supplied:
                self.need(whole, ())
                aliases[name] = whole
            elif not any(other.startswith(f"{name}.") for other in (*self.offered, *self._supplied)):
                self._alias(name, beside)

    def _is_meant(self, name: str) -> bool:
        """A statistics.py of the student's own is used if it has what is taken from it. A stray one hides nothing."""
        if name not in self._meant:
            inside = {other.split(".")[1] for other in (*self.offered, *self._supplied) if other.startswith(f"{name}.")}
            files = [*self.offered.get(name, ()), *filter(None, [self._supplied.get(name)])]
            offers = inside | {word for one in files for words in _BINDS.findall(one.file.text) for word in words}
            self._meant[name] = bool(offers) and any(
                _names_taken_from(name, one) & {*offers, "*"} for one in self._own if one not in files
            )
        return self._meant[name]

    def _alias(self, name: str, beside: Folder) -> None:
        """For `import cards` from inside a package, and for a file whose name lost its capitals."""
        alike = [one for one in self._own if squashed(plain_stem(one.file.path)) == squashed(name)]
        if "." not in name and (found := [one for one in alike if folders(one) == beside] or alike):
            module = self.add(self._copies.pick(name, found))
            if module != name:
                self.selection.aliases[name] = module


def _names_taken_from(module: str, outline: Outline) -> set[str]:
    names = "|".join([module, *re.findall(rf"\bimport {module} as (\w+)", outline.file.text)])
    imported = {dotted.split(".")[1] for dotted in outline.imports if dotted.startswith(f"{module}.")}
    return imported | set(re.findall(rf"\b(?:{names})\.(\w+)", outline.file.text))


def prefixes(dotted: str) -> list[str]:
    parts = dotted.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]


def imports_of(module: str, outline: Outline) -> Iterator[str]:
    package = module.split(".") if outline.file.path.endswith("__init__.py") else module.split(".")[:-1]
    for imported in outline.imports:
        name = imported.lstrip(".")
        dots = len(imported) - len(name)
        yield ".".join([*package[: len(package) - dots + 1], name]) if dots else name
