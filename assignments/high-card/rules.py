"""The rules of the game, and the games that the checks play. Nothing here touches a student's program."""

from collections.abc import Iterable, Sequence
from itertools import combinations, cycle
from random import Random
from typing import NamedTuple

FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = ["Hearts", "Diamonds", "Spades", "Clubs"]
NAMES = ["North", "East", "South", "West"]
SEATS = range(4)
ROUNDS = 13


class Card(NamedTuple):
    face: int
    suit: int

    def __str__(self) -> str:
        return f"{FACES[self.face]} of {SUITS[self.suit]}"


Round = Sequence[Card]
"""One card from each seat."""
Game = list[Round]

PACK = [Card(number % 13, number // 13) for number in range(52)]


def leaders(values: Sequence[int]) -> list[int]:
    """The seats that have the highest value."""
    return [seat for seat, value in enumerate(values) if value == max(values)]


def scorers(cards: Round) -> list[int]:
    return leaders([card.face for card in cards])


def scores_after(rounds: Iterable[Round]) -> list[int]:
    points = [seat for cards in rounds for seat in scorers(cards)]
    return [points.count(seat) for seat in SEATS]


def named(seats: Iterable[int]) -> str:
    return ", ".join(NAMES[seat] for seat in seats)


def by_seat(values: Iterable[object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in zip(NAMES, values, strict=True))


def printout(game: Game) -> list[str]:
    """The lines that HighCard prints."""
    text = []
    for number, cards in enumerate(game, 1):
        text += [f"Round {number}: {by_seat(cards)}", f"Point to: {named(scorers(cards))}"]
    scores = scores_after(game)
    return [*text, f"Scores: {by_seat(scores)}", f"Winner: {named(leaders(scores))}"]


# Every game uses each card of the pack once. They come from fixed seeds, so that a fault which shows in one round
# out of hundreds still gets the same mark in every run.


def seated(cards: Round, seats: Sequence[int]) -> Round:
    """The same round, with its highest cards moved to these seats."""
    high = [cards[seat] for seat in scorers(cards)]
    low = [card for card in cards if card not in high]
    return [high.pop() if seat in seats else low.pop() for seat in SEATS]


def plain_rounds(pack: Sequence[Card], seed: int) -> Game:
    """Random rounds, none with a tie for the highest card."""
    random = Random(seed)
    while True:
        cards = random.sample(pack, len(pack))
        game = [cards[start : start + 4] for start in range(0, len(cards), 4)]
        if all(len(scorers(one)) == 1 for one in game):
            return game


def game_ending(scores: Sequence[int]) -> Game:
    """A game without tied rounds that ends on these scores, which add up to 13."""
    seed = int("".join(map(str, scores)))
    seats = Random(seed).sample(SEATS, ROUNDS, counts=scores)
    return [seated(cards, [seat]) for cards, seat in zip(plain_rounds(PACK, seed), seats, strict=True)]


def game_that_all_win() -> Game:
    sevens = [card for card in PACK if FACES[card.face] == "7"]
    rounds = plain_rounds([card for card in PACK if card not in sevens], 0)
    return [sevens, *(seated(cards, [number % 4]) for number, cards in enumerate(rounds))]


def ladder(turn: int) -> Game:
    """Each face against three of the face just below it: 2 against aces, 3 against 2s, and so on."""
    game = []
    for face in range(ROUNDS):
        suit, next_suit = (face + turn) % 4, (face + turn + 1) % 4 if face < 12 else turn % 4
        cards = [Card((face + 1) % 13, next_suit), *(Card(face, other) for other in SEATS if other != suit)]
        game.append(seated(cards, [(face + turn) % 4]) if face < 12 else cards)
    return game


def tied_games(count: int) -> list[Game]:
    """Games full of ties, for every choice of two, three and four seats."""
    # Each shape spends three faces on three rounds; "c" is the highest of them.
    shapes = ["ccba ccba bbaa", "ccca bbba cbaa", "cccc bbba baaa", "ccbb ccaa bbaa"]
    seats = {size: cycle(combinations(SEATS, size)) for size in range(1, 5)}
    random, games = Random(0), []
    for _ in range(count):
        faces, game = random.sample(range(1, 13), 12), []
        for index, shape in enumerate(shapes):
            three = dict(zip("abc", sorted(faces[3 * index : 3 * index + 3]), strict=True))
            suits = {letter: random.sample(range(4), 4) for letter in three}
            game += [[Card(three[letter], suits[letter].pop()) for letter in word] for word in shape.split()]
        game.insert(random.randrange(1, 12), [card for card in PACK if card.face == 0])
        games.append([seated(cards, next(seats[len(scorers(cards))])) for cards in game])
    return games
