from grader import Chance, Program, check

PROMPT = "I'm thinking of a number between 1 and 10!\nType in your guess!\n"
ENDING = "You got the Secret Number!\nGame Over!\n"
SECRETS = range(1, 11)
GUESSES = [0, 11, 1, 10, 2, 9, 3, 8, 4, 7, 5, 6]


def find_secret(program: Program, chance: Chance) -> int:
    """The guess that ends the game. The same chance always gives the same secret."""
    console = program.run(chance, ahead=GUESSES)
    for guess in GUESSES:
        console.send(guess)
        if console.ended:
            return guess
    raise AssertionError("We guessed every number from 0 to 11, and none of them ended the game.")


def games(program: Program) -> dict[int, Chance]:
    """Each secret that comes up, with a chance that leads to it."""
    return program.outcomes(find_secret, expected=SECRETS, rarest=1 / 10)


def wrong_guesses(secret: int) -> list[int]:
    """Those that find_secret made. A dialogue that was held before costs no new run."""
    return GUESSES[: GUESSES.index(secret)]


@check("The game starts with the prompt", points=1)
def prompt(program: Program) -> None:
    program.expect_text(program.run().read(), PROMPT, "The prompt")


@check("Each wrong guess gets the right hint, and the prompt again", points=4)
def hints(program: Program) -> None:
    for secret, chance in program.each(games(program).items()):
        console = program.run(chance)
        for guess in program.each(wrong_guesses(secret)):
            hint = "Too High!" if guess > secret else "Too Low!"
            what = f"The secret was {secret} and we guessed {guess}. The reply"
            program.expect_text(console.send(guess), f"{hint}\n{PROMPT}", what)


@check("The right guess ends the game", points=2)
def ending(program: Program) -> None:
    for secret, chance in program.each(games(program).items()):
        console = program.run(chance)
        for guess in program.each(wrong_guesses(secret)):
            console.send(guess)
        program.expect_text(console.send(secret), ENDING, f"We guessed the secret, {secret}. The ending")
        console.expect_end()


@check("The secret can be any number from 1 to 10", points=2, hint="Look at draw_secret, and at your call of srand.")
def secrets(program: Program) -> None:
    found = sorted(games(program))
    assert found == list(SECRETS), f"Over many games, your secrets were {', '.join(map(str, found))}."


@check("The game uses both functions, and no global variable", points=1)
def design(program: Program) -> None:
    for name in ("draw_secret", "read_guess"):
        assert program.code.reaches(None, None, name), f"Your game should call {name}, but we found no such call."
    program.expect_none(program.code.uses("global"), "Keep each variable inside a function.")
