"""Plays games with a student's CardGame, whether it counts from 0 or from 1."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice, product
from typing import Any, NamedTuple

from grader import Blocked, Chance, Failure, Program

from . import cards, piles, rules
from .cards import CHANCES, WHOLE_PACK
from .rules import NAMES, ORDINARY_GAME, SEATS, Card, Game, by_seat
from .scores import score_card_firsts

REFUSED = "A turn that is played in order is refused."


class Table:
    """Four players and their game, in a fresh run."""

    def __init__(self, program: Program, chance: Chance = CHANCES[0]) -> None:
        cards.start(program, chance)
        self.program, self.refused = program, False
        with program.quietly():
            self.players = [program.new("Player", name) for name in NAMES]
            self.game = program.new("CardGame", *self.players)
        for one, name in zip([*self.players, self.game], [*NAMES, "game"], strict=True):
            program.label(one, name.lower())

    def take_hands(self, sure_of: int = 0) -> list[list[str]]:
        hands = [cards.take_all(self.program, player, "play_card", 13, sure_of) for player in self.players]
        self.taken = list(chain(*hands))
        return [sorted(cards.names(self.program, hand)) for hand in hands]

    def stack(self, game: Game) -> None:
        """Fill the emptied hands, so that ordinary turns play this game. A bad deal has a check of its own."""
        held = dict(zip(cards.names(self.program, self.taken), self.taken, strict=True))
        if set(held) != set(WHOLE_PACK):
            held = dict(zip(cards.names(self.program, made := cards.make(self.program)), made, strict=True))
        self.rounds = [[held[str(card)] for card in one] for one in game]
        self.program.call_all((self.players[seat], "add", one[seat]) for one in self.rounds[::-1] for seat in SEATS)

    def turns(self, numbers: range) -> Iterator[tuple[int, int]]:
        """Yields the round and the seat before each turn, and then plays it."""
        for number, seat in product(numbers, SEATS):
            yield number, seat
            self.program.call_all([(self.players[seat], "play_card")])
            self.refused |= self.game.play_turn(self.players[seat], self.rounds[number][seat]) is False

    def play(self, numbers: range) -> list[Any]:
        """Whole rounds, quietly and in one go. Returns what each turn returned."""
        calls = []
        for number, seat in product(numbers, SEATS):
            player = self.players[seat]
            calls += [(player, "play_card"), (self.game, "play_turn", player, self.rounds[number][seat])]
        answers = self.program.call_all(calls)[1::2]
        self.refused |= any(answer is False for answer in answers)
        return answers

    def expect(self, *question: Any, gives: object, because: str) -> None:
        try:
            self.program.expect_state(self.game, [(question, gives)], because)
        except Failure as failure:
            raise refusal() if self.refused and type(failure) is Failure else failure from None

    def is_over(self) -> bool:
        return self.program.excuse(self.program.call_all, [(self.game, "is_game_over")]) == [True]

    def scores(self, first: int) -> list[Any]:
        scores = self.program.call_all((self.game, "get_score", seat + first) for seat in SEATS)
        if not all(isinstance(score, int | float) for score in scores):
            message = f"{self.program.spell('get_score')} should return a number for each player, but we got"
            raise Failure(f"{message} {self.program.show(scores)}.", cause="The game does not return its scores.")
        return scores


def refusal() -> Blocked:
    """After a turn that was wrongly refused, the state of the game means nothing."""
    return Blocked("Your game refused a turn that was played in order. Put that right first.", cause=REFUSED)


def stacked(program: Program, game: Game = ORDINARY_GAME, chance: Chance = CHANCES[0]) -> Table:
    """A table at which ordinary turns play this game."""
    hands, by_the_constructor = program.once(first_deal, CHANCES[0])
    table = Table(program, chance)
    if not by_the_constructor:
        program.excuse(program.call_all, [(table.game, "init_game")])
    table.take_hands(sure_of=min(13, *map(len, hands)))
    table.stack(game)
    return table


def restarted(program: Program, turns: int, chance: Chance) -> Table:
    """A table at which `init_game` was called after so many turns."""
    table = stacked(program, chance=chance)
    table.play(range(turns // 4))
    list(islice(table.turns(range(turns // 4, 13)), turns % 4 + 1))
    table.game.init_game()
    return table


def first_deal(program: Program, chance: Chance) -> tuple[list[list[str]], bool]:
    """The hands, and whether the constructor dealt them. If it deals nothing, we try `init_game`."""
    table = Table(program, chance)
    if any(hands := table.take_hands()):
        return hands, True
    program.excuse(table.game.init_game)
    return table.take_hands(), False


def deals_vary(program: Program) -> bool:
    return any(program.once(first_deal, chance) != program.once(first_deal, CHANCES[0]) for chance in CHANCES)


def expect_fair_deal(program: Program, hands: list[list[str]], what: str) -> None:
    sizes = list(map(len, hands))
    wrong_sizes = f"{what}, so each player should hold 13 cards, but we got: {by_seat(sizes)}."
    with program.passing_on("CardGame", "Cards", piles.keeps_every_card, 0, *WHOLE_PACK):
        assert sizes == [13] * 4, wrong_sizes
        program.expect_items(chain(*hands), WHOLE_PACK, f"{what}, so the four hands should hold each card once.")
    assert max(sizes) == 13, wrong_sizes  # No pack is to blame for that.


def expect_accepted(program: Program, rounds: range) -> None:
    answers = stacked(program).play(range(rounds.stop))
    for number, seat in product(rounds, SEATS):
        if (answer := answers[4 * number + seat]) is not True:
            raise Failure(
                f"In round {number + 1} of 13 it was {NAMES[seat]}'s turn, so {program.spell('play_turn')} should "
                f"return {program.show(True)}, but it returned {program.show(answer)}.",
                cause=REFUSED if answer is False else "A turn does not say whether it was accepted.",
            )


def expect_refusals(program: Program) -> None:
    asked, at = program.once(questions), stacked(program)
    for _, seat in at.turns(range(2)):
        if at.refused:
            raise refusal()
        before = program.state(at.game, asked)
        for other in set(SEATS) - {seat}:
            turn = ("play_turn", at.players[other], at.rounds[12][other])
            program.expect_call(at.game, *turn, gives=False, because=f"It is {NAMES[seat]}'s turn")
            if program.state(at.game, asked) != before:
                return  # Now we cannot say whose turn it is, and that is charged once.


def questions(program: Program) -> list[tuple[Any, ...]]:
    """The calls that show a game's state, less those that this game cannot answer: they have checks of their own."""
    wanted: list[tuple[Any, ...]] = [("get_turn_of_player_no",), ("get_round_no",), ("is_game_over",)]
    with suppress(Failure):
        wanted += [("get_score", seat + program.once(first_player)) for seat in SEATS]
    return [one for one in wanted if not (program.fault_in(_ask, *wanted) and program.fault_in(_ask, one))]


def _ask(program: Program, *asked: tuple[Any, ...]) -> None:
    program.state(stacked(program).game, asked)


class Scored(NamedTuple):
    """One round, and the points that each player got for it."""

    number: int
    cards: list[Card]
    gains: list[int]
    after_a_refusal: bool

    def failure(self, cause: str, share: float = 0) -> Failure:
        right = rules.points(self.cards)
        ace_matters = any(
            gain and not due and not card.face for card, due, gain in zip(self.cards, right, self.gains, strict=True)
        )
        message = (
            f"In round {self.number}, {'a point each' if sum(right) > 1 else 'one point'} should go to "
            f"{rules.best(right)}.{' The ace is the lowest face.' * ace_matters}\n"
            f"  cards:        {rules.by_seat(self.cards)}\n"
            f"  right points: {rules.by_seat(right)}\n"
            f"  your points:  {rules.by_seat(self.gains)}"
        )
        return refusal() if self.after_a_refusal else Failure(message, cause=cause, share=share)


def scored_rounds(program: Program, tied: bool) -> list[Scored]:
    """Each round is measured from the scores before it. A game that ends early is for `game-over`."""
    first, found = program.once(first_player), []
    for game in rules.TIED_GAMES if tied else rules.PLAIN_GAMES:
        table = stacked(program, game)
        scores = [table.scores(first)]
        for number, one in enumerate(game):
            table.play(range(number, number + 1))
            scores.append(table.scores(first))
            gains = [new - old for old, new in zip(*scores[-2:], strict=True)]
            ended = table.refused and number > 5 and not any(gains) and table.is_over()
            if not ended and (sum(rules.points(one)) > 1) == tied:
                found.append(Scored(number + 1, one, gains, table.refused))
    return found


# The number by which a method knows the first player. Counting from 1 costs `numbering` alone.


def first_player(program: Program) -> int:
    """In CardGame's `get_score`."""
    table = stacked(program, rules.won_by("0" * 13))
    program.excuse(table.play, range(2))
    answers = {first: scores for first in (0, 1) if isinstance(scores := program.excuse(table.scores, first), list)}
    return min([first for first, scores in answers.items() if scores[0] > max(scores[1:])] or answers or [0])


def counting_from_one(program: Program) -> list[tuple[str, str]]:
    """Every such method, with its class. One that does not work at all has a check of its own."""
    at, ask, found = stacked(program), program.excuse, {}
    found["CardGame", "get_name"] = ask(at.game.get_name, 4) == ask(at.players[3].get_name) != ask(at.game.get_name, 3)
    with suppress(Failure):
        found["CardGame", "get_turn_of_player_no"] = at.game.get_turn_of_player_no() == 1
    with suppress(Failure):
        found["CardGame", "get_score"] = program.once(first_player)
    methods = product(["ScoreCard"], ["update", "get_score", "get_winners"])
    found |= zip(methods, program.once(score_card_firsts), strict=True)
    return [method for method, first in found.items() if first]
