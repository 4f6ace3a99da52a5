"""Each class extends one of Python's own, and the game prints its rounds as they end."""

import random
import time

random.seed(int(time.time()))


class Card(int):
    def get_face_value(self):
        return self % 13

    def get_suit(self):
        return self // 13

    def __repr__(self):
        face = ["A", *range(2, 11), *"JQK"][self % 13]
        return str(face) + " of " + ["Hearts", "Diamonds", "Spades", "Clubs"][self // 13]


class Cards(list):
    def __init__(self, full_pack):
        super().__init__(Card(number) for number in range(52) if full_pack)

    def get_top_card(self):
        if self:
            return self.pop(0)
        return None

    def add_top_card(self, card):
        self.insert(0, card)

    def shuffle(self):
        self.sort(key=lambda _: random.random())


class Player(Cards):
    def __init__(self, name):
        super().__init__(False)
        self.name = name

    def get_name(self):
        return self.name

    add = Cards.add_top_card
    play_card = Cards.get_top_card


class ScoreCard(dict):
    def __init__(self, players):
        super().__init__((number, 0) for number in range(players))

    def get_score(self, player_no):
        return self[player_no]

    def update(self, player_no, amount):
        self[player_no] += amount

    def get_winners(self):
        return tuple(number for number in self if self[number] == max(self.values()))


class CardGame:
    def __init__(self, p1, p2, p3, p4):
        self.players = (p1, p2, p3, p4)
        self.init_game()

    def init_game(self):
        pack = Cards(True)
        pack.shuffle()
        for seat, player in enumerate(self.players):
            player[:] = pack[seat::4]
        self.scores, self.table, self.round = ScoreCard(4), [], 0

    def play_turn(self, player, card):
        if self.is_game_over() or not self.is_turn_of(player):
            print("Wait for your turn,", player.name)
            return False
        self.table.append((player.name, card))
        if len(self.table) == 4:
            self._update_scores()
        return True

    def _update_scores(self):
        self.round += 1
        print(f"Round {self.round}:", ", ".join(f"{name} {card!r}" for name, card in self.table))
        top = max(card.get_face_value() for _, card in self.table)
        seats = [seat for seat in range(4) if self.table[seat][1].get_face_value() == top]
        for seat in seats:
            self.scores.update(seat, 1)
        print("Point to:", ", ".join(map(self.get_name, seats)))
        self.table.clear()
        time.sleep(1)

    def is_turn_of(self, player):
        return player is self.players[len(self.table)]

    def is_game_over(self):
        return self.round >= 13

    def get_score(self, player_no):
        return self.scores[player_no]

    def get_name(self, player_no):
        return self.players[player_no].name

    def get_round_no(self):
        return self.round

    def get_turn_of_player_no(self):
        return len(self.table)

    def get_winners(self):
        return tuple(self.players[seat] for seat in self.scores.get_winners())
