from cardgame.card_game import CardGame
from cardgame.player import Player


class HighCard:
    def __init__(self):
        self.game = CardGame(Player("North"), Player("East"), Player("South"), Player("West"))

    def turn(self, player):
        card = player.play_card()
        self.game.play_turn(player, card)
        return player.get_name() + " " + str(card)

    def lines(self):
        game = self.game
        while not game.is_game_over():
            yield f"Round {game.get_round_no() + 1}: " + ", ".join(map(self.turn, game.players))
            yield "Point to: " + ", ".join(map(game.get_name, game.leaders))
        yield "Scores: " + ", ".join(f"{game.get_name(seat)} {game.get_score(seat)}" for seat in range(4))
        yield "Winner: " + ", ".join(winner.get_name() for winner in game.get_winners())


if __name__ == "__main__":
    print("\n".join(HighCard().lines()))
