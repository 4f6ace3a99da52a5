from grader import Blocked, Chance, Failure, Program, check, lines

from . import game
from .game import ENDINGS, GUESSES, HINTS, PROBES, PROMPTS, SECRETS, WORDING, alone, due, hint, turns

CLASS = "RandomGuessGame"
ASK, ANSWER, PLAY = "user_guesses_number", "computer_checks_answer", "play_game"
AS_DECLARED = "public and not static, take no arguments, and return nothing"


@check("The prompt is worded exactly", points=10)
def prompt_text(program: Program) -> None:
    console = program.run(next(iter(program.once(game.secrets).values()), PROBES[0]))
    first = lines(console.read())
    with program.part(8):
        program.expect_text(console.read(), PROMPTS, "The prompt before the first guess", part_marks=True)
        assert console.waiting, "After the prompt we expected your game to wait for a guess, but it ended."
    with program.part(2, "The prompt is not printed again before every guess."):
        assert any(first), "The prompt should come before every guess, but your game printed none."
        for secret, reply in turns(program):
            again = reply.said("prompt", "other") if reply.said(*HINTS) else reply.said("prompt")
            if reply.waiting and due(secret, reply.typed) and lines(again) not in (first, first[-2:]):
                program.expect_text(again, PROMPTS, f"After our guess of {reply.typed}, the prompt for the next")


@check("The hints are worded exactly", points=10)
def hint_text(program: Program) -> None:
    if not any(hint(reply).strip() for secret, reply in turns(program) if reply.typed != secret):
        raise Blocked("We saw no hint, so we cannot check their wording yet.", by=hints_correct)
    for side, wording in HINTS.items():
        with program.part(5, "A hint does not end its line."):
            for secret, reply in turns(program):  # Which hint comes when is for another check.
                in_own_words = not reply.said(*HINTS) and due(secret, reply.typed) in (side, secret)
                if reply.said(side) or (in_own_words and hint(reply).strip() and reply.typed in SECRETS):
                    text, what = reply.said(side) or hint(reply), f"The hint for our guess of {reply.typed}"
                    wanted = list(HINTS.values()) if secret is None else wording
                    program.expect_text("".join(lines(text)[:1]) if reply.fault else text, wanted, what)
                    assert text.endswith("\n"), f"{what} should have a line to itself, but it ends with no line break."


@check("The ending is worded exactly, and printed once", points=10)
def ending_text(program: Program) -> None:
    known_secrets(program)
    with program.part(8):
        for secret, reply in (turn for turn in turns(program) if turn[0] == turn[1].typed):
            if reply.fault and not reply.said("ending"):
                raise reply.fault
            ending = reply.said("ending") if reply.waiting and reply.said("ending") else reply.said("ending", "other")
            what = f"The secret was {secret} and we guessed it. The ending"
            program.expect_text(ending, ENDINGS, what, part_marks=True)
    with program.part(2, "The ending is printed after a wrong guess."):
        for secret, reply in turns(program):
            if reply.typed != secret and reply.waiting and reply.said("ending"):
                told = f"The secret was {secret} and we guessed {reply.typed}, so the ending should not be printed yet."
                raise Failure(told, wrong_line=lines(reply.said("ending"))[0])


@check("Each wrong guess gets the right hint", points=15, hint="Look at how you compare the guess with the secret.")
def hints_correct(program: Program) -> None:
    known_secrets(program)
    meanings = program.once(game.own_words)
    for case, points in {"too high": 5, "too low": 5, "outside 1 to 10": 3, "right": 2}.items():
        with program.part(points, f"A guess that is {case} gets the wrong answer."):
            for secret, reply in turns(program):
                side = due(secret, reply.typed)
                kind = "right" if not side else f"too {side}" if reply.typed in SECRETS else "outside 1 to 10"
                crashes_outside = reply.fault and reply.typed not in SECRETS  # That is for the next check.
                if kind == case and game.says(reply, meanings) != side and not crashes_outside:
                    expected = f'the hint should be "{HINTS[side]}"' if side else "there should be no hint"
                    actual = f'it said "{" ".join(lines(hint(reply))[:2])}"' if hint(reply).strip() else "it gave none"
                    told = f"The secret was {secret} and we guessed {reply.typed}, so {expected}, but {actual}."
                    raise reply.fault if reply.fault and not hint(reply) else Failure(told)


@check("The game goes on until the number is found", points=15, hint="Look at the condition of your loop.")
def plays_until_found(program: Program) -> None:
    if not (secrets := program.once(game.secrets)):
        assert program.run(PROBES[0]).waiting, "We expected your game to ask for a guess, but it ended without one."
        faults = [reply.fault for reply in program.replies([8, 3, *GUESSES], WORDING, PROBES[0])]
        raise faults[-1] or Failure("We expected one guess alone, the secret, to win. We found none in your game.")
    moves = program.fault_in(number_fixed)  # Then only a guess far outside the range is sure to be wrong.
    for points, wrong, games in ((10, [4, 7], 12), (5, game.LONG_GAME, 2)):
        with program.part(points, "The game ends before the number is found."):
            for secret, chance in program.each(list(secrets.items())[:games]):
                guesses = [-1000] * len(wrong) if moves else [*(one for one in wrong if one != secret), secret]
                console = program.run(chance, ahead=guesses)
                for number, guess in enumerate(program.each(guesses), 1):
                    console.send(guess)
                    told = f"The secret was {secret}, and our guess number {number} was {guess}"
                    assert console.waiting or guess == secret, f"{told}. The game should go on, but it ended."
                    if guess == secret:
                        console.expect_end()


def known_secrets(program: Program) -> dict[int, Chance]:
    if not program.once(game.secrets):
        raise Blocked("We could not play your game to its end, so this cannot be checked yet.", by=plays_until_found)
    return program.once(game.secrets)


@check("The number is always between 1 and 10", points=15, hint="Work out the lowest and highest value of your draw.")
def number_range(program: Program) -> None:
    known_secrets(program)
    found = program.outcomes(game.find_secret, SECRETS, rarest=0.1)
    for secret in (secret for secret in found if secret not in SECRETS):
        asked = list(program.replies(GUESSES if secret is None else [secret], WORDING, found[secret]))
        saw = "no guess from 0 to 11 won" if secret is None else f"it was {secret}"
        saw = saw if asked else "no guess was asked for. That happens when the secret is 0, as the guess is at first"
        raise Failure(f"The secret should be from 1 to 10, but in one game {saw}.", cause="The secret is out of range.")
    if missing := ", ".join(str(secret) for secret in SECRETS if secret not in found):
        saw = f"these never did: {missing}" if len(found) > 1 else f"the secret was always the same: {min(found)}"
        message = f"Every number from 1 to 10 should come up, but in over 200 games {saw}."
        raise Failure(message, cause="Some numbers are never the secret.")


@check("The number stays the same during a game", points=5, hint="Choose the secret once, before the first guess.")
def number_fixed(program: Program) -> None:
    secrets, meanings = known_secrets(program), program.once(game.own_words)
    for secret, chance in program.each(list(secrets.items())[: 2 if program.once(game.is_steady) else None]):
        guesses, said = [guess for guess in game.LONG_GAME if guess != secret], {}
        for reply in program.replies(program.each(guesses), WORDING, chance, ahead=guesses):
            if (side := game.says(reply, meanings)) and (first := said.setdefault(reply.typed, side)) != side:
                message = f"In one game, our guess of {reply.typed} was first too {first} and then too {side}."
                raise Failure(f"{message} The secret should not change.", cause="The secret changes during a game.")


@check("The fields are as the handout lists them", points=5)
def fields(program: Program) -> None:
    java, name = program.language == "java", program.spell("number_to_guess")
    program.restart(PROBES[0])
    with program.part(2):
        start = program.field(CLASS, "user_guess", "int").initial if java else program.new(CLASS)["user_guess"]
        wanted = "userGuess should have no initial value" if java else "user_guess should start as None or 0"
        assert not start, f"{wanted}, but it is given {start}."
    with program.part(2 if java else 3, rests_on=[number_range]):
        held = program.new(CLASS)["number_to_guess"]
        assert type(held) is int and held, f"In a new game {name} should hold the secret, not {program.show(held)}."
    if java:
        with program.part(1):
            program.field(CLASS, "user_input", "Scanner")


@check("Each method does its own job", points=13)
def methods(program: Program) -> None:
    ask, answer, play = map(program.spell, (ASK, ANSWER, PLAY))
    for name in (ask, answer, play):
        with program.part(1):
            method = program.method(CLASS, name)
            plain = method.visibility == "public" and not (method.static or method.parameters)
            assert plain and method.returns in ("void", "None", None), f"{name} should be {AS_DECLARED}."
    with program.part(2):
        assert not WORDING.read(alone(program, ASK, 1)).said(*HINTS), f"{ask} should only ask, but it gave a hint."
    with program.part(1, rests_on=[prompt_text]):
        assert alone(program, ASK), f"{ask} should print the prompt, but it printed nothing."
    with program.part(2):
        assert alone(program, ANSWER, 1) or alone(program, ANSWER, -1), f"{answer} should print the hints, but did not."
    with program.part(1, rests_on=[hints_correct]):
        hinted = [bool(alone(program, ANSWER, off_by)) for off_by in (-1, 1, 0)]
        assert hinted == [True, True, False], (
            f"{answer} should print for each wrong guess, and never for the right one."
        )
    with program.part(2):
        program.method(CLASS, play)
        for name in filter(program.code.find_class(CLASS).method, (ask, answer)):  # One that is missing has cost.
            assert program.code.reaches(CLASS, play, name), f"{play} should call {name}, but we found no such call."
    with program.part(1, rests_on=[ending_text]):
        assert WORDING.read(alone(program, PLAY)).said("ending"), f"{play} should print the ending, but it did not."
    with program.part(1):
        own, start = program.code.find_class(CLASS), "main" if program.language == "java" else "the __main__ block"
        program.method(CLASS, play)
        assert own.name == CLASS, f"The class should be named {CLASS}, not {own.name}."
        has_main = any(one.has_main for one in program.code.outlines if one.file.path == own.path)
        assert has_main and program.code.reaches(own, None, play), f"In {own.path}, {start} should call {play}."


@check("Each two-line text is printed by one statement", points=2)
def newline_character(program: Program) -> None:
    for kind, wording in (("prompt", prompt_text), ("ending", ending_text)):
        found = {tuple(lines(WORDING.read(one.text).said(kind).strip())) for one in program.code.texts()} - {()}
        with program.part(1, rests_on=[wording] if len(found) < 2 else []):  # We may not have known one of its lines.
            assert any(one[1:] for one in found), f"One statement should print both lines of the {kind}, using \\n."
