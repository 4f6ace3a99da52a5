"""Plays one whole game, and prints it."""

from cardgame import CardGame, Player


def play_round(game, players):
    number = game.get_round_no() + 1
    before = [game.get_score(seat) for seat in range(len(players))]
    played = []
    for player in players:
        card = player.play_card()
        game.play_turn(player, card)
        played.append(f"{player.get_name()} {card}")
    scorers = [player.get_name() for seat, player in enumerate(players) if game.get_score(seat) > before[seat]]
    print(f"Round {number}:", ", ".join(played))
    print("Point to:", ", ".join(scorers))


def main():
    players = [Player(name) for name in ("North", "East", "South", "West")]
    game = CardGame(*players)
    while not game.is_game_over():
        play_round(game, players)
    print("Scores:", ", ".join(f"{player.get_name()} {game.get_score(seat)}" for seat, player in enumerate(players)))
    print("Winner:", ", ".join(winner.get_name() for winner in game.get_winners()))


if __name__ == "__main__":
    main()
