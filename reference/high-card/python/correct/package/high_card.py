import cardgame

players = [cardgame.Player(name) for name in ["North", "East", "South", "West"]]
game = cardgame.CardGame(*players)
for number in range(1, 14):
    for player in players:
        game.play_turn(player, player.play_card())
    table = dict(zip(players, game.played[-4:], strict=True))
    top = max(card.get_face_value() for card in table.values())
    print(f"Round {number}: " + ", ".join(f"{player.name} {card}" for player, card in table.items()))
    print("Point to: " + ", ".join(player.name for player in players if table[player].get_face_value() == top))
print("Scores: " + ", ".join(f"{game.get_name(number)} {game.get_score(number)}" for number in range(4)))
print("Winner: " + ", ".join(player.name for player in players if player in game.get_winners()))
