"""Makes and reads a student's cards by whichever way works, so that a mistake in Card costs `card` alone."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from grader import Blocked, Chance, Failure, Program, Remote

from .rules import PACK

CHANCES = [Chance(seed) for seed in range(3)]
"""Fixed, so that even a poor shuffle gets the same mark in every run."""
WHOLE_PACK = list(map(str, PACK))
BY_NUMBER, BY_FACE_AND_SUIT = [(number,) for number in range(52)], PACK
BY_SUIT_AND_FACE = [(card.suit, card.face) for card in PACK]


def getters(program: Program, cards: Sequence[Any]) -> list[str]:
    faces, suits = (program.call_each(cards, getter) for getter in ("get_face_value", "get_suit"))
    return [f"face {program.show(face)}, suit {program.show(suit)}" for face, suit in zip(faces, suits, strict=True)]


def texts(program: Program, cards: Sequence[Any]) -> list[str]:
    return [str(card) for card in cards]


class Key(NamedTuple):
    arguments: Sequence[tuple[int, ...]]
    read: Callable[[Program, Sequence[Any]], list[str]]
    meanings: dict[str, str]


def key(program: Program) -> Key | None:
    """The best way to make the 52 cards and to tell them apart, with the card that each reading means."""
    usual, found = {getters: [f"face {face}, suit {suit}" for face, suit in PACK], texts: WHOLE_PACK}, []
    for arguments, read in product((BY_NUMBER, BY_FACE_AND_SUIT, BY_SUIT_AND_FACE), usual):
        program.restart()
        with suppress(Failure):
            seen = read(program, [program.new("Card", *given) for given in arguments])
            meanings = dict(zip(usual[read] if set(seen) == set(usual[read]) else seen, WHOLE_PACK, strict=True))
            found += [Key(arguments, read, meanings)] * (len(meanings) == 52)
            if seen == usual[read]:
                return found[-1]
    return next(iter(found), None)


def fatal_when_empty(program: Program) -> list[str]:
    """The methods that loop or end the program if they are asked for a card too many."""
    fatal = []
    for kind, argument, take in (("Cards", False, "get_top_card"), ("Player", "Ada", "play_card")):
        program.restart()
        with suppress(Failure):
            empty = program.new(kind, argument)
            fatal.append(take)
            program.excuse(program.call_all, [(empty, take)])
            fatal.pop()
    return fatal


def take_all(program: Program, holder: Remote, take: str, due: int, sure_of: int = 0) -> list[Remote]:
    """More than are `due` only where it is safe to ask."""
    at_most = due if take in program.once(fatal_when_empty) else None
    return program.take_all(holder, take, sure_of=sure_of, at_most=at_most)


def start(program: Program, chance: Chance = CHANCES[0], *, sure: bool = True) -> None:
    """Start afresh, ready to make cards, and to name them if we must be `sure` which is which."""
    program.once(fatal_when_empty)  # It needs runs of its own, so it must come before any card is made.
    if not program.once(key) and sure:
        program.restart()
        program.new("Card", 0)
        raise Blocked("We cannot tell your 52 cards apart yet. Get Card right first, and then this can be checked.")
    program.restart(chance)


def make(program: Program, arguments: Sequence[tuple[int, ...]] = ()) -> list[Remote]:
    best = program.once(key)
    with program.quietly():
        made = {given: program.new("Card", *given) for given in arguments or (best.arguments if best else BY_NUMBER)}
    for given, card in made.items():
        program.label(card, f"Card({', '.join(map(str, given))})")
    return list(made.values())


def names(program: Program, cards: Sequence[Remote]) -> list[str]:
    """Such as "Q of Hearts"."""
    _, read, meanings = program.once(key)
    with program.quietly():
        found = [meanings.get(reading, f"an unknown card ({reading})") for reading in read(program, cards)]
    for card, name in zip(cards, found, strict=True):
        program.label(card, f"<{name}>")
    return found


def expect_each_constructor(program: Program) -> None:
    """Other checks make do with any one that works, even one that the handout does not have."""
    start(program)
    found = names(program, make(program, BY_NUMBER))
    if program.language == "java":
        for number, (one, other) in enumerate(zip(found, names(program, make(program, PACK)), strict=True)):
            assert one == other, (
                f"Card({number}) and Card({number % 13}, {number // 13}) should be the same card, but the first "
                f"is the {one} and the second is the {other}."
            )
    elif program.once(key).arguments != BY_NUMBER:
        for number, (one, right) in enumerate(zip(found, WHOLE_PACK, strict=True)):
            assert one == right, f"Card({number}) should be the {right}, but it is the {one}."
