import os
import random


class RandomGuessGame:
    def __init__(self):
        self._user_guess = None
        self._number_to_guess = round(random.uniform(0.5, 10.5))

    def user_guesses_number(self):
        print("I'm thinking of a number between 1 and 10!" + os.linesep + "Type in your guess!")
        self._user_guess = int(input())

    def computer_checks_answer(self):
        if self._user_guess != self._number_to_guess:
            print("Too High!" if self._user_guess > self._number_to_guess else "Too Low!")

    def play_game(self):
        while self._user_guess != self._number_to_guess:
            self.user_guesses_number()
            self.computer_checks_answer()
        print("You got the Secret Number!\nGame Over!")


if __name__ == "__main__":
    RandomGuessGame().play_game()
