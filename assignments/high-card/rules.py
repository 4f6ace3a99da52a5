"""The rules of the game, and the games that the checks play. Nothing here touches a student's program."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = ["Hearts", "Diamonds", "Spades", "Clubs"]
NAMES = ["North", "East", "South", "West"]
SEATS = range(4)


class Card(NamedTuple):
    face: int
    suit: int

    def __str__(self) -> str:
        return f"{FACES[self.face]} of {SUITS[self.suit]}"


Game = list[list[Card]]
"""Each round has one card from each seat."""
PACK = [Card(number % 13, number // 13) for number in range(52)]


def leaders(values: Sequence[int]) -> list[int]:
    return [seat for seat, value in enumerate(values) if value == max(values)]


def points(cards: Sequence[Card]) -> list[int]:
    return [int(card.face == max(one.face for one in cards)) for card in cards]


def scores_after(game: Game) -> list[int]:
    return [sum(points(cards)[seat] for cards in game) for seat in SEATS]


def best(values: Sequence[int]) -> str:
    return ", ".join(NAMES[seat] for seat in leaders(values))


def by_seat(values: Iterable[object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in zip(NAMES, values, strict=True))


def wrong_round(number: int, cards: Sequence[Card], gains: Sequence[int]) -> str:
    due, ace_scored = points(cards), any(gain and not card.face for card, gain in zip(cards, gains, strict=True))
    return (
        f"In round {number}, {'a point each' if sum(due) > 1 else 'one point'} should go to {best(due)}."
        f"{' The ace is the lowest face.' * ace_scored}\n"
        f"  cards:        {by_seat(cards)}\n  right points: {by_seat(due)}\n  your points:  {by_seat(gains)}"
    )


def game(faces: str) -> Game:
    """Each word is a round, and T is a ten. Every game uses each card of the pack once."""
    used: Counter[int] = Counter()

    def card(face: int) -> Card:
        used[face] += 1
        return Card(face, (face + used[face]) % 4)

    return [[card("A23456789TJQK".index(letter)) for letter in word] for word in faces.split()]


def printout(game: Game) -> str:
    rounds = (f"Round {n}: {by_seat(cards)}\nPoint to: {best(points(cards))}\n" for n, cards in enumerate(game, 1))
    return f"{''.join(rounds)}Scores: {by_seat(scores_after(game))}\nWinner: {best(scores_after(game))}\n"


def shown_in(output: str) -> Game:
    """The cards of each line that has four, however the rest of it is worded."""
    found = [re.findall(rf"\b({'|'.join(FACES)}) +of +({'|'.join(SUITS)})", line) for line in output.splitlines()]
    return [[Card(FACES.index(face), SUITS.index(suit)) for face, suit in four] for four in found if len(four) == 4]


ANY_LINE = r"Round \d+: \w+ .+(, \w+ .+){3}|(Point to|Winner):( \w+(, \w+)*)?|Scores: \w+ \d+(, \w+ \d+){3}"
ORDINARY_GAME = game("6A4J 5T9A J4T9 4AKQ 94K3 82Q8 K8T5 J329 7J66 Q7K3 572A 2387 Q5T6")
PLAIN_GAMES = [ORDINARY_GAME, game("AKKK 2AAA 2322 3343 4445 6555 6766 7787 8889 T999 TJTT JJQJ QQQK")]
TIED_GAMES = [
    game("AAAA KK28 K2K8 8228 6996 5959 5566 QQQQ 7774 7444 JJ3J T3TT 3J3T"),
    game("AAAA JJ39 J3J9 9339 7887 6868 6677 KKKK 4QQQ 44Q4 TTT2 5525 225T"),
]
ALL_WIN = game("7777 QA85 9Q42 JJK5 A59K Q83J TJT8 9AT2 365T K463 694A 84K2 263Q")


def won_by(seats: str) -> Game:
    """The ordinary game, with each round turned so that its highest card is at that seat."""
    turns = [points(cards).index(1) - int(seat) for cards, seat in zip(ORDINARY_GAME, seats, strict=True)]
    return [cards[turn:] + cards[:turn] for cards, turn in zip(ORDINARY_GAME, turns, strict=True)]
