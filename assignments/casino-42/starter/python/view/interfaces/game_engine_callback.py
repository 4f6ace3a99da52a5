from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from model.interfaces import GameEngine, Player, PlayingCard


class GameEngineCallback(ABC):
    """Is told what happens in a game. The last argument of each method is the engine that calls it."""

    @abstractmethod
    def next_card(self, player: Player, card: PlayingCard, engine: GameEngine) -> None:
        """A player was dealt a card that counts, which includes one that makes exactly 42."""

    @abstractmethod
    def bust_card(self, player: Player, card: PlayingCard, engine: GameEngine) -> None:
        """A player was dealt a card that passes 42. This is called instead of next_card."""

    @abstractmethod
    def result(self, player: Player, result: int, engine: GameEngine) -> None:
        """A player's hand is over. The result is already stored in the player."""

    @abstractmethod
    def next_house_card(self, card: PlayingCard, engine: GameEngine) -> None:
        """The house was dealt a card that counts, which includes one that makes exactly 42."""

    @abstractmethod
    def house_bust_card(self, card: PlayingCard, engine: GameEngine) -> None:
        """The house was dealt a card that passes 42. This is called instead of next_house_card."""

    @abstractmethod
    def house_result(self, result: int, engine: GameEngine) -> None:
        """The house's hand is over. Every bet is settled, and none is reset yet."""
