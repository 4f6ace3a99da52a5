"""Plays the game and reads it leniently, so that a mistake in wording never costs a check on behaviour."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import cycle, islice
from typing import NamedTuple

from grader import Chance, Console, Program, lines

SECRETS = range(1, 11)
GUESSES = [*SECRETS, 0, 11]
FAR_GUESSES = [-1, *range(12, 101), *range(-2, -11, -1)]
NEVER_ASKED = "never asked"
PROBES = [Chance(index, first) for index, first in enumerate([0.45, 0.15, 0.95, 0.55, 0.05, 0.65])]
"""A few games to play without knowing their secrets."""

HIGH = re.compile(r"(\b|too?)(high|big|large)\b(?!.?score)", re.I)
LOW = re.compile(r"(\b|too?)(low|small)\b", re.I)
PROMPT = re.compile(r"thinking of|type in", re.I)
WIN = re.compile(r"you got|congrat", re.I)
ENDING = re.compile(r"you got|congrat|game ?over", re.I)
RUN_ON = re.compile(r"(?:(?<=high!)|(?<=low!))(?=you got)", re.I)


class Reply(NamedTuple):
    """What follows a guess, in its three parts."""

    hint: str
    ending: str
    prompt: str
    says: str | None
    """"high", "low" or "both", if the hint has one of the usual words."""


def unnumbered(text: str) -> str:
    """What stays the same from guess to guess."""
    return re.sub(r"-?\d+", "", text).strip()


@lru_cache(maxsize=256)
def last_line(text: str) -> str:
    return unnumbered(text.rstrip().rpartition("\n")[2])


@lru_cache(maxsize=256)
def split(text: str, opening: str, waiting: bool) -> Reply:
    again = opening if waiting and opening.strip() and text.endswith(opening) else ""
    known = {unnumbered(line) for line in lines(opening) if line.strip()}
    hint, ending, prompt = "", "", ""
    for line in (part for whole in text.removesuffix(again).splitlines(keepends=True) for part in RUN_ON.split(whole)):
        if PROMPT.search(line) or unnumbered(line) in known or (prompt and not line.strip()):
            prompt += line
        elif ENDING.search(line) or (ending and not prompt and not again):
            ending += line
        elif waiting or HIGH.search(line) or LOW.search(line):
            hint += line
        else:
            ending += line
    *before, last = hint.rstrip("\n").splitlines(keepends=True) or [""]
    if waiting and not (prompt or again) and before and not (HIGH.search(last) or LOW.search(last)):
        hint, prompt = "".join(before), last  # It asks again in other words than at first.
    high, low = HIGH.search(hint), LOW.search(hint)
    return Reply(hint, ending, prompt + again, "both" if high and low else "high" if high else "low" if low else None)


def hung(game: Console) -> bool:
    """We waited for the whole limit. That takes seconds, so the checks avoid doing it again and again."""
    return bool(game.fault and game.fault.kind in ("cpu_seconds", "memory_mb", "stuck"))


class Turn:
    """One guess, and what the game made of it."""

    def __init__(self, game: Console, opening: str, guess: int, secret: int | None = None) -> None:
        self.guess, self.secret = guess, secret
        text = game.send(guess)
        self.waiting, self.ended, self.fault, self.hung = game.waiting, game.ended, game.fault, hung(game)
        self.text = text[:2000] if self.fault else text  # The start of a flood tells us all that we need.
        self.hint, self.ending, self.prompt, self.says = split(self.text, opening, game.waiting)
        self.won = not self.says and (self.ended or bool(ENDING.search(self.ending) and not self.hint.strip()))
        self.is_too = None if secret in (None, guess) else "high" if guess > secret else "low"


def one_game(program: Program, chance: Chance, guesses: list[int]) -> Iterator[Turn]:
    game = program.run(chance, lenient=True, ahead=guesses)
    opening = game.read()
    for guess in guesses:
        if not game.waiting:
            return
        yield Turn(game, opening, guess)


def try_all(
    program: Program, chance: Chance, guesses: Iterable[int], ahead: list[int], secret: int | None = None
) -> Iterator[Turn]:
    """Try every guess against one secret. Start again wherever we cannot be sure that the game asks for a guess."""
    game, opening, asks, steady = None, "", False, program.once(is_steady)
    for guess in guesses:
        if not (asks and steady):
            game = program.run(chance, lenient=True, ahead=ahead if steady and game is None else [guess])
            opening = game.read()
        if not game.waiting:
            return
        yield (turn := Turn(game, opening, guess, secret))
        asks = turn.waiting and (bool(turn.says) or last_line(turn.text) == last_line(opening))


def is_steady(program: Program) -> bool:
    """A game can last ten guesses, and the same guess always gets the same answer."""
    whole_games = 0
    for chance in PROBES:
        turns = list(one_game(program, chance, [8, 3] * 5))
        if len({(turn.guess, turn.says, turn.waiting) for turn in turns}) > 2:
            return False
        whole_games += len(turns) == 10
        if whole_games == 3:
            break
    return whole_games > 0


def hangs(program: Program) -> bool:
    """An ordinary game hangs somewhere, so we do not look for its secrets."""
    turns = one_game(program, PROBES[0], [8, 3, *GUESSES])
    return any(turn.hung for turn in turns) or hung(program.run(PROBES[0], lenient=True))


def floods(program: Program) -> bool:
    return any(turn.fault and turn.fault.ran_away for turn in one_game(program, PROBES[0], [8, 3]))


def find_secret(program: Program, chance: Chance) -> int | str | None:
    """The guess that wins. A game that muddles the win still shows its secret, by answering it as it does no other."""
    steady, answers = program.once(is_steady), {}
    near = GUESSES
    if chance.first and program.once(floods):  # Each wrong guess is slow then, so the likeliest go first.
        near = sorted(GUESSES, key=lambda guess: (guess not in SECRETS, abs(guess - 0.5 - 10 * chance.first)))
    for guesses in (near, FAR_GUESSES):
        for turn in try_all(program, chance, guesses, guesses):
            if turn.won and (steady or WIN.search(turn.ending)):
                return turn.guess
            if turn.hung:
                return None
            if not turn.fault:
                answers[turn.guess] = (unnumbered(turn.text), turn.waiting)
        if not answers:
            return NEVER_ASKED if program.run(chance, lenient=True).ended else None
        counts = Counter(answers.values())
        # A game may well have words of its own for a guess outside the range.
        odd_ones = [one for one, answer in answers.items() if counts[answer] == 1 and (one in SECRETS or not answer[1])]
        if odd_ones and len(odd_ones) <= 2 < len(answers):
            return min(odd_ones, key=lambda guess: abs(guess - 5.5))
        if len({answers.get(guess) for guess in SECRETS}) > 1 or not turn.hint.strip():
            break
    return None


def secrets(program: Program) -> dict[int, Chance]:
    """The secrets that this game can have, from the middle outwards, each with a chance that gives it."""
    found = {} if program.once(hangs) else program.outcomes(find_secret, expected=SECRETS)
    numbers = sorted((secret for secret in found if isinstance(secret, int)), key=lambda secret: abs(secret - 5.4))
    return {secret: found[secret] for secret in numbers[:12]}


def every_turn(program: Program) -> Iterator[Turn]:
    """For each secret, every wrong guess from 0 to 11 and then the right one. With none known, a few blind turns.

    A wrong guess that has made the game run away is not tried against the later secrets.
    """
    known, runs_away_on = secrets(program), set()
    for secret, chance in program.each(known.items()):
        guesses = [guess for guess in GUESSES if guess != secret and guess not in runs_away_on] + [secret]
        for turn in try_all(program, chance, program.each(guesses), guesses, secret):
            if turn.fault and turn.fault.ran_away and turn.is_too:
                runs_away_on.add(turn.guess)
            yield turn
    for chance in [] if known else PROBES[:2]:
        yield from one_game(program, chance, [8, 3])


def own_words(program: Program) -> dict[str, str]:
    """What hints such as "Go lower" mean in this game: each counts if it is used for one side alone."""
    sides: dict[str, set[str]] = {}
    for turn in every_turn(program):
        if turn.is_too and turn.guess in SECRETS and turn.hint.strip():
            sides.setdefault(unnumbered(turn.hint), set()).add(turn.is_too)
    return {hint: min(used) for hint, used in sides.items() if len(used) == 1}


def fifty_wrong(secret: int) -> list[int]:
    return list(islice(cycle(guess for guess in [5, 5, 2, 2, 8, 8, *GUESSES] if guess != secret), 50))


def long_games(program: Program) -> list[tuple[int, Chance]]:
    """A steady game shows all that it has in three; one that is not gets every chance to show why."""
    games = list(secrets(program).items())
    return games[:1] + games[-2:] if games and program.once(is_steady) else games


def moving_secret(program: Program) -> tuple[Chance, list[int], str] | None:
    """The shortest game in which the secret moves, and the sign of it."""
    reversals, late_wins = {}, {}
    for secret, chance in long_games(program):
        guesses, said = fifty_wrong(secret), {}
        for count, turn in enumerate(one_game(program, chance, [*guesses, secret]), 1):
            if turn.guess == secret:
                break
            if turn.says and said.setdefault(turn.guess, turn.says) != turn.says:
                sign = f"our guess of {turn.guess} was first too {said[turn.guess]} and then too {turn.says}"
                reversals[count] = (chance, guesses[:count], sign)
            if turn.won and not any(first.won for first in one_game(program, chance, [turn.guess])):
                late_wins[count] = (chance, guesses[:count], f"our guess of {turn.guess} won the game")
    # Wrong guesses that always win after the same wait are a limit on guesses, which is another check's business.
    games = reversals or (late_wins if len(late_wins) > 1 else {})
    return games[min(games)] if games else None
