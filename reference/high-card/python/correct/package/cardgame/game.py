from collections import Counter

from .cards import Cards


class Player:
    def __init__(self, name):
        self.name, self.hand = name, Cards()

    def get_name(self):
        return self.name

    def add(self, card):
        self.hand.add_top_card(card)

    def play_card(self):
        return self.hand.get_top_card()


class ScoreCard:
    def __init__(self, players):
        self.scores = Counter(dict.fromkeys(range(players), 0))

    def get_score(self, player_no):
        return self.scores[player_no]

    def update(self, player_no, amount):
        self.scores[player_no] += amount

    def get_winners(self):
        return {number for number, score in self.scores.items() if score == max(self.scores.values())}


class CardGame:
    def __init__(self, *players):
        self.players = players
        self.init_game()

    def init_game(self):
        pack = Cards(full_pack=True)
        pack.shuffle()
        for player in self.players:
            player.hand = Cards()
        for player in self.players * 13:
            player.add(pack.get_top_card())
        self.played, self.score_card = [], ScoreCard(4)

    def play_turn(self, player, card):
        if not self.is_turn_of(player):
            return False
        self.played.append(card)
        if len(self.played) % 4 == 0:
            self.__update_scores()
        return True

    def __update_scores(self):
        faces = [card.get_face_value() for card in self.played[-4:]]
        for number in range(4):
            self.score_card.update(number, int(faces[number] == max(faces)))

    def is_turn_of(self, player):
        return not self.is_game_over() and player is self.players[self.get_turn_of_player_no()]

    def is_game_over(self):
        return len(self.played) == 52

    def get_score(self, player_no):
        return self.score_card.get_score(player_no)

    def get_name(self, player_no):
        return self.players[player_no].name

    def get_round_no(self):
        return len(self.played) // 4

    def get_turn_of_player_no(self):
        return len(self.played) % 4

    def get_winners(self):
        return {self.players[number] for number in self.score_card.get_winners()}
