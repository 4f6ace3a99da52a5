"""Descriptions of inputs, from which `verify --record` draws cases.

A kit imports these with the checks, so they need no library. Nothing is drawn while a student is graded.
"""

import math
import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, product, zip_longest
from random import Random
from typing import Any

from grader.api.remote import Unchanged
from grader.compare.function_display import show_function
from grader.errors import GraderFault

MOST_TRIES = 300
MOST_COMBINED = 30
_NOTHING = object()


@dataclass
class Drawing:
    """The source of one run of choices."""

    random: Random
    numbers: Sequence[float]
    """Those that occur in the model answer, where its behaviour is likely to change."""
    earlier: list[tuple[str, object]] = field(default_factory=list)
    """What this case holds so far. Using it again makes duplicates, and searches that succeed."""
    pool: Sequence[Any] = ()
    """Numbers and texts for any description to take that they fit, so that the arguments of a case are related."""
    pool_share: float = 0
    """The chance that a description takes from the pool."""


@dataclass(frozen=True, eq=False)
class Some:
    """Some value of a kind."""

    description: str
    edges: Callable[[Drawing], list[Any]]
    draw: Callable[[Drawing], Any]
    parts: tuple[object, ...] = ()
    spread: bool = False
    neighbours: Callable[[Any], list[Any]] | None = None
    """Of a number or a text: gives the values that are next to it, or part of it."""

    def map(self, function: Callable[[Any], object]) -> "Some":
        """What the function makes of each value."""
        return Some(
            f"{self!r}.map({show_function(function)})",
            lambda drawing: [function(value) for value in self.edges(drawing)],
            lambda drawing: function(self.draw(drawing)),
            (self,),
        )

    def where(self, test: Callable[[Any], object]) -> "Some":
        """Only the values that pass the test."""
        description = f"{self!r}.where({show_function(test)})"

        def draw(drawing: Drawing) -> object:
            for _ in range(MOST_TRIES):
                if test(value := self.draw(drawing)):
                    return value
                drawing.earlier.clear()
                drawing.pool_share *= 0.9
            raise GraderFault(
                f"Hardly anything passes {description}. Describe it more closely, or build it with `map`."
            )

        return Some(description, lambda drawing: list(filter(test, self.edges(drawing))), draw, (self,))

    def __iter__(self) -> Iterator["Some"]:
        """With a `*` before it, each item of its value is an argument, a line or a call."""
        yield Some(f"*{self!r}", self.edges, self.draw, (self,), spread=True)

    def __repr__(self) -> str:
        return self.description

    def __str__(self) -> str:
        raise GraderFault(f"{self!r} has no value here. Give it to `each` or to an `_as_reference` call, or use `map`.")

    def _stored(self, _: object) -> object:
        return {"some": self.description}


class _Kinds:
    """The kinds of input that a check can describe. Tuples, lists and dictionaries may hold them too."""

    def integer(self, low: int = -100, high: int = 100) -> Some:
        """From `low` to `high`, both included."""
        return _number(f"integer({low}, {high})", low, high, 0)

    def number(self, low: float = -100, high: float = 100, places: int = 2) -> Some:
        """A floating-point number with at most so many decimal places."""
        unit = 10**places
        steps = _number(
            f"number({low}, {high}, {places})",
            math.ceil(round(low * unit, 6)),
            math.floor(round(high * unit, 6)),
            places,
        )
        return Some(
            steps.description,
            lambda one: [n / unit for n in steps.edges(one)],
            lambda one: steps.draw(one) / unit,
            neighbours=lambda value: [(round(value * unit) + step) / unit for step in (-1, 1)],
        )

    def one_of(self, *options: object) -> Some:
        if not options:
            raise ValueError("`one_of` needs at least one option")

        def edges(drawing: Drawing) -> list[Any]:
            rounds = zip_longest(*(edges_of(option, drawing) for option in options), fillvalue=_NOTHING)
            return [value for value in chain.from_iterable(rounds) if value is not _NOTHING]

        return Some(f"one_of{_described(options)}", edges, lambda one: drawn(one.random.choice(options), one), options)

    def list_of(self, item: object, shortest: int = 0, longest: int = 8) -> Some:
        if not 0 <= shortest <= longest:
            raise ValueError(f"no list has from {shortest} to {longest} items")

        def of_length(length: int, drawing: Drawing) -> list[Any]:
            return [drawn(item, drawing) for _ in range(max(shortest, min(length, longest)))]

        def edges(drawing: Drawing) -> list[Any]:
            ends, few, many = (
                edges_of(item, drawing)[:MOST_COMBINED],
                of_length(2, drawing),
                of_length(longest, drawing),
            )
            mixed = of_length(5, drawing)
            shapes = [[], *([end] for end in ends), few, few[::-1], few[:1] * 2, mixed[:1] * 3, mixed, many]
            shapes += [mixed[:2] + mixed[1::-1], mixed[:3] + mixed[1::-1], (ends + many)[:longest]]
            if all(isinstance(one, int | float) for one in mixed) or all(isinstance(one, str) for one in mixed):
                shapes += [sorted(mixed), sorted(mixed, reverse=True)]
            filled = ([*shape, *many][: max(shortest, len(shape))] for shape in shapes)
            return [shape for shape in filled if len(shape) <= longest]

        description = f"list_of({_described(item)}, {shortest}, {longest})"
        return Some(description, edges, lambda one: of_length(one.random.randint(shortest, longest), one), (item,))

    def text(self, letters: str = string.ascii_lowercase, shortest: int = 0, longest: int = 8) -> Some:
        """Made of these letters."""
        places = self.list_of(_number(f"place in {letters!r}", 0, len(letters) - 1, None), shortest, longest)
        words = places.map(lambda chosen: "".join(letters[place] for place in chosen))

        def from_pool(drawing: Drawing) -> list[str]:
            """The pool's texts that fit, and longer ones that hold them."""
            texts = [one for one in drawing.pool if isinstance(one, str) and set(one) <= set(letters)]
            fitting = [one for one in texts if shortest <= len(one) <= longest]
            if fitting and drawing.random.random() < 0.7:
                return fitting
            padding = words.draw(drawing)
            at = drawing.random.choice((0, len(padding) // 2, len(padding)))
            kept = [(one, padding[: longest - len(one)]) for one in texts if len(one) <= longest]
            return [rest[:at] + one + rest[at:] for one, rest in kept]

        draw = _sometimes_again(letters, words.draw, from_pool)
        return Some(f"text({letters!r}, {shortest}, {longest})", words.edges, draw, neighbours=pieces_of)


some = _Kinds()


def _number(description: str, low: int, high: int, places: int | None) -> Some:
    """In steps of its last decimal place. With None for `places` it is no quantity, and no part of it is likelier."""
    if low > high:
        raise ValueError(f"there is no {description}")

    def edges(drawing: Drawing) -> list[int]:
        marks = [] if places is None else [0, *(round(number * 10**places) for number in drawing.numbers)]
        near = [value for mark in marks for value in (mark, mark + 1, mark - 1)]
        return [
            value for value in dict.fromkeys([*near[:1], low, high, *near, low + 1, high - 1]) if low <= value <= high
        ]

    def draw(drawing: Drawing) -> int:
        random, way = drawing.random, 1 if places is None else drawing.random.random()
        if way < 0.2:
            return random.choice(edges(drawing))
        centre = min(max(0, low), high)
        reach = 1 << random.randint(2, max(2, (high - low).bit_length())) if way < 0.6 else high - low
        return random.randint(max(low, centre - reach), min(high, centre + reach))

    def from_pool(drawing: Drawing) -> list[int]:
        if places is None:
            return []
        numbers = [one for one in drawing.pool if isinstance(one, int) or (isinstance(one, float) and abs(one) < 1e15)]
        steps = [round(one * 10**places) for one in numbers if round(one, places) == one]
        return [one for one in steps if low <= one <= high]

    return Some(description, edges, _sometimes_again(description, draw, from_pool), neighbours=lambda n: [n - 1, n + 1])


def pieces_of(text: str) -> list[str]:
    """Its beginning, its middle and its end, as single letters and as longer pieces."""
    sizes = [size for size in (1, 3) if size < len(text)]
    return [text[at : at + size] for size in sizes for at in (0, (len(text) - size) // 2, len(text) - size)]


def _sometimes_again(
    kind: str, draw: Callable[[Drawing], Any], from_pool: Callable[[Drawing], list[Any]]
) -> Callable[[Drawing], Any]:
    def again(drawing: Drawing) -> object:
        random = drawing.random
        if drawing.pool:
            shared = from_pool(drawing) if random.random() < drawing.pool_share else []
            value = random.choice(shared) if shared else draw(drawing)
        else:
            earlier = [value for its_kind, value in drawing.earlier if its_kind == kind]
            value = random.choice(earlier) if earlier and random.random() < 0.3 else draw(drawing)
        drawing.earlier.append((kind, value))
        return value

    return again


def _described(template: object) -> str:
    if isinstance(template, list | tuple | dict):
        pairs = template.items() if isinstance(template, dict) else template
        return ("[{}]" if isinstance(template, list) else "({})").format(", ".join(map(_described, pairs)))
    if isinstance(template, set | frozenset):
        return "{" + ", ".join(sorted(map(_described, template))) + "}"
    return show_function(template) if callable(template) else repr(template)


def parts_of(template: object) -> Sequence[object]:
    if isinstance(template, Unchanged):
        return [template.value]
    if isinstance(template, dict):
        return list(template.values())
    return template if isinstance(template, list | tuple) else ()


def leaves(template: object) -> Iterator[object]:
    """All that a description is made of."""
    yield template
    for part in template.parts if isinstance(template, Some) else parts_of(template):
        yield from leaves(part)


def is_drawn(template: object) -> bool:
    return any(isinstance(leaf, Some) for leaf in leaves(template))


def drawn(template: object, drawing: Drawing) -> Any:
    if isinstance(template, Some):
        return template.draw(drawing)
    return filled(template, [drawn(part, drawing) for part in parts_of(template)]) if is_drawn(template) else template


def edges_of(template: object, drawing: Drawing) -> list[Any]:
    """Every combination of its parts' edges if they are few; else each edge beside ordinary values."""
    if isinstance(template, Some):
        return template.edges(drawing)
    if not is_drawn(template):
        return [template]
    parts = parts_of(template)
    edges = [edges_of(part, drawing) for part in parts]
    if sum(len(some) > 1 for some in edges) < 2 or math.prod(map(len, edges)) <= MOST_COMBINED:
        return [filled(template, values) for values in product(*edges)]
    combined = list(zip(*(some[:3] * 3 for some in edges), strict=False))[:3]
    for rank in range(max(map(len, edges))):
        for index in (index for index, some in enumerate(edges) if len(some) > max(rank, 1)):
            drawing.earlier.clear()
            combined.append(
                tuple(edges[index][rank] if at == index else drawn(part, drawing) for at, part in enumerate(parts))
            )
    return [filled(template, values) for values in combined]


def filled(template: Any, values: Sequence[Any]) -> object:
    if isinstance(template, Unchanged):
        return Unchanged(values[0])
    if isinstance(template, dict):
        return dict(zip(template, values, strict=True))
    spread = (
        value if isinstance(part, Some) and part.spread else [value]
        for part, value in zip(template, values, strict=True)
    )
    return (list if isinstance(template, list) else tuple)(chain.from_iterable(spread))
