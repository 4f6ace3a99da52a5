"""Generated cases whose arguments have to do with each other: a value that is in the list, or two equal numbers.

Arguments that are drawn apart hardly ever meet. So we draw many cases from small pools of shared values, look at which
relations each finished case has, and keep a few for each relation. Every value still comes from its own description.
"""

import math
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, permutations
from typing import Any, NamedTuple

from grader.api.remote import Unchanged
from grader.api.some import Drawing, Some, filled, is_drawn, leaves, parts_of, pieces_of

MOST_RELATED = 40
MOST_TRIED = 1200
MOST_TRIED_IN_VAIN = 200
MOST_VALUES_DRAWN = 100_000
Label = tuple[object, ...]
Relation = tuple[object, ...]
"""Its name, and the labels of the values that it relates."""


class _Argument(NamedTuple):
    label: Label
    """Its place in the description, which is the same in every case."""
    value: Any
    fixed: bool = False


def related_cases(template: list[Any], drawing: Drawing, *, with_fixed: bool) -> list[Any]:
    """With `with_fixed`, the values that the template spells out are data to relate to, and not commands or names."""
    sources = [leaf for leaf in leaves(template) if isinstance(leaf, Some) and leaf.neighbours]
    spelt_out = [one for leaf in leaves(template) for one in _scalars(leaf)]
    names = {one for one in spelt_out if isinstance(one, str)}
    constants = [one for one in spelt_out if with_fixed or not isinstance(one, str)]
    found: dict[Relation, list[tuple[int, int, Any]]] = {}
    values_drawn = 0
    for tried in range(MOST_TRIED if sources or constants else 0):
        pooled = replace(drawing, earlier=[], pool=_candidate_values(sources, constants, drawing))
        pooled.pool_share = drawing.random.choice((0.4, 0.8, 1))
        arguments: list[_Argument] = []
        case = None
        with suppress(Exception):  # A `where` may let nothing of this pool through, or a `map` may not take it.
            case = _draw(template, (), pooled, names, arguments)
        relations = _relations([one for one in arguments if with_fixed or not one.fixed]) if case else []
        for relation in relations:
            found.setdefault(relation, []).append((len(relations), len(pooled.earlier), case))
        values_drawn += len(pooled.earlier)
        if values_drawn > MOST_VALUES_DRAWN or (tried > MOST_TRIED_IN_VAIN and not found):
            break
    return _best_cases(found)


def _best_cases(found: Mapping[Relation, Sequence[tuple[int, int, Any]]]) -> list[Any]:
    """For each relation the longest case in which it stands most alone, and then the one with the most beside it."""
    kinds: dict[object, list[Relation]] = {}
    for relation in found:
        kinds.setdefault(relation[0], []).append(relation)
    # The kinds take turns, so that none is left out where there are many arguments.
    in_turn = sorted(found, key=lambda relation: kinds[relation[0]].index(relation))
    alone = [min(found[relation], key=lambda one: (one[0], -one[1]))[2] for relation in in_turn]
    together = [max(found[relation], key=lambda one: one[0])[2] for relation in in_turn]
    return [*alone, *together][:MOST_RELATED]


def _candidate_values(sources: Sequence[Some], constants: Sequence[Any], drawing: Drawing) -> list[Any]:
    """A few values and their neighbours. Ranges that barely overlap do so at an end, so we favour the ends."""
    random, pool = drawing.random, []
    for _ in range(random.randint(1, 3)):
        source = random.choice([*sources, *[None] * bool(constants)])
        if source and source.neighbours:
            fresh = replace(drawing, earlier=[])
            value = random.choice(source.edges(fresh)[:3]) if random.random() < 0.3 else source.draw(fresh)
            pool += [value, *source.neighbours(value)]
        else:
            value = random.choice(constants)
            pool += [value, *(pieces_of(value) if isinstance(value, str) else (value - 1, value + 1))]
    return pool


def _scalars(value: object) -> Iterator[Any]:
    """The numbers and texts of a leaf of a description that `leaves` does not go into."""
    inside = sorted(value, key=repr) if isinstance(value, Set) else value if isinstance(value, Mapping) else [value]
    return (one for one in inside if isinstance(one, str) or _is_number(one))


def _draw(template: object, label: Label, drawing: Drawing, names: Set[str], arguments: list[_Argument]) -> Any:
    """Draws a case, and adds each value in it to `arguments`."""
    if isinstance(template, Some):
        value = template.draw(drawing)
        arguments += _split(tuple(value) if template.spread else value, label, names)
        return value
    if not is_drawn(template):
        arguments.append(_Argument(label, template.value if isinstance(template, Unchanged) else template, fixed=True))
        return template
    parts = enumerate(parts_of(template))
    return filled(template, [_draw(part, (*label, at), drawing, names, arguments) for at, part in parts])


def _split(value: object, label: Label, names: Set[str]) -> Iterator[_Argument]:
    """A short tuple may be several arguments. One that begins with a name is a call, wherever it stands."""
    value = value.value if isinstance(value, Unchanged) else value
    if isinstance(value, tuple) and value and isinstance(value[0], str) and value[0] in names:
        yield from (_Argument((value[0], at), item) for at, item in enumerate(value[1:]))
    elif not (isinstance(value, str) and value in names and len(label) > 2):
        yield _Argument(label, value)
        if isinstance(value, tuple):
            for at, item in enumerate(value[:4]):
                yield from _split(item, (*label, at), names)


def _relations(arguments: Sequence[_Argument]) -> list[Relation]:
    relations: dict[Relation, None] = {}
    for (at, one), (other_at, other) in permutations(enumerate(arguments), 2):
        shorter = min(len(one.label), len(other.label))
        is_inside = one.label != other.label and one.label[:shorter] == other.label[:shorter]
        if not (is_inside or (one.fixed and other.fixed)):
            names = [
                *_relation_names(one.value, other.value),
                *["equal"] * (at < other_at and one.value == other.value),
            ]
            relations |= {(name, one.label, other.label): None for name in names}
    numbers = [one.value for one in arguments if _is_number(one.value)]
    if len(numbers) == 3 and len(set(numbers)) < 3:  # A tie for the greatest is another case than one for the least.
        relations["order", *((one > other) - (one < other) for one, other in combinations(numbers, 2))] = None
    return list(relations)


def _relation_names(value: Any, other: Any) -> Iterator[str]:
    """The names of the ways in which `value` stands to `other`."""
    if _is_number(value) and _is_number(other):
        if max(abs(value), abs(other)) < 1e300 and any(math.isclose(value - other, 0.1**n) for n in range(7)):
            yield "just above"
    elif isinstance(value, str) and isinstance(other, str):
        if value and value != other and value in other:
            yield "start" if other.startswith(value) else "end" if other.endswith(value) else "middle"
            yield from ["repeated"] * (other.count(value) > 1)
    elif isinstance(other, list | tuple | Set | Mapping) and len(other) > 1:
        items = sorted(other, key=repr) if isinstance(other, Set) else list(other)
        places = [at for at, item in enumerate(items) if item == value]
        yield from ("first" if at == 0 else "last" if at == len(items) - 1 else "inside" for at in places)
        yield from ["repeated"] * (len(places) > 1)
        if places and (all(map(_is_number, items)) or all(isinstance(item, str) for item in items)):
            yield from (name for name, end in (("least", min), ("greatest", max)) if value == end(items))
        if isinstance(other, Mapping) and value in other.values():
            yield "value"
        if isinstance(value, list | tuple | Set) and any(item in items for item in value):
            yield "overlaps"
    if type(value) is int and isinstance(other, str | list | tuple) and len(other) > 1:
        yield from (name for name, less in (("length", 0), ("last index", 1)) if value == len(other) - less)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
