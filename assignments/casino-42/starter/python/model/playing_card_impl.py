from model.interfaces import PlayingCard


class PlayingCardImpl(PlayingCard):
    # Add an __init__ of your choice, __eq__, __hash__ and __str__.

    def get_suit(self) -> PlayingCard.Suit:
        raise NotImplementedError("get_suit is not written yet")

    def get_value(self) -> PlayingCard.Value:
        raise NotImplementedError("get_value is not written yet")

    def get_score(self) -> int:
        raise NotImplementedError("get_score is not written yet")
