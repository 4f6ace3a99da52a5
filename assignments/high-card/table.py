"""Plays games with a student's CardGame, whether it counts from 0 or from 1."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, product

from grader import Blocked, Chance, Failure, Program, Remote, Thrown

from . import cards, rules
from .rules import NAMES, PACK, SEATS, Card, Game, Round

Question = tuple[object, ...]
"""A method of CardGame, and its arguments."""

ROUNDS_OF_TURN_ORDER = 5
"""`turn-order` judges whether turns are accepted in so many rounds, and `game-over` in the rest."""
ORDINARY_GAME = rules.game_ending([4, 3, 5, 1])
NORTH_WINS_ALL = rules.game_ending([13, 0, 0, 0])
CHANCES = [Chance(seed) for seed in range(40)]
"""Fixed, so that even a poor shuffle gets the same mark in every run."""


class Table:
    """Four players and their game, in a fresh run. Only the calls that show a mistake reach the transcript."""

    def __init__(self, program: Program, chance: Chance = CHANCES[0]) -> None:
        cards.prepare(program)
        program.restart(chance)
        self.program = program
        with program.quietly():
            self.players = [program.new("Player", name) for name in NAMES]
        for player, name in zip(self.players, NAMES, strict=True):
            program.label(player, name.lower())
        self.game = program.new("CardGame", *self.players)
        program.label(self.game, "game")
        self.cards: dict[str, Remote] = {}
        self.refused = False

    def take_hands(self) -> list[list[object]]:
        return [cards.take_all(self.program, player, 13, "play_card") for player in self.players]

    def give(self, hands: Iterable[Sequence[object]]) -> None:
        """The first card of each hand ends up on top."""
        pairs = zip(self.players, hands, strict=True)
        self.program.call_all((player, "add", card) for player, hand in pairs for card in reversed(hand))

    def restack(self, game: Game) -> None:
        """Take back the dealt cards, and stack the hands so that ordinary turns play this game."""
        program = self.program
        with suppress(Thrown):
            dealt = [card for hand in self.take_hands() for card in hand]
            self.cards = dict(zip(cards.identify(program, dealt), dealt, strict=True))
        if cards.difference(PACK, self.cards):  # A bad deal has a check of its own.
            made = cards.make(program)
            self.cards = dict(zip(map(str, PACK), made, strict=True))
            self.cards |= dict(zip(cards.identify(program, made), made, strict=True))
        self.give([self.cards[str(round_[seat])] for round_ in game] for seat in SEATS)
        program.remark("we restacked the hands, to choose the cards of each round")

    def turn(self, seat: int, card: Card) -> object:
        """`play_turn(p, p.play_card())`, with the card that should be on top even if the hand muddles its order."""
        with self.program.quietly():
            self.players[seat].play_card()
        answer = self.game.play_turn(self.players[seat], self.cards[str(card)])
        self.refused |= answer is False
        return answer

    def turns(self, played: Iterable[Card]) -> list[object]:
        """The same quietly, for each player in turn from the start of a round."""
        calls = []
        for player, card in zip(cycle(self.players), played):
            calls += [(player, "play_card"), (self.game, "play_turn", player, self.cards[str(card)])]
        answers = self.program.call_all(calls)[1::2]
        self.refused |= any(answer is False for answer in answers)
        return answers

    def turn_out_of_order(self, seat: int, card: Card) -> object:
        """Leaves the hand as it was, whether or not the game gives the card back."""
        program, player, held = self.program, self.players[seat], self.cards[str(card)]
        answer = self.turn(seat, card)
        (top,) = program.call_all([(player, "play_card")])
        program.call_all((player, "add", one) for one in ([held] if top is held else [top, held]) if one is not None)
        return answer

    def play(self, game: Game) -> Iterator[tuple[int, Round]]:
        """Restack, and yield each round, counted from 1, once it is played. Ending early is for `game-over`."""
        self.restack(game)
        for number, round_ in enumerate(game, 1):
            self.program.remark(f"round {number}: {rules.by_seat(round_)}")
            self.turns(round_)
            if self.refused and number > ROUNDS_OF_TURN_ORDER and self.is_over():
                return
            yield number, round_

    def is_over(self) -> bool:
        with self.program.quietly(), suppress(Failure):
            return self.game.is_game_over() is True
        return False

    def play_out(self, game: Game, turns: int = 52) -> None:
        self.restack(game)
        self.turns([card for round_ in game for card in round_][:turns])
        self.program.remark(f"we played {turns} turns")

    def failure(self, message: str) -> Failure:
        """After a turn that was wrongly refused, the scores mean nothing."""
        if self.refused:
            return Blocked("Your game refused a turn that was played in order. Put that right, and check again.")
        return Failure(message)

    def scores(self, base: int) -> list[object]:
        return self.program.call_all((self.game, "get_score", seat + base) for seat in SEATS)

    def state(self, questions: Sequence[Question]) -> list[tuple[Question, object]]:
        answers = self.program.call_all((self.game, *question) for question in questions)
        return list(zip(questions, answers, strict=True))

    def ask(self, method: str, *arguments: object) -> object:
        return getattr(self.game, method)(*arguments)

    def expect(self, why: str, *state: tuple[Question, object]) -> None:
        """Each pair is a call and its right answer."""
        show = self.program.show
        for (question, right), (_, answer) in zip(state, self.state([one for one, _ in state]), strict=True):
            if show(answer) != show(right):
                self.ask(*question)
                call = f"{self.program.spell(question[0])}({', '.join(map(show, question[1:]))})"
                raise Failure(f"{why}, so {call} should return {show(right)}, but it returned {show(answer)}.")

    def seat_of(self, player: object) -> int | None:
        for seat, one in enumerate(self.players):
            if one is player:
                return seat
        with self.program.quietly(), suppress(Failure, ValueError):  # A copy of a player will do.
            return NAMES.index(player.get_name()) if isinstance(player, Remote) else None
        return None


def items(program: Program, value: object) -> list[object] | None:
    """What is in an array, a list, a set or anything else that can be looped over."""
    with program.quietly(), suppress(Failure):
        return list(value) if isinstance(value, list | Remote) else None
    return None


# What follows is worked out once for each submission, with `program.once`. Each restarts the program.


def first_deals(program: Program) -> list[list[list[str]]]:
    """The four hands of a few games, each in a run of its own."""
    tables = (Table(program, chance) for chance in CHANCES[:3])
    return [[sorted(cards.identify(program, hand)) for hand in table.take_hands()] for table in tables]


def deals_vary(program: Program) -> bool:
    deals = program.once(first_deals)
    return any(deal != deals[0] for deal in deals)


def score_base(program: Program) -> int:
    """The number by which CardGame's get_score knows the first player."""
    table = Table(program)
    table.play_out(NORTH_WINS_ALL, turns=8)
    answers = {}
    for base in (0, 1):
        with suppress(Thrown):
            answers[base] = table.scores(base)
            if answers[base] == [2, 0, 0, 0]:
                return base
    return min(answers, default=0)


def questions(program: Program) -> list[Question]:
    """The calls that show a game's state, less those that this game cannot answer: they have checks of their own."""
    wanted: list[Question] = [("get_turn_of_player_no",), ("get_round_no",), ("is_game_over",)]
    with suppress(Failure):
        wanted += [("get_score", seat + program.once(score_base)) for seat in SEATS]
    answered, table = [], Table(program)
    for question in wanted:
        try:
            table.ask(*question)
            answered.append(question)
        except Failure:
            table = Table(program)
    return answered


def score_card_bases(program: Program) -> tuple[int, int, int]:
    """The number by which ScoreCard knows the first player: in update, in get_score and in get_winners."""
    program.restart()
    mistakes = {}
    for bases in product((0, 1), repeat=3):
        mistakes[bases] = sum(score_card_mistakes(program, seat, *bases) for seat in SEATS)
        if not mistakes[bases]:
            break
    return min(mistakes, key=lambda bases: (mistakes[bases], len(set(bases))))


def score_card_mistakes(program: Program, seat: int, in_update: int, in_score: int, in_winners: int) -> int:
    right = 0
    card = program.new("ScoreCard", 4)
    with program.quietly(), suppress(Thrown):
        card.update(seat + in_update, 1)
        right += 2 * all(card.get_score(other + in_score) == (other == seat) for other in SEATS)
        if program.code.find_class("ScoreCard").method("get_winners"):
            right += items(program, card.get_winners()) == [seat + in_winners]
    return 3 - right
