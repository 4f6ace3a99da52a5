"""Finds a class or a module that the student has given another name than the assignment asks for."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

from grader.source.interfaces import ancestors
from grader.source.outline import Class, Field, Method, Outline
from grader.source.spelling import squashed


@dataclass(frozen=True)
class Unit:
    """A class, or a module of functions."""

    name: str
    members: frozenset[str]
    """Its own and those that it inherits, squashed, without `main`, constructors and the language's own."""
    parents: frozenset[str] = frozenset()
    is_class: bool = True
    starts: bool = False
    """It has a `main`."""
    fields: frozenset[str] = frozenset()
    """Those of its members."""


def units(outlines: Iterable[Outline], everything: Sequence[Outline]) -> Iterator[Unit]:
    known = [cls for outline in everything for cls in outline.classes]
    for outline in outlines:
        for cls in outline.classes:
            if cls.kind in ("class", "record") and not cls.nested:
                yield _class_unit(cls, known)
        if outline.functions:
            yield Unit(outline.stem, _names(outline.functions), is_class=False)


def _class_unit(cls: Class, known: Sequence[Class]) -> Unit:
    above, _ = ancestors(cls, known)
    methods = _names(method for one in (cls, *above) for method in one.methods)
    fields = _names(field for one in (cls, *above) for field in one.fields) - methods
    parents = frozenset(one.name for one in above)
    return Unit(cls.name, methods | fields, parents, starts=bool(cls.method("main")), fields=fields)


def _names(members: Iterable[Method | Field]) -> frozenset[str]:
    own = (one for one in members if isinstance(one, Field) or not (one.constructor or one.standard))
    return frozenset(squashed(member.name) for member in own) - {"main"}


def stand_in(name: str, starter: Unit | None, called: Collection[str], spare: Sequence[Unit]) -> Unit | None:
    """The one spare unit that is plainly meant as `name`. `called` holds the squashed names that the checks use."""

    def evidence(unit: Unit) -> tuple[bool, bool, int]:
        implements = bool(starter and starter.parents and starter.parents <= unit.parents)
        if starter and starter.members:
            shared = len(unit.members & starter.members)
            enough = 2 * shared > len(starter.members)
        else:
            shared = sum(member in called for member in unit.members)
            methods = unit.members - unit.fields or unit.members
            enough = 2 * sum(method in called for method in methods) > len(methods) or shared > 2
        return squashed(unit.name) == squashed(name), implements, shared if enough else 0

    fitting = [unit for unit in spare if any(evidence(unit)) and (unit.is_class or not (starter and starter.is_class))]
    # A template method's base has all the members too, but only its subclass can be made.
    fitting = [unit for unit in fitting if not any(unit.name in other.parents for other in fitting)]
    best = max(map(evidence, fitting), default=None)
    found = {unit.name: unit for unit in fitting if evidence(unit) == best}
    return next(iter(found.values())) if len(found) == 1 else None
