import random
import threading
import time

from model.interfaces import GameEngine, PlayingCard
from model.playing_card_impl import PlayingCardImpl


class GameEngineImpl(GameEngine):
    """Deals on other threads, one hand after another, so that a window would never freeze."""

    def __init__(self):
        self._players = {}
        self._callbacks = []
        self._deck = []
        self._latest_deal = None

    def add_player(self, player):
        self._players[player.get_player_id()] = player

    def get_player(self, player_id):
        return self._players.get(player_id)

    def remove_player(self, player):
        return bool(self._players.pop(player.get_player_id(), False))

    def get_all_players(self):
        return tuple(sorted(self._players.values()))

    def place_bet(self, player, bet):
        return player.set_bet(bet)

    def deal_player(self, player, delay):
        if delay not in range(1001):
            raise ValueError("delay out of range")
        self._begin(self._play_player, player, delay)

    def deal_house(self, delay):
        if delay < 0:
            raise ValueError("delay out of range")
        self._begin(self._play_house, delay)

    def apply_win_loss(self, player, house_result):
        sign = (player.get_result() > house_result) - (player.get_result() < house_result)
        player.set_points(player.get_points() + sign * player.get_bet())

    def add_game_engine_callback(self, callback):
        self._callbacks = [*self._callbacks, callback]

    def remove_game_engine_callback(self, callback):
        before, self._callbacks = self._callbacks, [other for other in self._callbacks if other is not callback]
        return len(before) > len(self._callbacks)

    def get_shuffled_half_deck(self):
        cards = [PlayingCardImpl(suit, value) for value in PlayingCard.Value for suit in PlayingCard.Suit]
        return random.sample(cards, PlayingCard.DECK_SIZE)

    def _begin(self, work, *arguments):
        previous = self._latest_deal

        def in_turn():
            if previous:
                previous.join()
            work(*arguments)

        self._latest_deal = threading.Thread(target=in_turn)
        self._latest_deal.start()

    def _play_player(self, player, delay):
        player.set_result(self._deal(delay, "next_card", "bust_card", player))
        self._tell("result", player, player.get_result())

    def _play_house(self, delay):
        result = self._deal(delay, "next_house_card", "house_bust_card")
        for player in self.get_all_players():
            self.apply_win_loss(player, result)
        self._tell("house_result", result)
        for player in self.get_all_players():
            player.reset_bet()

    def _deal(self, delay, on_card, on_bust, *player):
        total = 0
        while True:
            self._deck = self._deck or self.get_shuffled_half_deck()
            card = self._deck.pop()
            if total + card.get_score() > self.BUST_LEVEL:
                self._tell(on_bust, *player, card)
                return total
            self._tell(on_card, *player, card)
            total += card.get_score()
            if total == self.BUST_LEVEL:
                return total
            time.sleep(delay / 1000)

    def _tell(self, event, *arguments):
        for callback in self._callbacks:
            getattr(callback, event)(*arguments, self)
