import bisect
import random
import time
from collections import deque

from model.interfaces import GameEngine, Player, PlayingCard

SCORES = {
    PlayingCard.Value.EIGHT: 8,
    PlayingCard.Value.NINE: 9,
    PlayingCard.Value.TEN: 10,
    PlayingCard.Value.JACK: 10,
    PlayingCard.Value.QUEEN: 10,
    PlayingCard.Value.KING: 10,
    PlayingCard.Value.ACE: 11,
}


class PlayingCardImpl(PlayingCard):
    def __init__(self, suit: PlayingCard.Suit, value: PlayingCard.Value) -> None:
        self._suit = suit
        self._value = value

    def get_suit(self) -> PlayingCard.Suit:
        return self._suit

    def get_value(self) -> PlayingCard.Value:
        return self._value

    def get_score(self) -> int:
        return SCORES[self._value]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PlayingCard) and self._suit == other.get_suit() and self._value == other.get_value()

    def __hash__(self) -> int:
        return hash((self._suit, self._value))

    def __str__(self) -> str:
        return f"Suit: {self._suit.name.title()}, Value: {self._value.name.title()}, Score: {self.get_score()}"


class SimplePlayer(Player):
    def __init__(self, player_id: str, name: str, points: int) -> None:
        self._id = player_id
        self._name = name
        self._points = points
        self._bet = 0
        self._result = 0

    def get_player_id(self) -> str:
        return self._id

    def get_player_name(self) -> str:
        return self._name

    def set_player_name(self, player_name: str) -> None:
        self._name = player_name

    def get_points(self) -> int:
        return self._points

    def set_points(self, points: int) -> None:
        self._points = points

    def set_bet(self, bet: int) -> bool:
        if not 0 < bet <= self._points:
            return False
        self._bet = bet
        return True

    def get_bet(self) -> int:
        return self._bet

    def reset_bet(self) -> None:
        self._bet = 0

    def get_result(self) -> int:
        return self._result

    def set_result(self, result: int) -> None:
        self._result = result

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Player) and self._id == other.get_player_id()

    def __hash__(self) -> int:
        return hash(self._id)

    def __lt__(self, other: Player) -> bool:
        return self._id < other.get_player_id()

    def __str__(self) -> str:
        return (
            f"Player: id={self._id}, name={self._name}, bet={self._bet}, points={self._points}, "
            f"RESULT .. {self._result}"
        )


class _Seat:
    """Tells the callbacks about one hand."""

    def __init__(self, engine, callbacks):
        self._engine, self._callbacks = engine, callbacks

    def play(self, draw, delay):
        cards = []
        while sum(card.get_score() for card in cards) < GameEngine.BUST_LEVEL:
            cards.append(draw())
        bust = sum(card.get_score() for card in cards) > GameEngine.BUST_LEVEL
        for card in cards:
            time.sleep(delay / 1000)
            for callback in self._callbacks:
                self._show(callback, card, bust and card is cards[-1])
        return sum(card.get_score() for card in cards[: len(cards) - bust])


class _PlayerSeat(_Seat):
    def __init__(self, engine, callbacks, player):
        super().__init__(engine, callbacks)
        self._player = player

    def _show(self, callback, card, bust):
        (callback.bust_card if bust else callback.next_card)(self._player, card, self._engine)


class _HouseSeat(_Seat):
    def _show(self, callback, card, bust):
        (callback.house_bust_card if bust else callback.next_house_card)(card, self._engine)


class GameEngineImpl(GameEngine):
    def __init__(self):
        self._players, self._callbacks, self._deck = [], [], deque()
        self._random = random.Random()

    def add_player(self, player):
        self.remove_player(player)
        bisect.insort(self._players, player)

    def get_player(self, player_id):
        for player in self._players:
            if player.get_player_id() == player_id:
                return player
        return None

    def remove_player(self, player):
        if player in self._players:
            self._players.remove(player)
            return True
        return False

    def get_all_players(self):
        return self._players[:]

    def place_bet(self, player, bet):
        return player.set_bet(bet)

    def deal_player(self, player, delay):
        if delay < 0 or delay > 1000:
            raise ValueError("bad delay")
        player.set_result(_PlayerSeat(self, self._callbacks, player).play(self._draw, delay))
        for callback in self._callbacks:
            callback.result(player, player.get_result(), self)

    def deal_house(self, delay):
        if delay < 0:
            raise ValueError("bad delay")
        result = _HouseSeat(self, self._callbacks).play(self._draw, delay)
        for player in self._players:
            self.apply_win_loss(player, result)
        for callback in self._callbacks:
            callback.house_result(result, self)
        for player in self._players:
            player.reset_bet()

    def apply_win_loss(self, player, house_result):
        if player.get_result() > house_result:
            player.set_points(player.get_points() + player.get_bet())
        if player.get_result() < house_result:
            player.set_points(player.get_points() - player.get_bet())

    def add_game_engine_callback(self, callback):
        self._callbacks.append(callback)

    def remove_game_engine_callback(self, callback):
        present = callback in self._callbacks
        if present:
            self._callbacks.remove(callback)
        return present

    def get_shuffled_half_deck(self):
        cards = [PlayingCardImpl(suit, value) for suit in PlayingCard.Suit for value in PlayingCard.Value]
        self._random.shuffle(cards)
        return deque(cards)

    def _draw(self):
        self._deck = self._deck or self.get_shuffled_half_deck()
        return self._deck.popleft()
