import random
import time
from collections import deque
from collections.abc import Collection

from view.interfaces import GameEngineCallback

from model.interfaces import GameEngine, Player, PlayingCard
from model.playing_card_impl import PlayingCardImpl

LONGEST_PLAYER_DELAY = 1000


class GameEngineImpl(GameEngine):
    def __init__(self) -> None:
        self._players: dict[str, Player] = {}
        self._callbacks: list[GameEngineCallback] = []
        self._deck = self.get_shuffled_half_deck()

    def add_player(self, player: Player) -> None:
        self._players[player.get_player_id()] = player

    def get_player(self, player_id: str) -> Player | None:
        return self._players.get(player_id)

    def remove_player(self, player: Player) -> bool:
        return self._players.pop(player.get_player_id(), None) is not None

    def get_all_players(self) -> Collection[Player]:
        return [self._players[player_id] for player_id in sorted(self._players)]

    def place_bet(self, player: Player, bet: int) -> bool:
        return player.set_bet(bet)

    def deal_player(self, player: Player, delay: int) -> None:
        if delay > LONGEST_PLAYER_DELAY:
            raise ValueError(f"The delay is too long: {delay}")
        result = self._deal_hand(player, delay)
        player.set_result(result)
        for callback in self._callbacks:
            callback.result(player, result, self)

    def deal_house(self, delay: int) -> None:
        house_result = self._deal_hand(None, delay)
        for player in self._players.values():
            self.apply_win_loss(player, house_result)
        for callback in self._callbacks:
            callback.house_result(house_result, self)
        for player in self._players.values():
            player.reset_bet()

    def apply_win_loss(self, player: Player, house_result: int) -> None:
        if player.get_result() > house_result:
            player.set_points(player.get_points() + player.get_bet())
        elif player.get_result() < house_result:
            player.set_points(player.get_points() - player.get_bet())

    def add_game_engine_callback(self, callback: GameEngineCallback) -> None:
        self._callbacks.append(callback)

    def remove_game_engine_callback(self, callback: GameEngineCallback) -> bool:
        if callback not in self._callbacks:
            return False
        self._callbacks.remove(callback)
        return True

    def get_shuffled_half_deck(self) -> deque[PlayingCard]:
        cards = [PlayingCardImpl(suit, value) for suit in PlayingCard.Suit for value in PlayingCard.Value]
        random.shuffle(cards)
        return deque(cards)

    def _deal_hand(self, player: Player | None, delay: int) -> int:
        """Deal to a player, or to the house if that is None. Return the total without the bust card."""
        if delay < 0:
            raise ValueError(f"The delay is negative: {delay}")
        total = 0
        while total < self.BUST_LEVEL:
            time.sleep(delay / 1000)
            card = self._draw_card()
            if total + card.get_score() > self.BUST_LEVEL:
                self._announce_bust(player, card)
                break
            total += card.get_score()
            self._announce_card(player, card)
        return total

    def _draw_card(self) -> PlayingCard:
        if not self._deck:
            self._deck = self.get_shuffled_half_deck()
        return self._deck.popleft()

    def _announce_card(self, player: Player | None, card: PlayingCard) -> None:
        for callback in self._callbacks:
            if player is None:
                callback.next_house_card(card, self)
            else:
                callback.next_card(player, card, self)

    def _announce_bust(self, player: Player | None, card: PlayingCard) -> None:
        for callback in self._callbacks:
            if player is None:
                callback.house_bust_card(card, self)
            else:
                callback.bust_card(player, card, self)
