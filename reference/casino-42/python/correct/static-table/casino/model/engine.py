from collections import deque
from random import shuffle
from time import sleep

from .card import PlayingCardImpl
from .interfaces import GameEngine, PlayingCard


class GameEngineImpl(GameEngine):
    """One table for the whole program, with a new deck for every round. No lambda p: p.get_bet() here."""

    _players = set()  # noqa: RUF012
    _callbacks = deque()  # noqa: RUF012
    _deck = deque()  # noqa: RUF012

    def add_player(self, player):
        self._players.discard(player)
        self._players.add(player)

    def get_player(self, player_id):
        return next((player for player in self._players if player.get_player_id() == player_id), None)

    def remove_player(self, player):
        present = player in self._players
        self._players.discard(player)
        return present

    def get_all_players(self):
        return sorted(self._players)

    def place_bet(self, player, bet):
        return player in self._players and player.set_bet(bet)

    def deal_player(self, player, delay):
        if not 0 <= delay <= 1000:
            raise ValueError("lambda: the delay is from 0 to 1000")
        player.set_result(self.__deal(player, 0, delay))
        for callback in self._callbacks:
            callback.result(player=player, result=player.get_result(), engine=self)

    def deal_house(self, delay):
        if delay < 0:
            raise ValueError("the delay is from 0 up")
        result = self.__deal(None, 0, delay)
        for player in self._players:
            self.apply_win_loss(player, result)
        for callback in self._callbacks:
            callback.house_result(result, engine=self)
        for player in self._players:
            player.reset_bet()
        self._deck.clear()

    def __deal(self, player, total, delay):
        """Deal one card, and call itself for the rest of the hand."""
        if not self._deck:
            self._deck.extend(self.get_shuffled_half_deck())
        card = self._deck.pop()
        reached = total + card.get_score()
        for callback in self._callbacks:
            if player:
                (callback.bust_card if reached > 42 else callback.next_card)(player, card, self)
            else:
                (callback.house_bust_card if reached > 42 else callback.next_house_card)(card, self)
        sleep(delay * 0.001)
        if reached < 42:
            return self.__deal(player, reached, delay)
        return total if reached > 42 else reached

    def apply_win_loss(self, player, house_result):
        if player.get_result() != house_result:
            change = player.get_bet() if player.get_result() > house_result else -player.get_bet()
            player.set_points(player.get_points() + change)

    def add_game_engine_callback(self, callback):
        self._callbacks.append(callback)

    def remove_game_engine_callback(self, callback):
        try:
            self._callbacks.remove(callback)
        except ValueError:
            return False
        return True

    @staticmethod
    def get_shuffled_half_deck():
        cards = deque(PlayingCardImpl(suit, value) for suit in PlayingCard.Suit for value in PlayingCard.Value)
        shuffle(cards)
        return cards
