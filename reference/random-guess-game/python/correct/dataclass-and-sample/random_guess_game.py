import random
from dataclasses import dataclass, field


@dataclass
class RandomGuessGame:
    user_guess: int | None = None
    number_to_guess: int = field(default_factory=lambda: random.sample(range(1, 11), 1)[0])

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
        print("You got the Secret Number!\nGame Over!")


if __name__ == "__main__":
    RandomGuessGame().play_game()
