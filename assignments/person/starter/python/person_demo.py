# TODO: import Person from person.py.


def main():
    """TODO: make two people, change them, and print the three lines."""


if __name__ == "__main__":
    main()
