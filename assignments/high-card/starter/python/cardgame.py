"""The classes of the high-card game."""


class Card:
    """One playing card."""

    # TODO: the constructor, get_face_value, get_suit and __str__.


class Cards:
    """A pack, a hand or a pile."""

    # TODO: the constructor, get_top_card, add_top_card and shuffle.


class Player:
    """Someone with a name and a hand of cards."""

    # TODO: the constructor, get_name, add and play_card.


class ScoreCard:
    """The scores of players who are numbered from 0."""

    # TODO: the constructor, get_score, update and get_winners.


class CardGame:
    """The rules of the game."""

    # TODO: the constructor, and the methods that the handout lists.
