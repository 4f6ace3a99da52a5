import time
from random import Random

from cardgame.card import Card


class Cards:
    """Holds only numbers, so each card that comes out is a new object."""

    def __init__(self, full_pack):
        self.numbers = list(range(52)) if full_pack else []

    def __len__(self):
        return len(self.numbers)

    def get_top_card(self):
        return Card(self.numbers.pop()) if len(self) else None

    def add_top_card(self, card):
        self.numbers.append(13 * card.suit + card.face)

    def shuffle(self):
        generator, left, self.numbers = Random(int(time.time())), self.numbers, []
        while left:
            self.numbers.append(left.pop(generator.randint(0, len(left) - 1)))
