from collections import deque
from collections.abc import Collection

from view.interfaces import GameEngineCallback

from model.interfaces import GameEngine, Player, PlayingCard


class GameEngineImpl(GameEngine):
    # Add an __init__ that sets up the players, the callbacks and the deck.

    def add_player(self, player: Player) -> None:
        raise NotImplementedError("add_player is not written yet")

    def get_player(self, player_id: str) -> Player | None:
        raise NotImplementedError("get_player is not written yet")

    def remove_player(self, player: Player) -> bool:
        raise NotImplementedError("remove_player is not written yet")

    def get_all_players(self) -> Collection[Player]:
        raise NotImplementedError("get_all_players is not written yet")

    def place_bet(self, player: Player, bet: int) -> bool:
        raise NotImplementedError("place_bet is not written yet")

    def deal_player(self, player: Player, delay: int) -> None:
        raise NotImplementedError("deal_player is not written yet")

    def deal_house(self, delay: int) -> None:
        raise NotImplementedError("deal_house is not written yet")

    def apply_win_loss(self, player: Player, house_result: int) -> None:
        raise NotImplementedError("apply_win_loss is not written yet")

    def add_game_engine_callback(self, callback: GameEngineCallback) -> None:
        raise NotImplementedError("add_game_engine_callback is not written yet")

    def remove_game_engine_callback(self, callback: GameEngineCallback) -> bool:
        raise NotImplementedError("remove_game_engine_callback is not written yet")

    def get_shuffled_half_deck(self) -> deque[PlayingCard]:
        raise NotImplementedError("get_shuffled_half_deck is not written yet")
