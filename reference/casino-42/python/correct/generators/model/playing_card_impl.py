from dataclasses import dataclass

from model.interfaces import PlayingCard


@dataclass(frozen=True)
class PlayingCardImpl(PlayingCard):
    _suit: PlayingCard.Suit
    _value: PlayingCard.Value

    def get_suit(self):
        return self._suit

    def get_value(self):
        return self._value

    def get_score(self):
        return {"EIGHT": 8, "NINE": 9, "ACE": 11}.get(self._value.name, 10)

    def __repr__(self):
        suit, value = self._suit.name.capitalize(), self._value.name.capitalize()
        return f"Suit: {suit}, Value: {value}, Score: {self.get_score()}"
