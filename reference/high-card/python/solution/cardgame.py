"""The classes of the high-card game. They print nothing, so any kind of program can be built on them."""

import random

FACES = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"]
SUITS = ["Hearts", "Diamonds", "Spades", "Clubs"]
PACK_SIZE = 52
ROUNDS = 13


class Card:
    """One playing card. It never changes."""

    def __init__(self, card_no):
        self._face_value = card_no % len(FACES)
        self._suit = card_no // len(FACES)

    def get_face_value(self):
        return self._face_value

    def get_suit(self):
        return self._suit

    def __str__(self):
        return f"{FACES[self._face_value]} of {SUITS[self._suit]}"


class Cards:
    """A pack, a hand or a pile. The top card is the last in the list."""

    def __init__(self, full_pack):
        self._cards = [Card(card_no) for card_no in range(PACK_SIZE)] if full_pack else []

    def get_top_card(self):
        """Remove and return the top card, or return None if there is none."""
        return self._cards.pop() if self._cards else None

    def add_top_card(self, card):
        self._cards.append(card)

    def shuffle(self):
        random.shuffle(self._cards)


class Player:
    """Someone with a name and a hand of cards."""

    def __init__(self, name):
        self._name = name
        self._hand = Cards(False)

    def get_name(self):
        return self._name

    def add(self, card):
        self._hand.add_top_card(card)

    def play_card(self):
        """Remove and return the top card of the hand, or return None if there is none."""
        return self._hand.get_top_card()

    def empty_hand(self):
        self._hand = Cards(False)


class ScoreCard:
    """The scores of players who are numbered from 0."""

    def __init__(self, players):
        self._scores = [0] * players

    def get_score(self, player_no):
        return self._scores[player_no]

    def update(self, player_no, amount):
        self._scores[player_no] += amount

    def get_winners(self):
        """The numbers of all the players on the top score."""
        top = max(self._scores)
        return [player_no for player_no, score in enumerate(self._scores) if score == top]


class CardGame:
    """The rules of the game."""

    def __init__(self, p1, p2, p3, p4):
        self._players = [p1, p2, p3, p4]
        self.init_game()

    def init_game(self):
        pack = Cards(True)
        pack.shuffle()
        for player in self._players:
            player.empty_hand()
            for _ in range(ROUNDS):
                player.add(pack.get_top_card())
        self._piles = [Cards(False) for _ in self._players]
        self._score_card = ScoreCard(len(self._players))
        self._round_no = 0
        self._turn = 0

    def play_turn(self, player, card):
        """Return False, and change nothing, if the game is over or it is another player's turn."""
        if self.is_game_over() or not self.is_turn_of(player):
            return False
        self._piles[self._turn].add_top_card(card)
        self._turn += 1
        if self._turn == len(self._players):
            self._update_scores()
            self._turn = 0
            self._round_no += 1
        return True

    def is_turn_of(self, player):
        return self._players[self._turn] is player

    def is_game_over(self):
        return self._round_no == ROUNDS

    def get_score(self, player_no):
        return self._score_card.get_score(player_no)

    def get_name(self, player_no):
        return self._players[player_no].get_name()

    def get_round_no(self):
        return self._round_no

    def get_turn_of_player_no(self):
        return self._turn

    def get_winners(self):
        return [self._players[player_no] for player_no in self._score_card.get_winners()]

    def _update_scores(self):
        """Take the top card of each pile, and give a point for each of the highest."""
        faces = [pile.get_top_card().get_face_value() for pile in self._piles]
        for player_no, face in enumerate(faces):
            if face == max(faces):
                self._score_card.update(player_no, 1)
