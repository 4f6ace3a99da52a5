from abc import ABC, abstractmethod
from enum import Enum, auto


class PlayingCard(ABC):
    """One card of the deck. It never changes.

    A card also has these special methods:

    __eq__    True for a card of the same suit and value, and not for anything else, None included.
    __hash__  Worked out from the suit and the value, so equal cards have equal hashes.
    __str__   Text of exactly this form: Suit: Clubs, Value: Ten, Score: 10
    """

    class Suit(Enum):
        HEARTS = auto()
        SPADES = auto()
        CLUBS = auto()
        DIAMONDS = auto()

    class Value(Enum):
        EIGHT = auto()
        NINE = auto()
        TEN = auto()
        JACK = auto()
        QUEEN = auto()
        KING = auto()
        ACE = auto()

    # A deck holds one card of each value in each suit.
    DECK_SIZE = 28

    @abstractmethod
    def get_suit(self) -> Suit:
        """Return the card's suit."""

    @abstractmethod
    def get_value(self) -> Value:
        """Return the card's value."""

    @abstractmethod
    def get_score(self) -> int:
        """Return 8, 9 or 10 for those values, 10 for a jack, queen or king, and 11 for an ace."""
