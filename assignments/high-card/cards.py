"""Handles a student's cards and piles. Cards are read leniently, so that a mistake in Card costs `card` alone."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile

from grader import Blocked, Failure, Program, Remote, Thrown

from .rules import PACK, Card

MOST_CARDS = 110
"""More than two packs: a pile that gives so many never runs out."""


def make(program: Program, numbers: Iterable[int] = range(52)) -> list[Remote]:
    with program.quietly():
        return [program.new("Card", number) for number in numbers]


def readings(program: Program, cards: Sequence[Remote], way: str) -> list[tuple[object, ...]]:
    with program.quietly():
        if way == "text":
            return [(str(card),) for card in cards]
        columns = [program.call_each(cards, getter) for getter in ("get_face_value", "get_suit")]
    return [tuple(one if isinstance(one, int | str) else None for one in pair) for pair in zip(*columns, strict=True)]


def key(program: Program) -> tuple[str, dict[tuple[object, ...], Card]]:
    """A way to tell this student's 52 cards apart, and the card that each reading means."""
    usual = {"getters": {tuple(card): card for card in PACK}, "text": {(str(card),): card for card in PACK}}
    for way, meanings in usual.items():
        with suppress(Failure):
            program.restart()
            seen = readings(program, make(program), way)
            if len(set(seen)) == 52:
                return way, meanings if set(seen) == set(meanings) else dict(zip(seen, PACK, strict=True))
    with suppress(Failure):  # Card(int) may be the only thing that is wrong.
        program.restart()
        pack = take_all(program, program.new("Cards", True), 52)
        if set(readings(program, pack, "getters")) == set(usual["getters"]):
            return "getters", usual["getters"]
    return "", {}


def misspelt(program: Program) -> bool:
    program.restart()
    return set(readings(program, make(program), "text")) != {(str(card),) for card in PACK}


def prepare(program: Program) -> None:
    """Call before making any object, since working out the key restarts the program."""
    if not program.once(key)[0]:
        program.new("Card", 0)
        raise Blocked("We cannot tell your 52 cards apart yet. Get Card right first, and then this can be checked.")


def identify(program: Program, cards: Sequence[object]) -> list[str]:
    """The name of each card, such as "Q of Hearts"."""
    way, meanings = program.once(key)
    for card in cards:
        assert isinstance(card, Remote), f"We expected a Card, but got {program.show(card)}."
    names = []
    for card, reading in zip(cards, readings(program, cards, way), strict=True):
        names.append(str(meanings.get(reading) or f"a card that is not in a pack {program.show(reading)}"))
        program.label(card, f"<{names[-1]}>")
    return names


def take_all(program: Program, pile: Remote, likely: int, method: str = "get_top_card") -> list[object]:
    """Empties a pile or a hand. What an empty one does is for `pack` and `player` to judge."""
    cards = program.call_all([(pile, method)] * likely)
    with program.quietly(), suppress(Thrown):
        while len(cards) < MOST_CARDS and all(isinstance(card, Remote) for card in cards):
            cards.append(getattr(pile, method)())
    return list(takewhile(lambda card: isinstance(card, Remote), cards))


def count(cards: Sequence[object]) -> str:
    return f"{len(cards)} and still had more" if len(cards) >= MOST_CARDS else str(len(cards))


def difference(expected: Iterable[object], found: Iterable[object]) -> str:
    """Empty if both hold the same cards, in any order."""
    wanted, held = Counter(map(str, expected)), Counter(map(str, found))
    lists = {"Missing": list((wanted - held).elements()), "Extra": list((held - wanted).elements())}
    return " ".join(
        f"{title}: {', '.join(names[:4])}{f' and {len(names) - 4} more' * (len(names) > 4)}."
        for title, names in lists.items()
        if names
    )


def works_at_the_top(program: Program, pile: Remote, other: Remote, add: str, take: str) -> None:
    made = make(program, [11, 14, 0, 51, 30])
    names = dict(zip(identify(program, made), made, strict=True))
    first, second, third, fourth, fifth = names
    expect_top(program, pile, take, None, "We have added no card yet")
    for name in (first, second, third):
        getattr(pile, add)(names[name])
    expect_top(program, other, take, None, f"We added cards only to {pile!r}, not to {other!r}")
    expect_top(program, pile, take, third, f"The last card that we added is the {third}")
    getattr(pile, add)(names[fourth])
    for name in (fourth, second, first):
        expect_top(program, pile, take, name, f"Of the cards still there, the last that we added is the {name}")
    for _ in range(2):
        expect_top(program, pile, take, None, "We have taken every card")
    getattr(pile, add)(names[fifth])
    expect_top(program, pile, take, fifth, f"The only card there is the {fifth}")


def expect_top(program: Program, pile: Remote, take: str, expected: str | None, why: str) -> None:
    top = getattr(pile, take)()
    name = identify(program, [top])[0] if isinstance(top, Remote) else None
    assert name == expected and (name or top is None), (
        f"{why}, so {program.spell(take)} should return {'that card' if expected else program.show(None)}, "
        f"but it returned {f'the {name}' if name else program.show(top)}."
    )


def shuffled(program: Program, pile: Remote, size: int) -> list[str]:
    pile.shuffle()
    return identify(program, take_all(program, pile, size))
