import random


class RandomGuessGame:
    user_guess = 0
    number_to_guess = random.Random().choices(range(1, 11))[0]

    def user_guesses_number(self):
        print("I'm thinking of a number between 1 and 10!\nType in your guess!")
        while True:
            try:
                self.user_guess = int(input())
                return
            except ValueError:
                print("Whole numbers only.")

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
