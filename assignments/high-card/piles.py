"""What a pack, a hand and a pile must do. A check on a class that uses one asks these who is to blame."""

from collections import Counter

from grader import Blocked, Chance, Failure, Program, Remote

from . import cards
from .cards import CHANCES

PILE, HAND = ("Cards", False, "add_top_card", "get_top_card"), ("Player", "Ada", "add", "play_card")
"""A class, an argument for its constructor, and its methods that add and take."""


def last_in_first_out(program: Program, kind: str, argument: object, add: str, take: str) -> None:
    cards.start(program)
    first, second, third, fourth = cards.make(program)[11::13]
    pile, other = program.new(kind, argument), program.new(kind, argument)
    for adding, taking in (([first, second, third], [third]), ([fourth], [fourth, second, first]), ([third], [third])):
        for one in adding:
            getattr(pile, add)(one)
        getattr(other, add)(second)  # Two piles must not share their cards.
        for one in taking:
            top = getattr(pile, take)()
            if not isinstance(top, Remote) or len(set(cards.names(program, [top, one]))) > 1:
                program.expect_answer(top, take, gives=one, because=f"The top card of {pile!r} is the last one added")


def nothing_when_empty(program: Program, kind: str, argument: object, add: str, take: str) -> None:
    cards.start(program)
    pile = program.new(kind, argument)
    program.expect_call(pile, take, gives=None, because="We have added no card yet")
    getattr(pile, add)(cards.make(program)[11])
    if not isinstance(getattr(pile, take)(), Remote):
        raise Blocked(f"The rest can be checked once {program.spell(take)} gives back a card that was added.")
    for _ in range(2):
        program.expect_call(pile, take, gives=None, because="We have taken every card")


def keeps_every_card(program: Program, taken: int, *whole: str) -> None:
    cards.start(program)
    pile = program.new("Cards", True)
    gone = cards.names(program, program.call_all([(pile, "get_top_card")] * taken))
    if taken:
        program.remark(f"we took {taken} cards")
    pile.shuffle()
    what = f"We took {taken} cards from a full pack and shuffled the rest" if taken else "We shuffled a full pack"
    expect_to_take(program, pile, list((Counter(whole) - Counter(gone)).elements()), what)


def keeps_a_hand(program: Program) -> None:
    pile, held = stacked_by_hand(program, 13)
    pile.shuffle()
    expect_to_take(program, pile, held, "We shuffled a pile of 13 cards")


def random_order(program: Program) -> None:
    size, orders = 52 if program.fault_in(keeps_a_hand) else 13, []
    for chance in CHANCES:
        pile, before = stacked_by_hand(program, size, chance)  # A full pack may start in any order.
        pile.shuffle()
        orders.append(take_all(program, pile, size))
    if orders[0] == orders[1] == orders[2]:
        tried = f"We shuffled the same {size} cards in 3 separate runs. Their order should depend on chance, but"
        if orders[0] == before:
            raise Failure(f"{tried} no card moved.", cause="Shuffling moves no card.")
        message = f"{tried} it always began {', '.join(orders[0][:3])}."
        raise Failure(message, cause="Shuffling gives the same order in every run.")


def take_all(program: Program, pile: Remote, due: int) -> list[str]:
    return cards.names(program, cards.take_all(program, pile, "get_top_card", due))


def expect_to_take(program: Program, pile: Remote, expected: list[str], what: str) -> None:
    taken = program.call_all([(pile, "get_top_card")] * len(expected))
    for count, card in enumerate(taken):
        if not isinstance(card, Remote):
            program.remark(f"we began to take the cards, and call {count + 1} gave {program.show(card)}")
            raise Failure(
                f"{what}, so {program.spell('get_top_card')} should give {len(expected)} cards. "
                f"But call {count + 1} returned {program.show(card)}."
            )
    found = cards.names(program, taken) + take_all(program, pile, 0)
    program.expect_items(found, expected, f"{what}, and took all the cards. No card should be lost or doubled.")


def stacked_by_hand(program: Program, size: int, chance: Chance = CHANCES[0]) -> tuple[Remote, list[str]]:
    """A pile, and its cards from the top down."""
    cards.start(program, chance)
    pile, chosen = program.new("Cards", False), cards.make(program)[:size]
    program.call_all((pile, "add_top_card", card) for card in chosen)
    program.remark(f"we added {size} different cards")
    return pile, cards.names(program, chosen)[::-1]
