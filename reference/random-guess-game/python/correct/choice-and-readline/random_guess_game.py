import sys
from random import choice


class RandomGuessGame:
    def __init__(self):
        self.user_guess = None
        self.number_to_guess = choice(range(1, 11))

    def user_guesses_number(self):
        sys.stdout.write("I'm thinking of a number between 1 and 10!\nType in your guess!\n")
        self.user_guess = int(sys.stdin.readline().strip())

    def computer_checks_answer(self):
        if self.user_guess != self.number_to_guess:
            print("Too High!" if self.user_guess > self.number_to_guess else "Too Low!")

    def play_game(self):
        while True:
            self.user_guesses_number()
            self.computer_checks_answer()
            if self.user_guess == self.number_to_guess:
                break
        print("You got the Secret Number!\nGame Over!")


if __name__ == "__main__":
    RandomGuessGame().play_game()
