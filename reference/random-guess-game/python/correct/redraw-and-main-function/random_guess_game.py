from random import randint


class RandomGuessGame:
    def __init__(self):
        self.user_guess = None
        self.number_to_guess = 0
        while not 1 <= self.number_to_guess <= 10:
            self.number_to_guess = randint(0, 15)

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


def main():
    game = RandomGuessGame()
    game.play_game()


if __name__ == "__main__":
    main()
