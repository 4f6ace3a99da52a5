import re
from collections.abc import Callable
from contextlib import suppress
from itertools import combinations

from grader import Blocked, Chance, Failure, Program, Remote, check, lines

from . import game
from .game import GUESSES, NEVER_ASKED, SECRETS

PROMPTS = [f"I{mark}m thinking of a number between 1 and 10!\nType in your guess!" for mark in "'’"]
HINTS = {"high": "Too High!", "low": "Too Low!"}
ENDINGS = [f"You {got} the Secret Number!\nGame Over!" for got in ("got", "Got")]
NO_HINTS = "The game prints no hints."
HINT_ON_A_WIN = "The right guess gets a hint."


@check("The prompt is worded exactly", points=10)
def prompt_text(program: Program) -> None:
    openings = ((one, program.run(one, lenient=True)) for one in game.PROBES[:3])
    chance = next((one for one, console in openings if console.waiting or game.hung(console)), None)
    with program.part(8):
        opening = program.run(chance)
        expect_wording(program, opening.read(), PROMPTS, "The prompt before the first guess")
        assert opening.waiting, "After the prompt we expected your game to wait for a guess, but it ended."
    with program.part(2, cause="The prompt is not printed again before every guess."):
        first = lines(program.run(chance).read())
        assert any(first), "The prompt should come before every guess, but your game printed none."
        for turn in game.every_turn(program):
            # A slip in the prompt has lost its points above.
            repeats = turn.prompt.strip() and lines(turn.prompt) == first[-max(len(lines(turn.prompt)), 2) :]
            if turn.waiting and turn.guess != turn.secret and not turn.won and not repeats:
                program.expect_text(turn.prompt, PROMPTS, f"After our guess of {turn.guess}, the prompt for the next")


@check("The hints are worded exactly", points=10)
def hint_text(program: Program) -> None:
    hinted = False
    for side, wording in HINTS.items():
        with program.part(5):
            for turn in game.every_turn(program):
                # Which hint comes when is for another check.
                if turn.says in (side, "both") or (not turn.says and turn.is_too == side and turn.guess in SECRETS):
                    hinted = hinted or bool(turn.hint.strip())
                    expect_hint(program, turn, wording)
            if not hinted and not any(turn.says for turn in game.every_turn(program)):
                playable(program)
                message = 'We made wrong guesses and expected "Too High!" or "Too Low!", but your game printed no hint.'
                raise Failure(message, cause=NO_HINTS)


def expect_hint(program: Program, turn: game.Turn, wording: str) -> None:
    what = f"The hint for our guess of {turn.guess}"
    if turn.says == "both" or not turn.waiting:
        for line in lines(turn.hint)[:2]:
            program.expect_text(line, list(HINTS.values()), what)
    elif turn.hint.strip():
        program.expect_text(turn.hint, wording, what)
        if not turn.hint.endswith("\n"):
            message = f"{what} should have a line to itself, but more follows on it."
            raise Failure(message, cause="A hint does not end its line.")


@check("The ending is worded exactly, and printed once", points=10)
def ending_text(program: Program) -> None:
    playable(program)
    with program.part(8):
        for turn in game.every_turn(program):
            if turn.guess == turn.secret:
                if turn.fault and not turn.ending:
                    raise turn.fault
                what = f"The secret was {turn.secret} and we guessed it. The ending"
                expect_wording(program, turn.ending or turn.hint * (not turn.says), ENDINGS, what)
    with program.part(2, cause="The ending is printed after a wrong guess."):
        for turn in game.every_turn(program):
            if turn.is_too and turn.waiting and turn.ending:
                told = f"The secret was {turn.secret} and we guessed {turn.guess}"
                raise Failure(f"{told}, so the ending should not be printed yet.", wrong_line=lines(turn.ending)[0])


def expect_wording(program: Program, printed: str, wordings: list[str], what: str) -> None:
    """Each of the two lines that is there earns its share, and half of that if only its capitals or marks differ."""
    try:
        program.expect_text(printed, wordings, what)
    except Failure as failure:
        for line in zip(*map(lines, wordings), strict=True):
            exact, near = any(one in printed for one in line), letters(line[0]) in letters(printed)
            failure.share += 0.375 if exact else 0.25 if near else 0
        raise


def letters(text: str) -> str:
    return re.sub(r"\W", "", text.lower())


@check("Each wrong guess gets the right hint", points=15, hint="Look at how you compare the guess with the secret.")
def hints_correct(program: Program) -> None:
    playable(program)
    for side in HINTS:
        with program.part(5):
            expect_hints(program, lambda turn, side=side: turn.is_too == side and turn.guess in SECRETS)
    with program.part(3):
        expect_hints(program, lambda turn: turn.is_too and turn.guess not in SECRETS and not turn.fault)
    with program.part(2):
        expect_hints(program, lambda turn: not turn.is_too)


def expect_hints(program: Program, chosen: Callable[[game.Turn], object]) -> None:
    for turn in filter(chosen, game.every_turn(program)):
        if turn.fault and turn.is_too and not turn.hint:
            raise turn.fault
        said = turn.says or (program.once(game.own_words).get(game.unnumbered(turn.hint)) if turn.is_too else None)
        if said != turn.is_too:
            expected = f'the hint should be "{HINTS[turn.is_too]}"' if turn.is_too else "there should be no hint"
            actual = f'it said "{" ".join(lines(turn.hint)[:2])}"' if turn.hint.strip() else "it gave none"
            guess = f"A guess that is too {turn.is_too}" if turn.guess in SECRETS else "A guess outside 1 to 10"
            cause = f"{guess} gets {'the wrong' if turn.hint.strip() else 'no'} hint." if turn.is_too else HINT_ON_A_WIN
            told = f"The secret was {turn.secret} and we guessed {turn.guess}"
            raise Failure(f"{told}, so {expected}, but {actual}.", cause=cause)


@check("The game goes on until the number is found", points=15, hint="Look at the condition of your loop.")
def plays_until_found(program: Program) -> None:
    if not game.secrets(program):
        explain_why_unplayable(program)
    moves = program.once(game.moving_secret)
    with program.part(10):
        for secret, chance in program.each(game.secrets(program).items()):
            neighbours = [guess for guess in (secret - 1, secret + 1) if guess in SECRETS and secret in SECRETS]
            # Against a secret that moves, only a guess far outside the range is sure to be wrong.
            play_through(program, chance, [] if moves else neighbours, secret)
    with program.part(5):
        for secret, chance in program.each(game.long_games(program)):
            wrong = [-1000] * 50 if moves else game.fifty_wrong(secret)
            play_through(program, chance, wrong, None if moves else secret)


def explain_why_unplayable(program: Program) -> None:
    for chance in program.each(game.PROBES):
        console = program.run(chance)
        assert console.waiting, "We expected your game to ask for a guess, but it ended without reading one."
        for guess in [8, 3, *GUESSES]:
            if console.waiting:
                console.send(guess)
        assert console.ended, "We guessed every number from 0 to 11, and expected one to end the game. None did."
    program.outcomes(game.find_secret, expected=SECRETS)
    raise Failure("We expected one guess alone, the secret, to win. We could not tell which that was in your game.")


def play_through(program: Program, chance: Chance, wrong: list[int], secret: int | None) -> None:
    guesses = wrong if secret is None else [*wrong, secret]
    console = program.run(chance, ahead=guesses)
    for count, guess in enumerate(program.each(guesses), 1):
        console.send(guess)
        if guess == secret:
            console.expect_end()
        elif not console.waiting:
            why = f"the secret was {secret}" if secret is not None else "that is far outside the range"
            message = f"Our guess number {count} was {guess}, and {why}. The game should go on, but it ended."
            raise Failure(message, cause="The game ends before the number is found.")


def playable(program: Program) -> None:
    if not game.secrets(program):
        raise Blocked("We could not play your game to its end, so this cannot be checked yet.", by=plays_until_found)


@check("The number is always between 1 and 10", points=15, hint="Work out the lowest and highest value of your draw.")
def number_range(program: Program) -> None:
    playable(program)
    found = program.outcomes(game.find_secret, expected=SECRETS)
    for secret in [secret for secret in found if secret not in SECRETS][:1]:
        console = program.run(found[secret])
        if secret == NEVER_ASKED:
            raise Failure(
                "The secret should be from 1 to 10, but one of your games ended before it asked for a guess. That "
                f"happens when the secret is 0: {program.spell('user_guess')} starts as 0, so it looks guessed.",
                cause="The secret can be 0.",
            )
        for guess in GUESSES if secret is None else [secret]:
            if console.waiting:
                console.send(guess)
        saw = "no guess from 0 to 11 won" if secret is None else f"it was {secret}"
        cause = "The secret can be 0." if secret == 0 else "The secret can lie outside 1 to 10."
        raise Failure(f"The secret should be from 1 to 10, but in one game {saw}.", cause=cause)
    if len(found) == 1:
        message = f"We played over 200 games, and the secret was always the same: {min(found)}."
        raise Failure(f"{message} It should be any number from 1 to 10.", cause="The secret is always the same.")
    if missing := ", ".join(str(secret) for secret in SECRETS if secret not in found):
        message = f"Every number from 1 to 10 should come up, but in over 200 games these never did: {missing}."
        raise Failure(message, cause=f"The secret is never {missing}.")


@check("The number stays the same during a game", points=5, hint="Choose the secret once, before the first guess.")
def number_fixed(program: Program) -> None:
    playable(program)
    if moved := program.once(game.moving_secret):
        chance, guesses, sign = moved
        first = game.find_secret(program, chance)
        list(game.one_game(program, chance, guesses))
        message = f"The secret was {first} when this game began, and should stay so. But {sign}."
        raise Failure(message, cause="The secret changes during a game.")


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
    program.restart(Chance(round(100 * first), first))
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
        declared = program.code.find_class("RandomGuessGame")
        assert declared.name == "RandomGuessGame", f"The class should be named RandomGuessGame, not {declared.name}."
        path = declared.path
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
        guess = secret + offset if secret else -20 if offset < 0 else 120  # Far out, so surely wrong.
        if settable:
            one["user_guess"] = guess
        else:
            with program.capture(typing=[guess]):
                one.user_guesses_number()
        with program.capture() as call:
            one.computer_checks_answer()
        if guess == secret and call.output:
            message = f"With the right guess, {name} should print nothing, but it printed something."
            raise Failure(message, cause=HINT_ON_A_WIN if game.split(call.output, "", True).says else "")
        assert call.output.strip() or guess == secret, (
            f"With a wrong guess, {name} should print a hint, but it printed nothing."
        )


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
    assert game.ENDING.search(call.output) or game.split(last, "", waiting=False).ending, (
        f"We called {name} alone and guessed right, so it should print the ending, but it did not."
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
