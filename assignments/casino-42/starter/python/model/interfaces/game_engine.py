from __future__ import annotations

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Collection
from typing import TYPE_CHECKING

from .player import Player
from .playing_card import PlayingCard

if TYPE_CHECKING:
    from view.interfaces import GameEngineCallback


class GameEngine(ABC):
    """Runs the game. It prints and logs nothing: it tells its callbacks what happens. A new engine has no players."""

    # A hand ends when its total is exactly this, and busts when its total passes it.
    BUST_LEVEL = 42

    @abstractmethod
    def add_player(self, player: Player) -> None:
        """Add a player. One who has the same id is replaced."""

    @abstractmethod
    def get_player(self, player_id: str) -> Player | None:
        """Return the player who was added with this id, or None if there is none."""

    @abstractmethod
    def remove_player(self, player: Player) -> bool:
        """Remove a player. Return True if the player was in the game, and False if not."""

    @abstractmethod
    def get_all_players(self) -> Collection[Player]:
        """Return every player, with or without a bet, sorted by id as strings.

        The collection is a copy or cannot be modified, so the caller cannot change the game through it. The players
        in it are the ones that were added.
        """

    @abstractmethod
    def place_bet(self, player: Player, bet: int) -> bool:
        """Place a bet for the player, with the same limits and the same answer as Player.set_bet."""

    @abstractmethod
    def deal_player(self, player: Player, delay: int) -> None:
        """Deal one hand to a player, who need not have a bet. Points do not change.

        Cards leave the deck one at a time. Whenever it is empty, even in the middle of a hand, a newly shuffled one
        takes its place. A card that keeps the total at or below 42 is announced by next_card, and at exactly 42 the
        hand ends there. A card that would take the total past 42 is announced by bust_card instead, does not count,
        and ends the hand. The total is then stored in the player, and last of all announced by result.

        The delay is the pause between one card and the next, in milliseconds. A pause before the first card or after
        the last is neither required nor wrong. Raise ValueError, before any card, if it is below 0 or above 1000.
        """

    @abstractmethod
    def deal_house(self, delay: int) -> None:
        """Deal the house's hand by the same rules, announced by next_house_card and house_bust_card.

        Then end the round, in this order: settle every player's bet with apply_win_loss, call house_result, and reset
        every bet.

        The delay is as for deal_player, but with no upper limit. Raise ValueError, before any card, if it is below 0.
        """

    @abstractmethod
    def apply_win_loss(self, player: Player, house_result: int) -> None:
        """Settle one bet, and do not reset it.

        A player whose get_result() is above the house's result gains the bet, and one below it loses the bet. A draw
        changes nothing.
        """

    @abstractmethod
    def add_game_engine_callback(self, callback: GameEngineCallback) -> None:
        """Add a callback. Each event goes to every callback, in the order in which they were added."""

    @abstractmethod
    def remove_game_engine_callback(self, callback: GameEngineCallback) -> bool:
        """Remove a callback, which hears nothing more. Return True if it was there, and False if not."""

    @abstractmethod
    def get_shuffled_half_deck(self) -> deque[PlayingCard]:
        """Return all 28 cards, in a new random order on every call."""
