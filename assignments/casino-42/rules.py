"""The rules of the game. Each looks at a round that was played, and fails if the round breaks it.

A rule takes for granted whatever another rule judges: totals use the student's own scores, and bets are settled by the
results that the engine announced. That is how one mistake costs once.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from grader import Failure

BUST_LEVEL = 42
SUITS = ("Hearts", "Spades", "Clubs", "Diamonds")
SCORES = {"Eight": 8, "Nine": 9, "Ten": 10, "Jack": 10, "Queen": 10, "King": 10, "Ace": 11}
DECK = {f"{value} of {suit}": score for suit in SUITS for value, score in SCORES.items()}
HOUSE = "the house"

Reading = int | Failure
"""A number from one of the student's getters, or why there is none. Only a rule that needs it fails."""


def number(reading: Reading) -> int:
    if isinstance(reading, Failure):
        raise reading
    return reading


@dataclass
class Card:
    remote: Any
    bust: bool
    dealt_at_ms: int
    score: int = 0


@dataclass
class Hand:
    """What our listener was told during one call of `deal_player` or `deal_house`."""

    owner: str
    name_cards: Callable[[list[Any]], list[str]]
    cards: list[Card] = field(default_factory=list)
    results: list[int] = field(default_factory=list)
    crash: Failure | None = None
    slip: str = ""
    """The first thing wrong with how the listener was called."""

    @property
    def totals(self) -> list[int]:
        return list(accumulate(card.score for card in self.cards))

    @property
    def result(self) -> int:
        return self.results[-1] if self.results else sum(card.score for card in self.cards if not card.bust)

    @property
    def made_42(self) -> bool:
        return BUST_LEVEL in self.totals

    @property
    def may_have_made_42(self) -> bool:
        """An engine that goes wrong at 42 may keep quiet about the card that got there."""
        if self.made_42 or not self.cards or any(card.bust for card in self.cards):
            return self.made_42
        return BUST_LEVEL - self.totals[-1] in SCORES.values()

    def __str__(self) -> str:
        names = self.name_cards([card.remote for card in self.cards])
        rows = [
            f"  {name} scores {card.score}, total {total}" + card.bust * ", announced as the bust card"
            for name, card, total in zip(names, self.cards, self.totals, strict=True)
        ]
        ending = [f"  result {result}" for result in self.results] or ["  no result"]
        return "\n".join([f"The hand of {self.owner}:", *rows[:12], *["  and so on"] * (len(rows) > 12), *ending])


@dataclass
class Seat:
    """One player's round. Points, bet and stored result are each read at several moments."""

    name: str
    hand: Hand
    points: dict[str, Reading] = field(default_factory=dict)
    bet: dict[str, Reading] = field(default_factory=dict)
    stored: dict[str, Reading] = field(default_factory=dict)


@dataclass
class Round:
    seats: list[Seat]
    house: Hand
    spell: Callable[[str], str]

    @property
    def hands(self) -> list[Hand]:
        return [*(seat.hand for seat in self.seats), self.house]

    @property
    def finished(self) -> bool:
        return all(hand.cards and not hand.crash for hand in self.hands)

    @property
    def touches_42(self) -> bool:
        return any(hand.may_have_made_42 for hand in self.hands)

    def whom(self, hand: Hand) -> str:
        no_bet = any(seat.hand is hand and seat.bet.get("placed") == 0 for seat in self.seats)
        return f"{hand.owner} (who had no bet)" if no_bet else hand.owner

    def situations(self) -> Iterator[str]:
        for hand in self.hands:
            whose = "the house" if hand is self.house else "a player"
            yield from (f"{whose} on {total}" for total in (41, 42) if total in hand.totals)
            yield from ["a hand on 43"] * (43 in hand.totals)
        for seat in self.seats:
            if self.finished and seat.bet.get("placed"):
                yield outcome(seat.hand.result, self.house.result)


def outcome(result: int, house_result: int) -> str:
    return "a win" if result > house_result else "a loss" if result < house_result else "a draw"


def gain(result: int, house_result: int, bet: int) -> int:
    return {"a win": bet, "a loss": -bet, "a draw": 0}[outcome(result, house_result)]


def no_crash(played: Round) -> None:
    for hand in played.hands:
        if hand.crash:
            so_far = f"\n{hand}" if hand.cards else ""
            raise Failure(f"We dealt to {played.whom(hand)}. {hand.crash.message}{so_far}", hand.crash.findings)


def dealing(played: Round) -> None:
    no_crash(played)
    for hand, seat in zip(played.hands, [*played.seats, None], strict=True):
        method = played.spell("deal_player" if seat else "deal_house")
        assert hand.cards, (
            f"We called {method} for {played.whom(hand)}, and expected cards. But our listener was told of none."
        )
        _stops_at_the_limit(hand)
        kept = sum(card.score for card in hand.cards if not card.bust)
        assert hand.results, f"{method} should end by announcing the result, {kept}, but it announced none.\n{hand}"
        assert hand.result == kept, (
            f"The result should be {kept}, the total without a bust card, but it was {hand.result}.\n{hand}"
        )
        assert not seat or number(seat.stored.get("after", kept)) == kept, (
            f"After this hand {played.spell('get_result')} should give {kept}, but it gave {seat.stored['after']}. "
            f"Store the result in the player.\n{hand}"
        )


def _stops_at_the_limit(hand: Hand) -> None:
    for position, (card, total) in enumerate(zip(hand.cards, hand.totals, strict=True), 1):
        what = f"Card {position} took the total to {total}"
        assert card.bust or total <= BUST_LEVEL, (
            f"{what}, which passes 42. It should be announced as the bust card, and in no other way.\n{hand}"
        )
        assert total > BUST_LEVEL or not card.bust, f"{what}, which does not pass 42, so it is no bust card.\n{hand}"
        assert total < BUST_LEVEL or card is hand.cards[-1], (
            f"{what}, so the hand should end there, but another card followed.\n{hand}"
        )
    assert hand.totals[-1] >= BUST_LEVEL, (
        f"The cards that were announced stop at {hand.totals[-1]}. They should go on until the total is 42 or passes "
        f"it, and the last card must be announced too.\n{hand}"
    )


def ends_at_42(played: Round) -> None:
    for hand in played.hands:
        if hand.made_42:
            _stops_at_the_limit(hand)
            assert hand.result == BUST_LEVEL, f"The result should be 42, but it was {hand.result}.\n{hand}"


def points_wait_for_the_house(played: Round) -> None:
    for seat in played.seats:
        before, now = number(seat.points["before"]), number(seat.points["dealt"])
        assert now == before, (
            f"{seat.name} had {before} points, bet {seat.bet['placed']} and was dealt a hand. The points should stay "
            f"at {before} until the house has dealt, but they were {now}.\n{seat.hand}"
        )


def settlement(played: Round) -> None:
    for seat in played.seats if played.finished else ():
        bet, after = number(seat.bet["placed"]), number(seat.points["after"])
        result, house = seat.hand.result, played.house.result
        expected = [number(seat.points[moment]) + gain(result, house, bet) for moment in ("before", "dealt")]
        others = ", ".join(f"{other.name} scored {other.hand.result}" for other in played.seats if other is not seat)
        assert after in expected, (
            f"{seat.name} had {seat.points['before']} points, bet {bet} and scored {result} against the house's "
            f"{house}. That is {outcome(result, house)}, so we expected {expected[0]} points after "
            f"{played.spell('deal_house')}, but there were {after}.{f' ({others}.)' if others else ''}"
            f"\n{seat.hand}\n{played.house}"
        )


def announcements(played: Round) -> None:
    for hand in played.hands:
        assert not hand.slip, f"{hand.slip}\n{hand}"
    for seat in played.seats if played.finished else ():
        if seat.hand.results and number(seat.stored["after"]) == seat.hand.result:
            assert seat.stored["result"] == seat.hand.result, (
                f"When result was called, {seat.name}'s {played.spell('get_result')} should already give "
                f"{seat.hand.result}, but it gave {seat.stored['result']}. Store the result first.\n{seat.hand}"
            )
        if "house result" in seat.points:
            when = f"When {played.spell('house_result')} was called, {seat.name}'s bet of {seat.bet['placed']}"
            assert number(seat.points["house result"]) == number(seat.points["after"]), (
                f"{when} should already be settled. But the points were still {seat.points['house result']}, and "
                f"became {seat.points['after']} only afterwards."
            )
            assert number(seat.bet["house result"]) == number(seat.bet["placed"]), (
                f"{when} should still be there for listeners to show, but it was {seat.bet['house result']}. "
                "Reset the bets afterwards."
            )


def bets_are_reset(played: Round) -> None:
    for seat in played.seats if played.finished else ():
        assert number(seat.bet["after"]) == 0, (
            f"{seat.name} bet {seat.bet['placed']} and scored {seat.hand.result} against the house's "
            f"{played.house.result}. After {played.spell('deal_house')} the bet should be back at 0, but it was "
            f"{seat.bet['after']}."
        )


Rule = Callable[[Round], None]
EVERY_RULE: tuple[Rule, ...] = (no_crash, dealing, points_wait_for_the_house, settlement, announcements, bets_are_reset)
