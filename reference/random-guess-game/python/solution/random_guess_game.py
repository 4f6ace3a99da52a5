import random


class RandomGuessGame:
    """Picks a number from 1 to 10, and has the user guess until it is found."""

    def __init__(self):
        self.user_guess = None
        self.number_to_guess = random.randint(1, 10)

    def user_guesses_number(self):
        print("I'm thinking of a number between 1 and 10!\nType in your guess!")
        self.user_guess = int(input())

    def computer_checks_answer(self):
        if self.user_guess > self.number_to_guess:
            print("Too High!")
        elif self.user_guess < self.number_to_guess:
            print("Too Low!")

    def play_game(self):
        while self.user_guess != self.number_to_guess:
            self.user_guesses_number()
            self.computer_checks_answer()
        print("You got the Secret Number!\nGame Over!")


if __name__ == "__main__":
    game = RandomGuessGame()
    game.play_game()
