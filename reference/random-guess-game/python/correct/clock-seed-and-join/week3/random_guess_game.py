import random
import time


class RandomGuessGame:
    def __init__(self):
        random.seed(time.time())
        self.user_guess = None
        self.number_to_guess = random.randint(1, 10)

    def user_guesses_number(self):
        print("\n".join(["I'm thinking of a number between 1 and 10!", "Type in your guess!"]))
        self.user_guess = int(input())

    def computer_checks_answer(self):
        if self.user_guess != self.number_to_guess:
            print("Too High!" if self.user_guess > self.number_to_guess else "Too Low!")

    def play_game(self):
        while self.user_guess != self.number_to_guess:
            self.user_guesses_number()
            self.computer_checks_answer()
        print("You got the Secret Number!\nGame Over!")


if __name__ == "__main__":
    RandomGuessGame().play_game()
