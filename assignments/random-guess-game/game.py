"""Plays the game and reads it leniently, so that a mistake in wording never costs a check on behaviour."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import cycle, islice
from typing import NamedTuple

from grader import Blocked, Chance, Console, Program, lines

SECRETS = range(1, 11)
GUESSES = [*SECRETS, 0, 11]
FAR_GUESSES = [-1, *range(12, 101), *range(-2, -11, -1)]
NEVER_ASKED = "never asked"

HIGH = re.compile(r"(\b|too?)(high|big|large)\b", re.I)
LOW = re.compile(r"(\b|too?)(low|small)\b", re.I)
PROMPT = re.compile(r"thinking of|type in", re.I)
ENDING = re.compile(r"you got|game ?over|congrat", re.I)


class Reply(NamedTuple):
    """What follows a guess, in its three parts."""

    hint: str
    ending: str
    prompt: str
    says: str | None
    """"high", "low" or "both", if the hint has one of the usual words."""


@lru_cache(maxsize=256)
def split(text: str, opening: str, waiting: bool) -> Reply:
    if waiting and opening.strip() and text.endswith(opening):
        text, prompt = text.removesuffix(opening), [opening]
    else:
        prompt = []
    hint, ending, prompted = [], [], bool(prompt)
    for line in text.splitlines(keepends=True):
        if PROMPT.search(line) or (line.strip() and line.rstrip() in lines(opening)):
            prompt.insert(len(prompt) - prompted, line)
        elif ENDING.search(line):
            ending.append(line)
        elif HIGH.search(line) or LOW.search(line) or (waiting and (prompted or not hint)):
            hint.append(line)
        else:
            (prompt if waiting else ending).append(line)
    high, low = any(map(HIGH.search, hint)), any(map(LOW.search, hint))
    says = "both" if high and low else "high" if high else "low" if low else None
    return Reply("".join(hint), "".join(ending), "".join(prompt), says)


class Turn:
    def __init__(self, game: Console, opening: str, guess: int) -> None:
        self.guess = guess
        self.text = game.send(guess)
        self.waiting, self.ended, self.fault = game.waiting, game.ended, game.fault
        self.hint, self.ending, self.prompt, self.says = split(self.text, opening, game.waiting)
        self.won = not self.says and (self.ended or bool(ENDING.search(self.ending) and not self.hint.strip()))


def one_game(program: Program, chance: Chance, guesses: Iterable[int], ahead: Iterable[int] = ()) -> Iterator[Turn]:
    game = program.run(chance, lenient=True, ahead=ahead)
    opening = game.read()
    for guess in guesses:
        if not game.waiting:
            return
        yield Turn(game, opening, guess)


def try_all(program: Program, chance: Chance, guesses: Iterable[int], ahead: Iterable[int] = ()) -> Iterator[Turn]:
    """Try every guess against one secret, starting again wherever the game stops or cannot be trusted to keep it."""
    game, opening, steady = None, "", program.once(is_steady)
    for guess in guesses:
        if game is None or not game.waiting or not steady:
            game = program.run(chance, lenient=True, ahead=ahead if steady and game is None else ())
            opening = game.read()
        if not game.waiting:
            return
        yield Turn(game, opening, guess)


def probes() -> list[tuple[Chance, list[int]]]:
    """A few games that can be played without knowing their secrets."""
    return [(Chance(index, first), [8, 3] * 5) for index, first in enumerate([0.45, 0.15, 0.95, 0.55, 0.05, 0.65])]


def is_steady(program: Program) -> bool:
    """Within a game, the same guess gets the same answer."""
    whole_games = 0
    for chance, guesses in probes():
        answers: dict[int, object] = {}
        for turn in one_game(program, chance, guesses, ahead=guesses):
            if answers.setdefault(turn.guess, (turn.says, turn.waiting)) != (turn.says, turn.waiting):
                return False
        whole_games += bool(answers) and turn.waiting
        if whole_games == 3:
            break
    return True


def find_secret(program: Program, chance: Chance) -> int | str | None:
    """The guess that wins. A game that muddles the win still shows its secret: by ending, or by giving no hint."""
    ends, silences, hints = [], [], set()
    for guesses in (GUESSES, FAR_GUESSES):
        for turn in try_all(program, chance, guesses, ahead=guesses):
            if turn.won:
                return turn.guess
            hints.add(turn.says)
            ends += [turn.guess] if turn.ended else []
            silences += [] if turn.hint.strip() else [turn.guess]
        if not hints:
            return NEVER_ASKED if program.run(chance, lenient=True).ended else None
        if len(silences) == 1 or len(ends) == 1:
            return silences[0] if len(silences) == 1 else ends[0]
        if len(hints) > 1 or None in hints:
            break
    return None


def secrets(program: Program) -> dict[int, Chance]:
    """The secrets that this game can have, from the middle outwards, each with a chance that gives it."""
    found = {}
    with suppress(Blocked):
        found = program.outcomes(find_secret, expected=SECRETS)
    numbers = sorted((secret for secret in found if isinstance(secret, int)), key=lambda secret: abs(secret - 5.4))
    return {secret: found[secret] for secret in numbers[:12]}


def tour(program: Program, secret: int, chance: Chance) -> Iterator[Turn]:
    """Every wrong guess from 0 to 11, and then the right one."""
    guesses = [guess for guess in GUESSES if guess != secret] + [secret]
    return try_all(program, chance, program.each(guesses), ahead=guesses)


def every_turn(program: Program) -> Iterator[tuple[int | None, Turn]]:
    """Turns with their secret; or, from a game whose secrets cannot be found, whatever turns it gives."""
    known = secrets(program)
    for secret, chance in program.each(known.items()):
        yield from ((secret, turn) for turn in tour(program, secret, chance))
    for chance, guesses in [] if known else probes()[:3]:
        yield from ((None, turn) for turn in one_game(program, chance, guesses, ahead=guesses))


def own_words(program: Program) -> dict[str, str]:
    """What hints such as "Go lower" mean in this game: each counts if it is used for one side alone."""
    sides: dict[str, set[str]] = {}
    for secret, turn in every_turn(program):
        if secret is not None and turn.guess != secret and turn.guess in SECRETS and turn.hint.strip():
            sides.setdefault(turn.hint, set()).add("high" if turn.guess > secret else "low")
    return {hint: min(used) for hint, used in sides.items() if len(used) == 1}


def fifty_wrong(secret: int) -> list[int]:
    return list(islice(cycle(guess for guess in [5, 5, 2, 2, 8, 8, *GUESSES] if guess != secret), 50))


def long_games(program: Program) -> list[tuple[int, Chance]]:
    """A steady game shows all that it has in three; one that is not gets every chance to show why."""
    games = list(secrets(program).items())
    return games[:1] + games[-2:] if program.once(is_steady) else games


def moving_secret(program: Program) -> tuple[Chance, list[int], str] | None:
    """The shortest game in which the secret moves, and the sign of it."""
    reversals, late_wins = {}, {}
    for secret, chance in long_games(program):
        guesses, said = fifty_wrong(secret), {}
        for count, turn in enumerate(one_game(program, chance, guesses, ahead=[*guesses, secret]), 1):
            if turn.says and said.setdefault(turn.guess, turn.says) != turn.says:
                sign = f"our guess of {turn.guess} was first too {said[turn.guess]} and then too {turn.says}"
                reversals[count] = (chance, guesses[:count], sign)
            if turn.won and not any(first.won for first in one_game(program, chance, [turn.guess])):
                late_wins[count] = (chance, guesses[:count], f"our guess of {turn.guess} won the game")
    # Wrong guesses that always win after the same wait are a limit on guesses, which is another check's business.
    games = reversals or (late_wins if len(late_wins) > 1 else {})
    return games[min(games)] if games else None
