"""What HighCard should print, and how we read what it does print."""

import re

from grader import Chance, Console, Failure, Program, lines

from . import rules
from .rules import FACES, ORDINARY_GAME, SUITS, Card, Game, best, by_seat

CARD = re.compile(rf"\b({'|'.join(FACES)})\s+of\s+({'|'.join(SUITS)})\b")
FORMS = {
    "Round": r"Round \d+: \w+ .+(, \w+ .+){3}",
    "Point": r"Point to:( \w+(, \w+)*)?",
    "Score": r"Scores: \w+ \d+(, \w+ \d+){3}",
    "Winner": r"Winner:( \w+(, \w+)*)?",
}
"""Each kind of line, whatever the classes tell the program."""


def right_lines(game: Game) -> dict[str, list[str]]:
    return {
        "Round": [f"Round {number}: {by_seat(cards)}" for number, cards in enumerate(game, 1)],
        "Point": [f"Point to: {best(rules.points(cards))}" for cards in game],
        "Score": [f"Scores: {by_seat(rules.scores_after(game))}"],
        "Winner": [f"Winner: {best(rules.scores_after(game))}"],
    }


def printed_lines(console: Console) -> dict[str, list[str]]:
    """By their place if the number of lines is right, or else by their first word."""
    printed = lines(console.output)
    if len(printed) == 28:
        return dict(zip(FORMS, (printed[:26:2], printed[1:26:2], printed[26:27], printed[27:]), strict=True))
    return {kind: [line for line in printed if line.strip().title().startswith(kind)] for kind in FORMS}


def shown_game(console: Console) -> Game:
    """The cards of each round, however the rest of its line is worded. It is empty unless we can read them all."""
    found = [CARD.findall(line) for line in printed_lines(console)["Round"]]
    readable = all(len(cards) == 4 for cards in found)
    return [[Card(FACES.index(face), SUITS.index(suit)) for face, suit in cards] for cards in found if readable]


def chances(program: Program) -> list[Chance]:
    """Enough runs to see a shared win, which about 1 game in 5 has."""
    shared = False
    for seed in range(40):
        console = program.run(Chance(seed), lenient=True)
        shared |= len(rules.leaders(rules.scores_after(shown_game(console)))) > 1
        if console.fault or (seed >= 3 and shared):
            break
    return [Chance(one) for one in range(seed + 1)]


def is_well_formed(console: Console, kind: str) -> bool:
    printed = printed_lines(console)[kind]
    return bool(printed) and all(re.fullmatch(FORMS[kind], line) for line in printed)


def expect_lines(program: Program, console: Console, kind: str) -> None:
    """Fail unless the lines of this kind are right for the cards that are shown, as far as the program got."""
    printed, game = printed_lines(console), shown_game(console)
    right = right_lines(game or ORDINARY_GAME)[kind]
    if not printed[kind]:
        console.expect_end()
        raise Failure(f'We expected a line such as "{right[0]}", but found none.')
    for place, line in enumerate(printed[kind]):
        if not game and (len(CARD.findall(line)) != 4 if kind == "Round" else not re.fullmatch(FORMS[kind], line)):
            raise Failure(f'We expected a line such as "{right[0]}", but found "{line[:200]}".', wrong_line=line)
        if game and place < len(right):
            which = {"Round": f"first line of round {place + 1}", "Point": f"second line of round {place + 1}"}
            try:
                program.expect_text(line, right[place], f"For the cards shown, the {which.get(kind, 'closing line')}")
            except Failure as failure:  # Many rounds have the same second line, so mark the one with the cards.
                failure.wrong_line, failure.cause = printed["Round"][place] if kind == "Point" else line, ""
                raise
    count = len(printed[kind])
    assert not game or console.fault or count == len(right), f'We expected {len(right)} "{kind}" lines, not {count}.'
