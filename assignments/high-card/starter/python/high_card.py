"""Plays one whole game, and prints it."""

# TODO: import the classes that you need from cardgame.py.


def main():
    """TODO: play a game for North, East, South and West."""


if __name__ == "__main__":
    main()
