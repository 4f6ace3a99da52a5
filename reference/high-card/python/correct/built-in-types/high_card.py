import sys
from itertools import cycle

from cardgame import CardGame, Player

game = CardGame(Player("North"), Player("East"), Player("South"), Player("West"))
for player in cycle(game.players):
    game.play_turn(player, player.play_card())
    if game.is_game_over():
        print("Scores: North {}, East {}, South {}, West {}".format(*game.scores.values()))
        print("Winner: ", end="")
        print(*[winner.name for winner in game.get_winners()], sep=", ")
        sys.exit()
