import random


class RandomGuessGame:
    def __init__(self):
        self.user_guess = 0
        self.number_to_guess = random.randrange(1, 11)

    def user_guesses_number(self):
        self.user_guess = int(input("I'm thinking of a number between 1 and 10!\nType in your guess!"))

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
