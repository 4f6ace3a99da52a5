"""Keeps scores on a student's ScoreCard, whether it counts from 0 or from 1."""

from contextlib import suppress
from itertools import product

from grader import Failure, Program

from . import rules
from .rules import SEATS


def score_card_firsts(program: Program) -> tuple[int, ...]:
    """The number of the first player in `update`, `get_score` and `get_winners`."""

    def signs(firsts: tuple[int, ...]) -> tuple[int, bool]:
        right = 0
        for seat in SEATS:
            with suppress(Failure):
                card = program.new("ScoreCard", 4)
                card.update(seat + firsts[0], 1)
                right += 2 * all(card.get_score(other + firsts[1]) == (other == seat) for other in SEATS)
                right += program.items(card.get_winners(), "get_winners") == [seat + firsts[2]]
        return right, len(set(firsts)) == 1

    program.restart()
    return (0, 0, 0) if signs((0, 0, 0))[0] == 12 else max(product((0, 1), repeat=3), key=signs)


def keep_score(program: Program, size: int, question: str) -> None:
    in_update, in_score, in_winners = program.once(score_card_firsts)
    program.restart()
    sheet, scores = program.new("ScoreCard", size), [0] * size
    # The lead passes through every seat, alone and shared.
    for seat, amount in [(0, 0), (2, 1), (2, 2), (0, 3), (3, 3), (1, 3), (3, 4), (0, 5), (5, 500), (2, 500), (1, 1)]:
        if amount:
            sheet.update(seat % size + in_update, amount)
            scores[seat % size] += amount
        asked = {("get_score", one + in_score): score for one, score in enumerate(scores)}
        if question == "scores":
            program.expect_state(sheet, asked, f"The scores should now be {scores}")
        elif (question == "one leader") == (len(rules.leaders(scores)) == 1):
            right = [leader + in_winners for leader in rules.leaders(scores)]
            named = program.items(sheet.get_winners(), "get_winners")
            is_right = sorted(named, key=repr) == right
            if not is_right and any(scores) and program.excuse(program.state, sheet, asked) != asked:
                return  # Its scores are wrong by now, which is charged once.
            assert is_right, (
                f"The scores are {scores}, so {program.spell('get_winners')} should return {right}, "
                f"but it returned {program.show(named)}."
            )
