import math
import random


class RandomGuessGame:
    def __init__(self):
        self.user_guess = None
        self.number_to_guess = math.ceil(random.random() * 10)

    def user_guesses_number(self):
        print("I'm thinking of a number between 1 and 10!", "Type in your guess!", sep="\n")
        self.user_guess = int(input())

    def computer_checks_answer(self):
        if self.user_guess != self.number_to_guess:
            print("Too High!" if self.user_guess > self.number_to_guess else "Too Low!")

    def play_game(self):
        while self.user_guess != self.number_to_guess:
            self.user_guesses_number()
            self.computer_checks_answer()
        print("You got the Secret Number!", "Game Over!", sep="\n", end="")


if __name__ == "__main__":
    RandomGuessGame().play_game()
