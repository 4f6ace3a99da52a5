from abc import ABC, abstractmethod


class Player(ABC):
    """Someone who plays against the house. A new player has a bet of 0 and a result of 0.

    A player also has these special methods:

    __eq__    True for a player with the same id, and not for anything else, None included.
    __hash__  Worked out from the id alone, so equal players have equal hashes.
    __lt__    Orders players by id, as strings: "10" comes before "9".
    __str__   Text of exactly this form: Player: id=1, name=Ada, bet=100, points=900, RESULT .. 38
    """

    @abstractmethod
    def get_player_id(self) -> str:
        """Return the id, which may be any text and never changes."""

    @abstractmethod
    def get_player_name(self) -> str:
        """Return the name. Two players may share one."""

    @abstractmethod
    def set_player_name(self, player_name: str) -> None:
        """Change the name."""

    @abstractmethod
    def get_points(self) -> int:
        """Return the points that the player has now."""

    @abstractmethod
    def set_points(self, points: int) -> None:
        """Replace the points."""

    @abstractmethod
    def set_bet(self, bet: int) -> bool:
        """Place a bet, in place of any earlier one. It never changes the points.

        Return True if the bet is above 0 and no more than the player's points. Any other bet is not placed, and gives
        False; whether an earlier bet then stays or goes back to 0 is up to you.
        """

    @abstractmethod
    def get_bet(self) -> int:
        """Return the bet, or 0 if there is none."""

    @abstractmethod
    def reset_bet(self) -> None:
        """Put the bet back to 0."""

    @abstractmethod
    def get_result(self) -> int:
        """Return the result of the player's latest hand."""

    @abstractmethod
    def set_result(self, result: int) -> None:
        """Store the result of a hand."""
