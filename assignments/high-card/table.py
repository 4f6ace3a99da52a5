"""Keeps scores and plays games with a student's classes, whether they count from 0 or from 1."""

from collections.abc import Iterator
from itertools import chain, product

from grader import Blocked, Chance, Failure, Program

from . import cards, rules
from .cards import CHANCES, HAND, WHOLE_PACK
from .rules import NAMES, ORDINARY_GAME, SEATS, Game, by_seat


def counts_points(program: Program, in_update: int, in_score: int, in_winners: int | None) -> None:
    for seat in SEATS:
        sheet = program.new("ScoreCard", 4)
        program.call_all([(sheet, "update", seat + in_update, 1)] * 2)
        assert [sheet.get_score(one + in_score) for one in SEATS] == [2 * (one == seat) for one in SEATS]
        assert in_winners is None or program.items(sheet.get_winners(), "get_winners") == [seat + in_winners]


def score_card_firsts(program: Program) -> tuple[int, ...]:
    """The number of the first player in `update`, `get_score` and `get_winners`."""
    return next((one for one in product((0, 1), repeat=3) if not program.fault_in(counts_points, *one)), (0, 0, 0))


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
        leaders = [leader + in_winners for leader in rules.leaders(scores)]
        if question == "the scores":
            program.expect_state(sheet, asked, f"The scores should now be {scores}{as_counted(in_score)}")
        elif any(scores) and isinstance(own := program.excuse(program.state, sheet, asked), dict) and own != asked:
            return  # Its scores are wrong by now, which is charged once.
        elif (question == "one leader") == (len(leaders) == 1):
            named, because = program.items(sheet.get_winners(), "get_winners"), f"The scores are {scores}"
            because += as_counted(in_winners)
            program.expect_answer(sorted(named, key=repr), "get_winners", gives=leaders, because=because)


def as_counted(first: int) -> str:
    return ", and your code counts from 1" if first else ""


class Table:
    """Four players and their game, in a fresh run."""

    def __init__(self, program: Program, chance: Chance = CHANCES[0]) -> None:
        self.most_cards = 13 if program.fault_in(cards.nothing_when_empty, *HAND) else None
        cards.start(program, chance)
        self.program, self.refused = program, False
        with program.quietly():
            self.players = [program.new("Player", name) for name in NAMES]
            self.game = program.new("CardGame", *self.players)
        for one, name in zip([*self.players, self.game], [*NAMES, "game"], strict=True):
            program.label(one, name.lower())

    def take_hands(self, sure_of: int = 0) -> list[list[str]]:
        taking = {"sure_of": sure_of, "at_most": self.most_cards}
        self.hands = [self.program.take_all(player, "play_card", **taking) for player in self.players]
        return [sorted(cards.names(self.program, hand)) for hand in self.hands]

    def stack(self, game: Game, sure_of: int = 0) -> "Table":
        """Change the hands, so that ordinary turns play this game. A bad deal has a check of its own."""
        is_whole = sorted(chain(*self.take_hands(sure_of))) == sorted(WHOLE_PACK)
        pack = list(chain(*self.hands)) if is_whole else cards.make(self.program)
        by_name = dict(zip(cards.names(self.program, pack), pack, strict=True))
        self.rounds = [[by_name[str(card)] for card in one] for one in game]
        self.program.call_all((self.players[seat], "add", one[seat]) for one in self.rounds[::-1] for seat in SEATS)
        return self

    def play(self, turns: range) -> list[object]:
        """Quietly, and in one go. Returns what each turn returned."""
        calls = []
        for number, seat in (divmod(turn, 4) for turn in turns):
            player = self.players[seat]
            calls += [(player, "play_card"), (self.game, "play_turn", player, self.rounds[number][seat])]
        answers = self.program.call_all(calls)[1::2]
        self.refused |= any(answer is False for answer in answers)
        return answers

    def turns(self, count: int) -> Iterator[tuple[int, int]]:
        """Yields the round and the seat before each turn, and then plays it."""
        for number, seat in (divmod(turn, 4) for turn in range(count)):
            yield number, seat
            self.program.call_all([(self.players[seat], "play_card")])
            self.refused |= self.game.play_turn(self.players[seat], self.rounds[number][seat]) is False

    def expect(self, *question: object, gives: object, because: str) -> None:
        if self.program.call_all([(self.game, *question)])[0] != gives:
            self.expect_no_refusal()
        self.program.expect_state(self.game, [(question, gives)], because)

    def expect_no_refusal(self) -> None:
        """After a turn that was wrongly refused, the state of the game means nothing."""
        if self.refused and not self.is_over():
            message = "Your game refused a turn that was played in order. Put that right first."
            raise Blocked(message, cause="A turn that is played in order is refused.")

    def is_over(self) -> bool:
        return self.program.excuse(self.program.call_all, [(self.game, "is_game_over")]) == [True]

    def scores(self, first: int) -> list[int]:
        scores = self.program.call_all((self.game, "get_score", seat + first) for seat in SEATS)
        told = f"{self.program.spell('get_score')} should return a number for each player, but we got"
        assert all(isinstance(score, int | float) for score in scores), f"{told} {self.program.show(scores)}."
        return scores


def first_deal(program: Program, chance: Chance) -> tuple[list[list[str]], bool]:
    """The hands, and whether the constructor dealt them. If it deals nothing, we call `init_game`."""
    table = Table(program, chance)
    if not (by_the_constructor := any(hands := table.take_hands())):
        table.game.init_game()
    return hands if by_the_constructor else table.take_hands(), by_the_constructor


def stacked(program: Program, game: Game = ORDINARY_GAME, chance: Chance = CHANCES[0]) -> Table:
    hands, by_the_constructor = program.once(first_deal, CHANCES[0])
    table = Table(program, chance)
    if not by_the_constructor:
        table.game.init_game()
    return table.stack(game, sure_of=min(13, *map(len, hands)))


def expect_fair_deal(program: Program, hands: list[list[str]], what: str) -> None:
    sizes = list(map(len, hands))
    assert sizes == [13] * 4, f"{what}, so each player should hold 13 cards, but we got: {by_seat(sizes)}."
    program.expect_items(chain(*hands), WHOLE_PACK, f"{what}, so the four hands should hold each card once.")


def first_player(program: Program) -> int:
    """The number by which the game's `get_score` knows North, who has won two rounds."""
    table = stacked(program, rules.won_by("0" * 13))
    program.excuse(table.play, range(8))
    answers = {first: scores for first in (0, 1) if isinstance(scores := program.excuse(table.scores, first), list)}
    return min([first for first, scores in answers.items() if scores[0] > max(scores[1:])] or answers or [0])


def questions(program: Program) -> list[tuple]:
    """The calls that show a game's state, less those that this game cannot answer: they have checks of their own."""
    first = 0 if program.fault_in(first_player) else program.once(first_player)
    wanted = [("get_turn_of_player_no",), ("get_round_no",), ("is_game_over",)]
    wanted += [("get_score", seat + first) for seat in SEATS]
    return [one for one in wanted if not (program.fault_in(answers, *wanted) and program.fault_in(answers, one))]


def answers(program: Program, *asked: tuple) -> None:
    program.state(stacked(program).game, asked)


def wrong_rounds(program: Program, tied: bool) -> dict[object, str]:
    """The first wrongly scored round of each kind. A tie's kind is the number of players in it."""
    first, found, has_scored = program.once(first_player), {}, False
    for game in rules.TIED_GAMES if tied else rules.PLAIN_GAMES:
        table = stacked(program, game)
        for number, played in enumerate(game):
            if number > 5 and table.is_over():  # Ending early is for `game-over`.
                break
            before, due = table.scores(first), rules.points(played)
            table.play(range(4 * number, 4 * number + 4))
            gains = [new - old for old, new in zip(before, table.scores(first), strict=True)]
            has_scored |= any(gains)
            if gains != due and (sum(due) > 1) == tied:
                table.expect_no_refusal()
                kind = "last" if number == 12 else "ace" if min(played).face == 0 else "any"
                kind = "amount" if list(map(bool, gains)) == due else sum(due) if tied else kind
                found.setdefault(kind, rules.wrong_round(number + 1, played, gains))
    if not has_scored:
        raise Failure(next(iter(found.values()), "No round was scored."), cause="No round is scored.")
    return found
