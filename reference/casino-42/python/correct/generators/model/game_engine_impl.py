from types import MappingProxyType

from model import dealing
from model.interfaces import GameEngine


class GameEngineImpl(GameEngine):
    def __init__(self):
        self._players = {}
        self._callbacks = {}
        self._cards = dealing.endless_cards()

    def add_player(self, player):
        self._players = dict(sorted({**self._players, player.get_player_id(): player}.items()))

    def get_player(self, player_id):
        return self._players.get(player_id)

    def remove_player(self, player):
        return self._players.pop(player.get_player_id(), None) is not None

    def get_all_players(self):
        return MappingProxyType(self._players).values()

    def place_bet(self, player, bet):
        return player.set_bet(bet)

    def deal_player(self, player, delay):
        hand = self._new_hand(delay, longest=1000)
        for card, bust in hand:
            for callback in () if bust else self._callbacks:
                callback.next_card(player, card, self)
        player.set_result(hand.total)
        for callback in self._callbacks:  # Each hears of the bust card and the result before the next does.
            if bust:
                callback.bust_card(player, card, self)
            callback.result(player, hand.total, self)

    def deal_house(self, delay):
        hand = self._new_hand(delay)
        for card, bust in hand:
            for callback in self._callbacks:
                (callback.house_bust_card if bust else callback.next_house_card)(card, self)
        for player in self.get_all_players():
            self.apply_win_loss(player, hand.total)
        for callback in self._callbacks:
            callback.house_result(hand.total, self)
        for player in self.get_all_players():
            player.reset_bet()

    def apply_win_loss(self, player, house_result):
        lead = max(-1, min(1, player.get_result() - house_result))
        player.set_points(player.get_points() + lead * player.get_bet())

    def add_game_engine_callback(self, callback):
        self._callbacks[callback] = True

    def remove_game_engine_callback(self, callback):
        return self._callbacks.pop(callback, False)

    def get_shuffled_half_deck(self):
        return dealing.shuffled()

    def _new_hand(self, delay, longest=float("inf")):
        if not 0 <= delay <= longest:
            raise ValueError(delay)
        return dealing.Hand(self._cards, delay)
