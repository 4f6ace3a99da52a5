"""Classes and program in one file, with no guard. Each player keeps their own pile."""

from enum import IntEnum
from random import SystemRandom
from typing import NamedTuple

Suit = IntEnum("Suit", "Hearts Diamonds Spades Clubs", start=0)


class Card(NamedTuple):
    number: int

    def get_face_value(self):
        return self.number % 13

    def get_suit(self):
        return self.number // 13

    def __str__(self):
        return "A23456789TJQK"[self.get_face_value()].replace("T", "10") + " of " + Suit(self.get_suit()).name


class Cards:
    def __init__(self, full_pack):
        self.stack = tuple(map(Card, range(52))) if full_pack else ()
        self.shuffle()

    def get_top_card(self):
        top, self.stack = (self.stack[-1] if self.stack else None), self.stack[:-1]
        return top

    def add_top_card(self, card):
        self.stack += (card,)

    def shuffle(self):
        self.stack = tuple(SystemRandom().sample(self.stack, len(self.stack)))


class Player:
    def __init__(self, name):
        self.name = name
        self.start_again()

    def start_again(self):
        self.hand, self.pile = Cards(False), []

    def get_name(self):
        return self.name

    def add(self, card):
        self.hand.add_top_card(card)

    def play_card(self):
        return self.hand.get_top_card()


class ScoreCard:
    def __init__(self, players):
        self.players, self.entries = range(players), []

    def get_score(self, player_no):
        if player_no not in self.players:
            raise ValueError("no such player")
        return sum(amount for number, amount in self.entries if number == player_no)

    def update(self, player_no, amount):
        self.entries.append((player_no, amount))

    def get_winners(self):
        top = max(map(self.get_score, self.players))
        return [number for number in reversed(self.players) if self.get_score(number) == top]


class CardGame:
    def __init__(self, p1, p2, p3, p4):
        self.players = [p1, p2, p3, p4]
        self.init_game()

    def init_game(self):
        pack = Cards(True)
        for player in self.players:
            player.start_again()
            while len(player.hand.stack) < 13:
                player.add(pack.get_top_card())
        self.score_card = ScoreCard(4)

    def play_turn(self, player, card):
        if self.is_game_over() or not self.is_turn_of(player):
            if card is not None:
                player.add(card)  # A refused card goes back, so the player loses nothing.
            return False
        player.pile.append(card)
        if player is self.players[-1]:
            self._update_scores()
        return True

    def round_leaders(self):
        faces = [player.pile[-1].get_face_value() for player in self.players]
        return [number for number in range(4) if faces[number] == max(faces)]

    def _update_scores(self):
        for number in self.round_leaders():
            self.score_card.update(number, 1)

    def is_turn_of(self, player):
        return self.players.index(player) == self.get_turn_of_player_no()

    def is_game_over(self):
        return self.get_round_no() == 13

    def get_score(self, player_no):
        return self.score_card.get_score(player_no)

    def get_name(self, player_no):
        return self.players[player_no].get_name()

    def get_round_no(self):
        return len(self.players[-1].pile)

    def get_turn_of_player_no(self):
        return min(range(4), key=lambda number: len(self.players[number].pile))

    def get_winners(self):
        return [self.players[number] for number in self.score_card.get_winners()]


game = CardGame(*map(Player, ["North", "East", "South", "West"]))
while not game.is_game_over():
    for one in game.players:
        game.play_turn(one, one.play_card())
    print(f"Round {game.get_round_no()}:", ", ".join(f"{one.name} {one.pile[-1]}" for one in game.players))
    print("Point to:", ", ".join(map(game.get_name, game.round_leaders())))
print("Scores:", ", ".join(f"{game.get_name(number)} {game.get_score(number)}" for number in range(4)))
print("Winner:", ", ".join(one.name for one in reversed(game.get_winners())))
