from model.interfaces import PlayingCard

SCORES = {
    PlayingCard.Value.EIGHT: 8,
    PlayingCard.Value.NINE: 9,
    PlayingCard.Value.TEN: 10,
    PlayingCard.Value.JACK: 10,
    PlayingCard.Value.QUEEN: 10,
    PlayingCard.Value.KING: 10,
    PlayingCard.Value.ACE: 11,
}


class PlayingCardImpl(PlayingCard):
    def __init__(self, suit: PlayingCard.Suit, value: PlayingCard.Value) -> None:
        self._suit = suit
        self._value = value

    def get_suit(self) -> PlayingCard.Suit:
        return self._suit

    def get_value(self) -> PlayingCard.Value:
        return self._value

    def get_score(self) -> int:
        return SCORES[self._value]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlayingCard) and self._suit == other.get_suit() and self._value == other.get_value()

    def __hash__(self) -> int:
        return hash((self._suit, self._value))

    def __str__(self) -> str:
        return f"Suit: {self._suit.name.title()}, Value: {self._value.name.title()}, Score: {self.get_score()}"
