import secrets
from collections import deque
from dataclasses import dataclass


@dataclass(frozen=True)
class Card:
    number: int

    def get_face_value(self):
        return self.number % 13

    def get_suit(self):
        return self.number // 13

    def __str__(self):
        face = {0: "A", 10: "J", 11: "Q", 12: "K"}.get(self.get_face_value(), self.get_face_value() + 1)
        return f"{face} of {('Hearts', 'Diamonds', 'Spades', 'Clubs')[self.get_suit()]}"


class Cards:
    """The top is on the left."""

    def __init__(self, full_pack=False):
        self.cards = deque(map(Card, range(52 * full_pack)))

    def get_top_card(self):
        try:
            return self.cards.popleft()
        except IndexError:
            return None

    def add_top_card(self, card):
        self.cards.appendleft(card)

    def shuffle(self):
        for last in range(len(self.cards) - 1, 0, -1):
            other = secrets.randbelow(last + 1)
            self.cards[last], self.cards[other] = self.cards[other], self.cards[last]
