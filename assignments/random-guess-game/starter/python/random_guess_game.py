class RandomGuessGame:
    def __init__(self):
        """TODO: set the two fields."""

    # TODO: write user_guesses_number, computer_checks_answer and play_game.


if __name__ == "__main__":
    pass  # TODO: make a RandomGuessGame, and play it.
