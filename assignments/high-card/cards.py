"""Makes and reads a student's cards by whichever way works, and says what a pack, a hand and a pile must do."""

from collections import Counter
from contextlib import suppress
from itertools import product

from grader import Blocked, Chance, Failure, Program, Remote

from .rules import PACK

CHANCES = [Chance(seed) for seed in range(3)]  # Fixed, so that even a poor shuffle gets the same mark in every run.
WHOLE_PACK = list(map(str, PACK))
BY_NUMBER = [(number,) for number in range(52)]
PILE, HAND = ("Cards", False, "add_top_card", "get_top_card"), ("Player", "Ada", "add", "play_card")
"""A class, an argument for its constructor, and its methods that add and take."""


def read(program: Program, cards: list[Remote], by_text: bool) -> list[str]:
    if by_text:
        return list(map(str, cards))
    faces, suits = (program.call_each(cards, getter) for getter in ("get_face_value", "get_suit"))
    return [f"face {program.show(face)}, suit {program.show(suit)}" for face, suit in zip(faces, suits, strict=True)]


def key(program: Program) -> tuple[list, bool, dict[str, str]] | None:
    """The arguments that make the 52 cards, the way to tell them apart, and the card that each reading means."""
    for arguments, by_text in product((BY_NUMBER, PACK), (False, True)):
        usual = WHOLE_PACK if by_text else [f"face {face}, suit {suit}" for face, suit in PACK]
        with suppress(Failure):
            if len(set(seen := read(program, [program.new("Card", *one) for one in arguments], by_text))) == 52:
                readings = usual if set(seen) == set(usual) else seen
                return arguments, by_text, dict(zip(readings, WHOLE_PACK, strict=True))
    return None


def start(program: Program, chance: Chance = CHANCES[0]) -> None:
    if not program.once(key):
        program.new("Card", 0)
        raise Blocked("We cannot tell your 52 cards apart yet. Get Card right first, and then this can be checked.")
    program.restart(chance)


def make(program: Program, arguments: list | None = None) -> list[Remote]:
    arguments = arguments or (program.once(key) or [BY_NUMBER])[0]
    with program.quietly():
        made = [program.new("Card", *given) for given in arguments]
    for given, card in zip(arguments, made, strict=True):
        program.label(card, f"Card({', '.join(map(str, given))})")
    return made


def names(program: Program, values: list) -> list[str]:
    """Such as "Q of Hearts". What is no card is shown as it is."""
    (_, by_text, meanings), cards = program.once(key), [one for one in values if isinstance(one, Remote)]
    with program.quietly():
        for card, reading in zip(cards, read(program, cards, by_text), strict=True):
            program.label(card, meanings.get(reading, f"an unknown card ({reading})"))
    return list(map(program.show, values))


def gives_each_card_once(program: Program, kind: str, argument: object, add: str, take: str) -> None:
    start(program)
    pile, added = program.new(kind, argument), make(program)[11::26]
    for card in added:
        getattr(pile, add)(card)
    taken = names(program, [getattr(pile, take)() for _ in added])
    should = f"{program.spell(take)} should remove the card that it returns, and we added two different cards"
    assert sorted(taken) == sorted(names(program, added)), f"{should}. But two calls gave {' and '.join(taken)}."


def last_in_first_out(program: Program, kind: str, argument: object, add: str, take: str) -> None:
    start(program)
    first, second, third, fourth = make(program)[11::13]
    pile, other = program.new(kind, argument), program.new(kind, argument)
    for adding, taking in (([first, second, third], [third]), ([fourth], [fourth, second, first]), ([third], [third])):
        for card in adding:
            getattr(pile, add)(card)
        getattr(other, add)(second)  # Two piles must not share their cards.
        for card in taking:
            if len(set(names(program, [top := getattr(pile, take)(), card]))) > 1:
                program.expect_answer(top, take, gives=card, because="The top card is the last one that was added")


def nothing_when_empty(program: Program, kind: str, argument: object, add: str, take: str) -> None:
    can_be_emptied = not program.fault_in(gives_each_card_once, kind, argument, add, take)
    program.expect_call(pile := program.new(kind, argument), take, gives=None, because="We have added no card yet")
    getattr(pile, add)(make(program)[11])
    if not isinstance(getattr(pile, take)(), Remote):
        raise Blocked(f"The rest can be checked once {program.spell(take)} gives back a card that was added.")
    for _ in range(2 if can_be_emptied else 0):
        program.expect_call(pile, take, gives=None, because="We have taken every card")


def pile_of(program: Program, size: int | None, chance: Chance = CHANCES[0]) -> Remote:
    """A full pack, or else a pile to which we have added so many cards."""
    program.fault_in(nothing_when_empty, *PILE)  # `take_all` will ask, when it is too late for a run of its own.
    start(program, chance)
    pile = program.new("Cards", not size)
    if size:
        program.call_all((pile, "add_top_card", card) for card in make(program)[:size])
        program.remark(f"we added {size} different cards")
    return pile


def take_all(program: Program, pile: Remote, due: int) -> list[str]:
    """More than are due only where it is safe to ask."""
    taken = program.call_all([(pile, "get_top_card")] * due)
    more = [] if program.fault_in(nothing_when_empty, *PILE) else program.take_all(pile, "get_top_card")
    program.remark(f"we took the cards with {program.spell('get_top_card')}")
    return names(program, taken + more)


def full_pack(program: Program) -> None:
    for pack in (pile_of(program, None), program.new("Cards", True)):
        program.expect_items(take_all(program, pack, 52), WHOLE_PACK, "A full pack should give each card once.")


def keeps_every_card(program: Program, size: int | None, taken: int) -> None:
    held = Counter(take_all(program, pile_of(program, size), size or 52))
    if held.keys().isdisjoint(WHOLE_PACK):
        raise Blocked("This can be checked once we can take the cards out of a pack.")
    pile = pile_of(program, size)
    held -= Counter(names(program, program.call_all([(pile, "get_top_card")] * taken)))
    pile.shuffle()
    what = f"We took {taken} cards from a full pack" if taken else "We made a pile"
    what = f"{what}, and shuffled its {held.total()} cards. None should be lost or doubled."
    program.expect_items(take_all(program, pile, held.total()), held.elements(), what)


def random_order(program: Program) -> None:
    size, orders = 52 if program.fault_in(keeps_every_card, 13, 0) else 13, []
    for chance in CHANCES:
        pile = pile_of(program, size, chance)
        pile.shuffle()
        orders.append(take_all(program, pile, size))
    told = f"We shuffled the same {size} cards in 3 separate runs. Their order should depend on chance"
    assert orders.count(orders[0]) < len(orders), f"{told}, but it always began {', '.join(orders[0][:3])}."
