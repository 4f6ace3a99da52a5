from cardgame.cards import Cards
from cardgame.player import Player
from cardgame.score_card import ScoreCard


class CardGame:
    """Keeps the leaders of a round up to date as the cards come."""

    def __init__(self, p1: Player, p2: Player, p3: Player, p4: Player):
        self.players = [p1, p2, p3, p4]
        self.init_game()

    def init_game(self):
        for player in self.players:
            while player.play_card() is not None:
                pass
        pack = Cards(True)
        pack.shuffle()
        while len(pack):
            self.players[len(pack) % 4].add(pack.get_top_card())
        self.score_card, self.turns, self.best, self.leaders = ScoreCard(4), 0, None, []

    def play_turn(self, player, card):
        if self.is_game_over() or not self.is_turn_of(player):
            return False
        seat = self.get_turn_of_player_no()
        if seat == 0 or card > self.best:
            self.best, self.leaders = card, []
        if card == self.best:
            self.leaders.append(seat)
        self.turns += 1
        if seat == 3:
            self._update_scores()
        return True

    def _update_scores(self):
        for seat in self.leaders:
            self.score_card.update(seat, 1)

    def is_turn_of(self, player):
        return player.get_name() == self.get_name(self.get_turn_of_player_no())

    def is_game_over(self):
        return self.turns == 52

    def get_score(self, player_no):
        return self.score_card.get_score(player_no)

    def get_name(self, player_no):
        return self.players[player_no].get_name()

    def get_round_no(self):
        return self.turns // 4

    def get_turn_of_player_no(self):
        return self.turns % 4

    def get_winners(self):
        return [self.players[seat] for seat in self.score_card.get_winners()]
