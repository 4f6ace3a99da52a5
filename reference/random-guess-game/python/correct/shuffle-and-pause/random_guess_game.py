import random
import time


class RandomGuessGame:
    def __init__(self):
        numbers = list(range(1, 11))
        random.shuffle(numbers)
        self.user_guess = None
        self.number_to_guess = numbers[0]

    def user_guesses_number(self):
        print("I'm thinking of a number between 1 and 10!\nType in your guess!")
        self.user_guess = int(input())

    def computer_checks_answer(self):
        if self.user_guess > self.number_to_guess:
            print("Too High!")
        if self.user_guess < self.number_to_guess:
            print("Too Low!")

    def play_game(self):
        while self.user_guess != self.number_to_guess:
            self.user_guesses_number()
            self.computer_checks_answer()
            time.sleep(2)
        print("You got the Secret Number!\nGame Over!")


if __name__ == "__main__":
    RandomGuessGame().play_game()
