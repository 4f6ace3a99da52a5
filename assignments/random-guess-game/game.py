"""Finds the secrets of a student's game, and plays against them, whatever words the game uses."""

from collections import Counter
from collections.abc import Iterator

from grader import Chance, Program, Reply, Wording

PROMPTS = [f"I{mark}m thinking of a number between 1 and 10!\nType in your guess!" for mark in "'’"]
HINTS = {"high": "Too High!", "low": "Too Low!"}
ENDINGS = [f"You {got} the Secret Number!\nGame Over!" for got in ("got", "Got")]
WORDING = Wording(prompt=PROMPTS, ending=ENDINGS, **HINTS)
SECRETS = range(1, 11)
GUESSES = [*SECRETS, 0, 11]
LONG_GAME = [5, 5, 2, 2, 8, 8, *GUESSES] * 3
PROBES = [Chance(index, first) for index, first in enumerate([0.45, 0.15, 0.95, 0.55])]


def hint(reply: Reply) -> str:
    return reply.said(*HINTS) or reply.said("other")


def is_steady(program: Program) -> bool:
    """A game can last ten guesses, and the same guess always gets the same answer."""
    games = [list(program.replies([8, 3] * 5, WORDING, chance)) for chance in PROBES]
    answers = [{(reply.typed, reply.said(*HINTS), reply.waiting) for reply in game} for game in games]
    return max(map(len, games)) == 10 and max(map(len, answers)) <= 2


def try_all(program: Program, chance: Chance, guesses: list[int]) -> Iterator[Reply]:
    """Every guess against one secret. We go on with a game only while we are sure that it asks for a guess."""
    signs = ("prompt", *HINTS) if program.once(is_steady) else ()
    each = program.each(guesses)
    return program.replies(each, WORDING, chance, restart_if=lambda reply: not reply.said(*signs), ahead=guesses)


def find_secret(program: Program, chance: Chance) -> int | None:
    """The guess that wins. A game that muddles the win still shows its secret, by answering it as it does no other."""
    steady, answers = program.once(is_steady), {}
    for guesses in ([*GUESSES, -1, 12], [*range(13, 101), *range(-2, -11, -1)]):
        for reply in try_all(program, chance, guesses):
            answers[reply.typed] = (reply.waiting, bool(reply.said(*HINTS)), reply.gist)
            wins = (steady and reply.ended) or (reply.said("ending") and not reply.said("other"))
            if wins and not reply.said(*HINTS) and (steady or len(set(answers.values())) > 1):
                return reply.typed
        counts = Counter(answers.values())
        odd_ones = [guess for guess in answers if counts[answers[guess]] == 1 and guess not in (-1, 12)]
        if 0 < len(odd_ones) < 3:
            return min(odd_ones, key=lambda guess: (answers[guess][:2], abs(guess - 5.5)))
        if len({answers.get(guess) for guess in SECRETS}) > 1 or not answers or not hint(reply).strip():
            break
    return None


def secrets(program: Program) -> dict[int, Chance]:
    """The secrets that this game can have, from the middle outwards, each with a chance that gives it."""
    probe = [program.run(PROBES[0], lenient=True), *program.replies([8, 3, *GUESSES], WORDING, PROBES[0])]
    hangs = any(one.fault and one.fault.kind in ("cpu_seconds", "memory_mb", "stuck") for one in probe)
    found = {} if hangs else program.outcomes(find_secret, SECRETS, rarest=0.1)  # A hang is too slow to meet often.
    return {secret: found[secret] for secret in sorted(found.keys() - {None}, key=lambda one: abs(one - 5.4))[:12]}


def turns(program: Program) -> Iterator[tuple[int | None, Reply]]:
    """Each secret with the reply to each guess, the right one last. If we know no secret, a few blind guesses."""
    for secret, chance in program.each(program.once(secrets).items()):
        for reply in try_all(program, chance, [*(guess for guess in GUESSES if guess != secret), secret]):
            yield secret, reply
    for chance in [] if program.once(secrets) else PROBES[:2]:
        yield from ((None, reply) for reply in program.replies([8, 3], WORDING, chance))


def due(secret: int | None, guess: int) -> str | None:
    return None if secret in (None, guess) else "high" if guess > secret else "low"


def own_words(program: Program) -> dict[str, str]:
    """What a hint such as "Go lower" means in this game. It counts if it is used for one side alone."""
    used = {(one.gist, due(secret, one.typed)) for secret, one in turns(program) if hint(one) and one.typed in SECRETS}
    return {gist: side for gist, side in used if sum(gist == other for other, _ in used) == 1}


def says(reply: Reply, meanings: dict[str, str]) -> str | None:
    return " and ".join(side for side in HINTS if reply.said(side)) or meanings.get(reply.gist)


def alone(program: Program, method: str, off_by: int = 0) -> str:
    """What one method of a new game prints, with a guess that is so far above the secret."""
    program.restart(PROBES[0])
    one = program.new("RandomGuessGame")
    program.excuse(one.__setitem__, "number_to_guess", 5)  # The field may be final, or have another name.
    guess = off_by + (secret if type(secret := program.excuse(one.__getitem__, "number_to_guess")) is int else 5)
    if method == "computer_checks_answer" and program.excuse(one.__setitem__, "user_guess", guess):
        with program.capture([guess]):
            one.user_guesses_number()
    with program.capture([guess, *GUESSES * 20], may_exit=True) as call:
        getattr(one, method)()
    has_read = call.unread <= 20 * len(GUESSES)
    assert has_read or method != "user_guesses_number", f"{program.spell(method)} should read a guess, but did not."
    return call.output
