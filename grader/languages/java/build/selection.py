"""Which of a submission's files the checks need, whatever they are called and wherever they lie."""

from collections.abc import Sequence
from dataclasses import dataclass

from grader.languages.duplicate_files import Copies, plain_stem, squashed
from grader.languages.language import BuildRequest
from grader.result import Flag
from grader.source.outline import Class, Outline


@dataclass(frozen=True)
class Selection:
    outlines: tuple[Outline, ...]
    providers: dict[str, Outline]
    """For each of the assignment's classes that is there, its file."""
    notes: tuple[str, ...]
    flags: tuple[Flag, ...]
    doubtful_copies: tuple[str, ...]


def top_level(outline: Outline) -> list[Class]:
    return [declared for declared in outline.classes if not declared.nested]


def select(outlines: Sequence[Outline], supplied: Sequence[Outline], request: BuildRequest) -> Selection:
    outlines = [outline for outline in outlines if plain_stem(outline.file.path) not in ("module-info", "package-info")]
    offers = {name: found for name in request.classes if (found := _files_declaring(name, outlines))}
    notes: tuple[str, ...] = ()
    if not offers and request.classes == (request.main,) and (programs := [one for one in outlines if one.has_main]):
        offers = {request.classes[0]: programs}
        notes = (f"There is no class named {request.main}, so we ran the class that has a main method.",)
    copies = Copies(offers, request)
    providers = {name: copies.pick(name, found) for name, found in offers.items()}
    chosen = _Closure(outlines, supplied, copies)
    for outline in providers.values() or [one for one in outlines if one.broken]:
        chosen.add(outline)
    chosen.complete()
    for ours in supplied:
        if not ours.has_main and not ours.graphical:
            chosen.need_simple_names(ours)
    chosen.complete()
    return Selection(tuple(chosen.outlines), providers, notes + copies.notes(), copies.flags(), copies.doubtful())


def _files_declaring(name: str, outlines: Sequence[Outline]) -> list[Outline]:
    return (
        [one for one in outlines if any(declared.name == name for declared in top_level(one))]
        or [one for one in outlines if any(declared.name == name for declared in one.classes)]
        or [
            one
            for one in outlines
            if (one.broken or one.compact) and squashed(plain_stem(one.file.path)) == squashed(name)
        ]
    )


def uses(user: Outline, other: Outline) -> list[Class]:
    """The classes of `other` that `user` names and can see."""
    package = other.package
    visible = package == user.package or (package and set(package.split(".")) <= user.names)
    return [declared for declared in top_level(other) if visible and declared.name in user.names]


class _Closure:
    """The chosen files, and all that they use. A supplied file serves only where the student has no copy of it."""

    def __init__(self, own: Sequence[Outline], supplied: Sequence[Outline], copies: Copies) -> None:
        self.outlines: list[Outline] = []
        self._own = own
        self._supplied = supplied
        self._copies = copies
        self._declared: dict[str, str] = {}
        self._followed = 0

    def add(self, outline: Outline) -> None:
        if not any(outline is chosen for chosen in self.outlines):
            self.outlines.append(outline)
            self._declared |= {declared.qualified: declared.name for declared in top_level(outline)}

    def complete(self) -> None:
        while self._followed < len(self.outlines):
            user = self.outlines[self._followed]
            self._followed += 1
            for other in (*self._own, *self._supplied):
                for declared in uses(user, other):
                    self._need(declared)
                # A file too broken to declare anything still has errors that the student must see.
                if other.broken and not other.classes and plain_stem(other.file.path) in user.names:
                    self.add(other)

    def need_simple_names(self, outline: Outline) -> None:
        for declared in top_level(outline):
            if declared.name not in self._declared.values():
                self._need(declared)

    def _need(self, wanted: Class) -> None:
        if wanted.qualified in self._declared:
            return
        for pool in (self._own, self._supplied):
            if found := [one for one in pool if any(other.qualified == wanted.qualified for other in top_level(one))]:
                self.add(self._copies.pick(wanted.name, found))
                return
