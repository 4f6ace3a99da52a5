"""The rules for one hand. Each takes for granted what another judges, such as the student's own card scores."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from grader import Failure, Program

SCORES = {"Eight": 8, "Nine": 9, "Ten": 10, "Jack": 10, "Queen": 10, "King": 10, "Ace": 11}
DECK = [f"{value} of {suit}" for suit in ("Hearts", "Spades", "Clubs", "Diamonds") for value in SCORES]


class Card(NamedTuple):
    name: str
    score: int
    bust: bool
    dealt_at_ms: int


@dataclass
class Hand:
    """What our listener was told during one call of `deal_player` or `deal_house`."""

    owner: str
    side: str  # "players" or "house"
    house: "Hand | None" = None  # The hand that a player is up against.
    cards: list[Card] = field(default_factory=list)
    results: list[int] = field(default_factory=list)
    crash: Failure | None = None
    wrong_call: str = ""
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

    @cached_property
    def may_be_42(self) -> bool:
        """An engine that goes wrong at 42 may keep quiet about the card that got there."""
        return 42 in self.totals or (not any(card.bust for card in self.cards) and 42 - self.kept in SCORES.values())

    def __str__(self) -> str:
        rows = [
            f"  {card.name} scores {card.score}, total {total}" + card.bust * ", announced as the bust card"
            for card, total in zip(self.cards[:12], self.totals, strict=False)
        ]
        return "\n".join([f"The hand of {self.owner}:", *rows, *(f"  result {one}" for one in self.results[:3])])


def ends_at_the_limit(program: Program, hand: Hand) -> None:
    if hand.crash:
        raise hand.crash
    assert hand.cards, f"We dealt to {hand.owner}, but our listener was told of no card."
    for place, (card, total) in enumerate(zip(hand.cards, hand.totals, strict=True), 1):
        what = f"Card {place} took the total to {total}"
        assert card.bust or total <= 42, f"{what}, so it should be announced as the bust card alone.\n{hand}"
        assert total > 42 or not card.bust, f"{what}, which does not pass 42, so it is no bust card.\n{hand}"
        assert total < 42 or place == len(hand.cards), f"{what}, so the hand should end there.\n{hand}"
    assert total >= 42, f"The announced cards make only {total}. Announce each card, until 42 or past it.\n{hand}"


def result_is_announced(program: Program, hand: Hand) -> None:
    event = program.spell("result" if hand.house else "house_result")
    assert hand.results, f"The hand should end with a call of {event}, but our listener got none.\n{hand}"
    due = max((total for total in hand.totals if total <= 42), default=0)
    assert hand.result in (due, hand.kept) or (hand.result == 42 and hand.may_be_42), (
        f"The result should be {due}, the total without a bust card, but it was {hand.result}.\n{hand}"
    )


def result_is_stored(program: Program, hand: Hand) -> None:
    if hand.house and (stored := hand.read("result", "dealt")) not in (hand.result, hand.kept):
        raise Failure(f"After this hand {program.spell('get_result')} should be {hand.result}, not {stored}.\n{hand}")


def bet_is_settled(program: Program, hand: Hand) -> None:
    if hand.house:
        bet, before, after = hand.read("bet", "placed"), hand.read("points", "placed"), hand.read("points", "after")
        due = before + bet * ((hand.result > hand.house.result) - (hand.result < hand.house.result))
        assert after == due, (
            f"{hand.owner} had {before} points and a bet of {bet}, and scored {hand.result} against the house's "
            f"{hand.house.result}. So we expected {due} points after {program.spell('deal_house')}, not {after}."
        )


def bet_is_reset(program: Program, hand: Hand) -> None:
    if hand.house and (left := hand.read("bet", "after")):
        raise Failure(f"After {program.spell('deal_house')}, the bet of {hand.owner} should be 0, not {left}.")


def listener_is_called_rightly(program: Program, hand: Hand) -> None:
    should = "Each call should have the arguments that the interface lists, and the result should come once, and last"
    assert not hand.wrong_call, f"{should}. But while {hand.owner} was dealt, we got {hand.wrong_call}."


def events_come_in_time(program: Program, hand: Hand) -> None:
    for what, event, moment, should in (
        ("result", "result", "dealt", "already be stored"),
        ("points", "house_result", "after", "already be settled"),
        ("bet", "house_result", "placed", "not be reset yet"),
    ):
        if (what, event) in hand.readings and (then := hand.read(what, event)) != (due := hand.read(what, moment)):
            when = f"When {program.spell(event)} is called, {hand.owner}'s {what} should {should}"
            raise Failure(f"{when}. We expected {due}, but found {then}.")


AFTER_THE_CARDS = (result_is_announced, result_is_stored, bet_is_settled, bet_is_reset, listener_is_called_rightly)
