import itertools
import secrets
import time
from collections import deque

from model.interfaces import GameEngine, PlayingCard
from model.playing_card_impl import PlayingCardImpl


def shuffled():
    left = [PlayingCardImpl(*pair) for pair in itertools.product(PlayingCard.Suit, PlayingCard.Value)]
    return deque(left.pop(secrets.randbelow(len(left))) for _ in range(PlayingCard.DECK_SIZE))


def endless_cards():
    while True:
        yield from shuffled()


class Hand:
    """Yields each card with whether it busts, and keeps the total of those that count."""

    def __init__(self, cards, delay):
        self._cards, self._delay, self._total = cards, delay, 0

    @property
    def total(self):
        return self._total

    def __iter__(self):
        for card in self._cards:
            bust = self._total + card.get_score() > GameEngine.BUST_LEVEL
            self._total += 0 if bust else card.get_score()
            yield card, bust
            if bust or self._total == GameEngine.BUST_LEVEL:
                return
            time.sleep(self._delay / 1e3)
