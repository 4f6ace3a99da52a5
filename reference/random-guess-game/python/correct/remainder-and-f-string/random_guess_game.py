import random

LOWEST, HIGHEST = 1, 10


class RandomGuessGame:
    def __init__(self):
        self.user_guess = None
        self.number_to_guess = random.getrandbits(32) % HIGHEST + LOWEST

    def user_guesses_number(self):
        print(f"I'm thinking of a number between {LOWEST} and {HIGHEST}!\nType in your guess!")
        self.user_guess = int(input())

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
