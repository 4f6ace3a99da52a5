class ScoreCard:
    def __init__(self, players):
        self.scores = [0 for _ in range(players)]

    def get_score(self, player_no):
        return self.scores[player_no]

    def update(self, player_no, amount):
        self.scores[player_no] += amount

    def get_winners(self):
        winners = [0]
        for number in range(1, len(self.scores)):
            if self.scores[number] > self.scores[winners[0]]:
                winners = [number]
            elif self.scores[number] == self.scores[winners[0]]:
                winners.append(number)
        return winners
