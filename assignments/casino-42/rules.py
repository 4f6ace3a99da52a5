"""The rules of the game. Each looks at one hand that was dealt, and fails if the hand breaks it.

A rule takes for granted whatever another rule judges: totals use the student's own scores, and bets are settled by the
results that the engine announced. That is how one mistake costs once.
"""

from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate, groupby
from typing import NamedTuple

from grader import Failure, Program

SUITS = ("Hearts", "Spades", "Clubs", "Diamonds")
SCORES = {"Eight": 8, "Nine": 9, "Ten": 10, "Jack": 10, "Queen": 10, "King": 10, "Ace": 11}
DECK = [f"{value} of {suit}" for suit in SUITS for value in SCORES]
HOUSE = "the house"
GAINS = {"a win": 1, "a loss": -1, "a draw": 0}
"""In bets."""


def outcome(result: int, house_result: int) -> str:
    return "a win" if result > house_result else "a loss" if result < house_result else "a draw"


class Card(NamedTuple):
    name: str
    score: int
    bust: bool
    dealt_at_ms: int


@dataclass
class Hand:
    """What our listener was told during one call of `deal_player` or `deal_house`."""

    owner: str
    house: "Hand | None" = None
    """The hand that a player is up against."""
    cards: list[Card] = field(default_factory=list)
    results: list[int] = field(default_factory=list)
    crash: Failure | None = None
    wrong_call: Failure | None = None
    readings: dict[tuple[str, str], int | Failure] = field(default_factory=dict)

    def read(self, what: str, moment: str) -> int:
        """The player's points, bet or result at that moment. A broken getter fails only the rules that need it."""
        if isinstance(reading := self.readings[what, moment], Failure):
            raise reading
        return reading

    @property
    def totals(self) -> list[int]:
        return list(accumulate(card.score for card in self.cards))

    @property
    def kept(self) -> int:
        return sum(card.score for card in self.cards if not card.bust)

    @property
    def result(self) -> int:
        return self.results[-1] if self.results else self.kept

    @property
    def may_be_42(self) -> bool:
        """An engine that goes wrong at 42 may keep quiet about the card that got there."""
        return 42 in self.totals or (not any(card.bust for card in self.cards) and 42 - self.kept in SCORES.values())

    def failure(self, message: str, cause: str) -> Failure:
        rows = [
            f"  {card.name} scores {card.score}, total {total}" + card.bust * ", announced as the bust card"
            for card, total in zip(self.cards[:12], self.totals, strict=False)
        ]
        ending = ["  and so on"] * (len(self.cards) > 12) + [f"  result {result}" for result in self.results[:3]]
        return Failure("\n".join([message, *[f"The hand of {self.owner}:"] * bool(rows), *rows, *ending]), cause=cause)


def ends_at_the_limit(program: Program, hand: Hand) -> None:
    if hand.crash:
        raise hand.crash
    if not hand.cards:
        call = program.spell("deal_player" if hand.house else "deal_house")
        message = f"We called {call} for {hand.owner}, but our listener was told of no card."
        raise hand.failure(message, "No card is announced to the listeners.")
    for place, (card, total) in enumerate(zip(hand.cards, hand.totals, strict=True), 1):
        what = f"Card {place} took the total to {total}"
        if total > 42 and not card.bust:
            message = f"{what}, which passes 42. It should be announced as the bust card, and in no other way."
            raise hand.failure(message, "A card that passes 42 is announced as an ordinary card.")
        if total <= 42 and card.bust:
            cause = f"A card that {'makes exactly' if total == 42 else 'stays below'} 42 is announced as the bust card."
            raise hand.failure(f"{what}, which does not pass 42, so it is no bust card.", cause)
        if total >= 42 and place < len(hand.cards):
            cause = f"The hand goes on after {'it has made exactly 42' if total == 42 else 'the bust card'}."
            raise hand.failure(f"{what}, so the hand should end there, but another card followed.", cause)
    if hand.totals[-1] < 42 == hand.result:
        message = (
            f"The result is 42, but the cards that were announced make {hand.totals[-1]}. Announce the last one too."
        )
        raise hand.failure(message, "The card that makes exactly 42 is not announced.")
    if hand.totals[-1] < 42:
        raise hand.failure(
            f"The cards that were announced stop at {hand.totals[-1]}. They should go on until the total is 42 or "
            "passes it, and the last card must be announced too.",
            "The cards that are announced stop short of 42.",
        )


def result_is_announced(program: Program, hand: Hand) -> None:
    if not hand.results:
        message = f"The hand should end with a call of {program.spell('result' if hand.house else 'house_result')}."
        raise hand.failure(f"{message} Our listener got none.", "The result of a hand is not announced.")
    by_the_rules = max((total for total in hand.totals if total <= 42), default=0)
    if hand.result not in (by_the_rules, hand.kept) and not (hand.result == 42 and hand.may_be_42):
        message = f"The result should be {by_the_rules}, the total without a bust card, but it was {hand.result}."
        counted = hand.result == hand.totals[-1]
        raise hand.failure(
            message, "The bust card counts in the result." if counted else "The result is not the total."
        )


def result_is_42(program: Program, hand: Hand) -> None:
    if 42 in hand.totals and hand.results and hand.result != 42:
        message = f"The cards make exactly 42, so the result should be 42, but it was {hand.result}."
        raise hand.failure(message, "A hand of exactly 42 has another result.")


def result_is_stored(program: Program, hand: Hand) -> None:
    if hand.house and (stored := hand.read("result", "dealt")) not in (hand.result, hand.kept):
        message = (
            f"After this hand {program.spell('get_result')} should return {hand.result}, but it returned {stored}."
        )
        raise hand.failure(message, "The result of a hand is not stored in the player.")


def points_wait_for_the_house(program: Program, hand: Hand) -> None:
    if hand.house and (now := hand.read("points", "dealt")) != (before := hand.read("points", "before")):
        raise Failure(
            f"{hand.owner} had {before} points, bet {hand.read('bet', 'placed')} and was dealt a hand. The points "
            f"should stay at {before} until the house has dealt, but they were {now}.",
            cause="A player's points change before the house has dealt.",
        )


def bet_is_settled(program: Program, hand: Hand, own_gains: dict[str, float] = GAINS) -> None:
    """`own_gains` is what the student's `apply_win_loss` pays, for which `deal_house` is not to blame."""
    if hand.house:
        bet, before, after = hand.read("bet", "placed"), hand.read("points", "before"), hand.read("points", "after")
        ending = outcome(hand.result, hand.house.result)
        starts = (before, hand.read("points", "dealt"))
        if after not in [start + gains[ending] * bet for start in starts for gains in (GAINS, own_gains)]:
            raise Failure(
                f"{hand.owner} had {before} points, bet {bet} and scored {hand.result} against the house's "
                f"{hand.house.result}. That is {ending}, so we expected {before + GAINS[ending] * bet} points after "
                f"{program.spell('deal_house')}, but there were {after}.",
                cause="The end of a round does not settle every bet against the house.",
            )


def bet_is_reset(program: Program, hand: Hand) -> None:
    if hand.house and (left := hand.read("bet", "after")):
        raise Failure(
            f"{hand.owner} bet {hand.read('bet', 'placed')} and scored {hand.result} against the house's "
            f"{hand.house.result}. After {program.spell('deal_house')} the bet should be back at 0, but it was {left}.",
            cause="Bets are not reset at the end of a round.",
        )


def listener_is_called_rightly(program: Program, hand: Hand) -> None:
    if hand.wrong_call:
        raise hand.wrong_call


def result_is_stored_first(program: Program, hand: Hand) -> None:
    if ("result", "announced") in hand.readings and hand.read("result", "announced") != hand.read(
        "result", "dealt"
    ) == hand.result:
        raise Failure(
            f"When result was called, {hand.owner}'s {program.spell('get_result')} should already return "
            f"{hand.result}, but it returned {hand.read('result', 'announced')}. Store the result first.",
            cause="The result is announced before it is stored in the player.",
        )


def house_result_comes_between(program: Program, hand: Hand) -> None:
    if ("points", "house result") in hand.readings:
        bet, points = hand.read("bet", "placed"), hand.read("points", "house result")
        when = f"When {program.spell('house_result')} was called, {hand.owner}'s bet of {bet}"
        if points != (after := hand.read("points", "after")):
            message = f"{when} should already be settled. But the points were {points}, and became {after} afterwards."
            raise Failure(message, cause="Points still change after the house's result is announced.")
        if (left := hand.read("bet", "house result")) != bet:
            message = f"{when} should still be there for listeners to show, but it was {left}. Reset bets afterwards."
            raise Failure(message, cause="Bets are reset before the house's result is announced.")


def cards_leave_the_deck(hands: list[Hand], deck: Counter[str]) -> None:
    """This one is about a whole round. A card that is announced twice running is for `ends_at_the_limit`."""
    dealt: Counter[str] = Counter()
    for hand in hands:
        for name, _ in groupby(card.name for card in hand.cards):
            dealt[name] += 1
            if dealt[name] > deck[name] > 0 and dealt.total() <= deck.total():
                message = (
                    f"The {name} was dealt twice in the first {dealt.total()} cards of a new engine, the second time "
                    f"to {hand.owner}. A card that is dealt, even a bust card, should leave the deck, and a new deck "
                    "is taken only when that one is empty."
                )
                raise hand.failure(message, "The same card is dealt twice before the deck is used up.")


AFTER_THE_CARDS = (
    *(result_is_announced, result_is_stored, points_wait_for_the_house, bet_is_settled, bet_is_reset),
    *(listener_is_called_rightly, result_is_stored_first, house_result_comes_between),
)
EVERY_RULE = (ends_at_the_limit, *AFTER_THE_CARDS)
