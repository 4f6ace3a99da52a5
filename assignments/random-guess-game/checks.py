import re
from contextlib import suppress
from itertools import combinations

from grader import Blocked, Chance, Failure, Program, Remote, check, lines

from . import game
from .game import GUESSES, NEVER_ASKED, SECRETS

PROMPTS = [f"I{mark}m thinking of a number between 1 and 10!\nType in your guess!" for mark in "'’"]
HINTS = {"high": "Too High!", "low": "Too Low!"}
ENDINGS = [f"You {got} the Secret Number!\nGame Over!" for got in ("got", "Got")]


@check("The prompt is worded exactly", points=10)
def prompt_text(program: Program) -> None:
    asking = [chance for chance, _ in game.probes()[:3] if program.run(chance, lenient=True).waiting]
    opening = program.run(asking[0] if asking else None)
    program.expect_text(opening.read(), PROMPTS, "The prompt before the first guess")
    assert opening.waiting, "After the prompt we expected your game to wait for a guess, but it ended."
    for _, turn in game.every_turn(program):
        if turn.waiting and not turn.won:
            program.expect_text(turn.prompt, PROMPTS, f"After our guess of {turn.guess}, the prompt for the next one")


@check("The hints are worded exactly", points=10)
def hint_text(program: Program) -> None:
    hinted = False
    for secret, turn in game.every_turn(program):
        if turn.says or (turn.hint.strip() and turn.guess in SECRETS and turn.guess != secret):
            hinted = True
            # Which hint comes when is for another check, so either wording will do.
            printed = lines(turn.hint) if turn.says == "both" or not turn.waiting else [turn.hint]
            for hint in printed[:2]:
                program.expect_text(hint, list(HINTS.values()), f"The hint for our guess of {turn.guess}")
            assert turn.hint.endswith("\n") or not turn.waiting, (
                f"The hint for our guess of {turn.guess} should have a line to itself, but the prompt follows on it."
            )
    if not hinted:
        playable(program)
        raise Failure('We made wrong guesses and expected "Too High!" or "Too Low!", but your game printed no hint.')


@check("The ending is worded exactly, and printed once", points=10)
def ending_text(program: Program) -> None:
    playable(program)
    for secret, turn in game.every_turn(program):
        if turn.guess == secret:
            program.expect_text(turn.ending, ENDINGS, f"The secret was {secret} and we guessed it. The ending")
        elif turn.waiting and turn.ending:
            message = f"The secret was {secret} and we guessed {turn.guess}, so the ending should not be printed yet."
            raise Failure(message, wrong_line=lines(turn.ending)[0])


@check("Each wrong guess gets the right hint", points=15, hint="Look at how you compare the guess with the secret.")
def hints_correct(program: Program) -> None:
    playable(program)
    for secret, turn in game.every_turn(program):
        if turn.fault and turn.guess != secret and not turn.hint:
            raise turn.fault
        right = None if turn.guess == secret else "high" if turn.guess > secret else "low"
        said = turn.says or (program.once(game.own_words).get(turn.hint) if right else None)
        expected = f'the hint should be "{HINTS[right]}"' if right else "there should be no hint"
        actual = f'it said "{" ".join(lines(turn.hint)[:2])}"' if turn.hint.strip() else "it gave none"
        assert said == right, f"The secret was {secret} and we guessed {turn.guess}, so {expected}, but {actual}."


@check("The game goes on until the number is found", points=15, hint="Look at the condition of your loop.")
def plays_until_found(program: Program) -> None:
    if not game.secrets(program):
        explain_why_unplayable(program)
    steady, moves = program.once(game.is_steady), program.once(game.moving_secret)
    for secret, chance in program.each(game.secrets(program).items()):
        play_through(program, chance, list(range(1, secret)) if steady and secret in SECRETS else [], secret)
    for secret, chance in program.each(game.long_games(program)):
        # Against a secret that moves, only a guess far outside the range is sure to be wrong.
        play_through(program, chance, [-1000] * 50 if moves else game.fifty_wrong(secret), None if moves else secret)


def explain_why_unplayable(program: Program) -> None:
    for chance, guesses in program.each(game.probes()):
        console = program.run(chance)
        assert console.waiting, "We expected your game to ask for a guess, but it ended without reading one."
        for guess in [*guesses[:2], *GUESSES]:
            if console.waiting:
                console.send(guess)
        assert console.ended, "We guessed every number from 0 to 11, and expected one to end the game. None did."
    program.outcomes(game.find_secret, expected=SECRETS)
    raise Failure("We expected the game to end on one guess alone, the secret, but it ends on others too.")


def play_through(program: Program, chance: Chance, wrong: list[int], secret: int | None) -> None:
    guesses = wrong if secret is None else [*wrong, secret]
    console = program.run(chance, ahead=guesses)
    for count, guess in enumerate(program.each(guesses), 1):
        console.send(guess)
        if guess == secret:
            assert console.ended, f"We guessed the secret, {secret}, so the game should end, but it wanted more input."
        else:
            why = f"the secret was {secret}" if secret else "that is far outside the range"
            assert console.waiting, (
                f"Our guess number {count} was {guess}, and {why}. The game should go on, but it ended."
            )


def playable(program: Program) -> None:
    if not game.secrets(program):
        raise Blocked("We could not play your game to its end, so this cannot be checked yet.", by=plays_until_found)


@check("The number is always between 1 and 10", points=15, hint="Work out the lowest and highest value of your draw.")
def number_range(program: Program) -> None:
    playable(program)
    found = program.outcomes(game.find_secret, expected=SECRETS)
    strays = [secret for secret in found if secret not in SECRETS]
    for secret in strays[:1]:
        console = program.run(found[secret])
        if secret in (NEVER_ASKED, 0):
            saw = "ended before it asked for a guess, so it must have chosen 0" if console.ended else "chose 0"
            raise Failure(
                f"The secret should be from 1 to 10, but in one game yours {saw}. "
                f"Where {program.spell('user_guess')} starts as 0, a secret of 0 looks already guessed, "
                "and the game ends before it starts."
            )
        for guess in GUESSES if secret is None else [secret]:
            console.send(guess)
        saw = "no guess from 0 to 11 won" if secret is None else f"it was {secret}"
        raise Failure(f"The secret should be from 1 to 10, but in one game {saw}.")
    missing = ", ".join(str(secret) for secret in SECRETS if secret not in found)
    assert len(found) > 1, (
        f"We played over 200 games, and the secret was always the same: {min(found)}. It should be any number from "
        "1 to 10. A generator that is given a fixed seed draws the same numbers every time."
    )
    assert not missing, f"Every number from 1 to 10 should come up, but in over 200 games these never did: {missing}."


@check("The number stays the same during a game", points=5, hint="Choose the secret once, before the first guess.")
def number_fixed(program: Program) -> None:
    playable(program)
    if moved := program.once(game.moving_secret):
        chance, guesses, sign = moved
        first = game.find_secret(program, chance)
        list(game.one_game(program, chance, guesses))
        raise Failure(f"The secret was {first} when this game began, and should stay so. But {sign}.")


@check("The fields are as the handout lists them", points=5)
def fields(program: Program) -> None:
    java = program.language == "java"
    with program.part(2):
        if java:
            field = declared_field(program, "user_guess", "int")
            assert field.initial is None, f"userGuess should have no initial value, but it is given {field.initial}."
        else:
            start = new_game(program)["user_guess"]
            assert start in (None, 0), f"In a new game, user_guess should be None or 0, but it is {start!r}."
    with program.part(2 if java else 3):
        if not (java and declared_field(program, "number_to_guess", "int").initial not in (None, "0")):
            starts = (new_game(program, first / 20)["number_to_guess"] for first in range(5, 17))
            assert any(isinstance(start := one, int) and one for one in starts), (
                f"In a new game, {program.spell('number_to_guess')} should already hold the secret, "
                f"but it is {program.show(start)}."
            )
    if java:
        with program.part(1):
            declared_field(program, "user_input", "Scanner")


def declared_field(program: Program, name: str, kind: str):
    field = program.field("RandomGuessGame", name)
    assert field.type.split(".")[-1] == kind, f"{field.name} should have the type {kind}, but it has {field.type}."
    return field


def new_game(program: Program, first: float = 0.45) -> Remote:
    program.restart(Chance(program.chance().seed, first))
    return program.new("RandomGuessGame")


@check("Each method does its own job", points=13)
def methods(program: Program) -> None:
    jobs = {"user_guesses_number": reads_a_guess, "computer_checks_answer": gives_a_hint, "play_game": plays_the_game}
    for name, job in jobs.items():
        with program.part(3):
            program.method("RandomGuessGame", name)
            job(program, new_game(program), program.spell(name))
        with program.part(1):
            method = program.method("RandomGuessGame", name)
            plain = method.visibility == "public" and not method.static and not method.parameters
            assert plain and method.returns in ("void", "None", None), (
                f"{method.name} should be public and not static, take no arguments, and return nothing."
            )
    with program.part(1):
        program.method("RandomGuessGame", "play_game")
        start = "main" if program.language == "java" else 'The code under `if __name__ == "__main__":`'
        path = program.code.find_class("RandomGuessGame").path
        has_main = any(outline.has_main for outline in program.code.outlines if outline.file.path == path)
        assert has_main, f"{start} should be in {path}, with the class, but we did not find it there."
        assert program.code.reaches(None, None, "play_game"), (
            f"{start} should make a RandomGuessGame and call {program.spell('play_game')}, but we found no such call."
        )


def reads_a_guess(program: Program, one: Remote, name: str) -> None:
    for guess in (7, 3):
        with program.capture(typing=[guess]) as call:
            one.user_guesses_number()
        assert not call.unread, f"We called {name} alone and typed {guess}, but it did not read a guess."
        assert call.output.strip(), f"We called {name} alone. It should print the prompt, but it printed nothing."
        assert not game.split(call.output, "", True).says, f"{name} should only ask and read, but it gave a hint too."
        if has_field(program, "user_guess"):
            held = one["user_guess"]
            assert held == guess, f"We typed {guess}, so {name} should store that number, but it stored {held!r}."


def gives_a_hint(program: Program, one: Remote, name: str) -> None:
    settable = has_field(program, "user_guess")
    for wanted, offset in [(5, -1), (5, 1), (5, 0), (2, 0), (9, 0), (3, 0), (7, 0)]:
        secret = secret_of(program, one, wanted)
        guess = secret + offset if secret else (120, 120, -20)[offset]
        if settable:
            one["user_guess"] = guess
        else:
            with program.capture(typing=[guess]):
                one.user_guesses_number()
        with program.capture() as call:
            one.computer_checks_answer()
        if guess == secret:
            assert not call.output, f"With the right guess, {name} should print nothing, but it printed something."
        else:
            assert call.output.strip(), f"With a wrong guess, {name} should print a hint, but it printed nothing."


def plays_the_game(program: Program, one: Remote, name: str) -> None:
    declared = program.code.find_class("RandomGuessGame")
    calls = {other.name for other in declared.methods if program.code.reaches(declared, "play_game", other.name)}
    for other in ("user_guesses_number", "computer_checks_answer"):
        # A misspelt method has lost its own points already, so a call of it will do.
        called = declared.method(other).name in calls if declared.method(other) else len(calls) >= 2
        assert called, f"{name} should call {program.spell(other)}, but we found no such call."
    typing = [secret_of(program, one, 5) or 5, *GUESSES * 20, *game.FAR_GUESSES]
    with program.capture(typing, may_exit=True) as call:
        one.play_game()
    last = "".join(lines(call.output.rstrip())[-1:])
    assert game.split(last, "", waiting=False).ending, (
        f"We called {name} alone and guessed right, so it should print the ending last, but it did not."
    )


def has_field(program: Program, name: str) -> bool:
    return program.code.find_class("RandomGuessGame").field(name) is not None


def secret_of(program: Program, one: Remote, wanted: int) -> int | None:
    """Set the secret if the field allows it. None if there is no such field."""
    if not has_field(program, "number_to_guess"):
        return None
    with suppress(Failure):
        one["number_to_guess"] = wanted
        return wanted
    return one["number_to_guess"]


@check("Each two-line text is printed by one statement", points=2)
def newline_character(program: Program) -> None:
    statements = [lines(text.text.strip()) for text in program.code.texts()]
    for name, text in (("prompt", PROMPTS[0]), ("ending", ENDINGS[0])):
        with program.part(1):
            assert holds(statements, lines(text)) or holds(statements, program.once(as_printed).get(name, [])), (
                f"One statement should print both lines of the {name}, with a line break such as \\n between them. "
                "We found no such statement."
            )


def as_printed(program: Program) -> dict[str, list[str]]:
    """The student's own wording, since a mistake in that has a check of its own."""
    for secret, chance in game.secrets(program).items():
        for turn in game.one_game(program, chance, [secret]):
            texts = {"prompt": program.run(chance).read(), "ending": turn.ending}
            return {name: lines(text.strip())[-2:] for name, text in texts.items()}
    return {}


def holds(statements: list[list[str]], two: list[str]) -> bool:
    def alike(written: str, line: str) -> bool:
        words = set(re.findall(r"\w+", line.lower()))
        return 2 * len(words & set(re.findall(r"\w+", written.lower()))) >= len(words)

    pairs = (pair for statement in statements for pair in combinations(statement[:20], 2))
    return len(two) == 2 and any(alike(first, two[0]) and alike(second, two[1]) for first, second in pairs)
