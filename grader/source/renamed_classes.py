"""Classes and modules as sets of members, so that one under another name can be compared with what is asked for."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import Struct

from grader.source.interfaces import ancestors
from grader.source.member_spelling import squashed
from grader.source.outline import Class, Field, Method, Outline


class Unit(Struct, frozen=True):
    """A unit is a class, or a module of functions."""

    name: str
    members: frozenset[str]
    """Its own and those that it inherits, squashed, without `main`, constructors and the language's own."""
    parents: frozenset[str] = frozenset()
    is_class: bool = True
    starts: bool = False
    """It has a `main`."""
    standard: frozenset[str] = frozenset()
    """Its methods to which the language gives a meaning, such as `toString`."""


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
    methods = [method for one in (cls, *above) for method in one.methods]
    own = _names(method for method in methods if not (method.constructor or method.standard))
    fields = _names(field for one in (cls, *above) for field in one.fields)
    parents, standard = frozenset(one.name for one in above), _names(one for one in methods if one.standard)
    return Unit(cls.name, own | fields, parents, starts=bool(cls.method("main")), standard=standard)


def _names(members: Iterable[Method | Field]) -> frozenset[str]:
    return frozenset(squashed(member.name) for member in members) - {"main"}


def has_most(unit: Unit, members: Collection[str]) -> bool:
    """Whether it has more than half of these squashed names. One misspelt method does not make it another class."""
    return 2 * len(unit.members.intersection(members)) > len(members)


def has_interface(unit: Unit, starter: Unit) -> bool:
    """Whether it implements what the starter's class does, or has most of that one's members."""
    return bool(starter.parents and starter.parents <= unit.parents) or has_most(unit, starter.members)
