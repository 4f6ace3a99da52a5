"""Plays until everything that matters has come up, and keeps the first round that breaks each rule."""

import random
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from grader import Failure, Program

from . import rules
from .rules import BUST_LEVEL, DECK, EVERY_RULE, Round, Rule
from .table import CARDS, NAMES, RESULTS, Table, card_names, new_deck, numbers

ON_41 = {"a player on 41", "the house on 41"}
ON_43 = "a hand on 43"
AT_THE_LIMIT = ON_41 | {ON_43}
OUTCOMES = {"a win", "a loss", "a draw"}
ON_42 = {"a player on 42", "the house on 42"}

POINTS = {"Ada": 1000, "Ben": 500, "Cleo": 75}
BETS = {"Ada": 100, "Ben": 30, "Cleo": 75}

FEWEST_ROUNDS = 16
MOST_ROUNDS = 1300
"""The rarest situation, 43, is in one round of 47. A right engine misses it this often less than once in a billion."""
LOWEST_ODDS_OF_42 = 0.02
"""For one hand. With the right deck they are 0.036."""


@dataclass
class Findings:
    """What single rounds show. Each has a new engine, so none of them reaches the end of a deck."""

    broken: dict[Rule, Failure] = field(default_factory=dict)
    broken_at_42: dict[Rule, Failure] = field(default_factory=dict)
    seen: set[str] = field(default_factory=set)
    rounds: int = 0
    fewest_rounds: int = FEWEST_ROUNDS
    finished_rounds: int = 0
    stopped_by: Failure | None = None
    """What made it impossible to play on."""
    deck_fault: str = ""
    """What the cards that were dealt give away about the deck."""
    right_deck: bool = True
    can_make_42: bool = True
    same_cards: bool = False

    @property
    def fair(self) -> bool:
        """Whether every situation has its usual odds."""
        return self.right_deck and not self.same_cards and not self.deck_fault and rules.dealing not in self.broken

    @property
    def mistake_at_42(self) -> Failure | None:
        """A rule that other rounds break too has nothing to do with 42."""
        return next((failure for rule, failure in self.broken_at_42.items() if rule not in self.broken), None)

    def require(self, rule: Rule, situations: Iterable[str] = ()) -> None:
        if failure := self.broken.get(rule) or self.stopped_by:
            raise failure
        missed = sorted(set(situations) - self.seen) if self.fair else []
        assert not missed, f"We played {self.rounds} rounds and expected to see {missed[0]}, but that never came up."

    def judge(self, program: Program, played: Round) -> None:
        self.rounds += 1
        special = played.touches_42
        broken = self.broken_at_42 if special else self.broken
        for rule in (rules.ends_at_42, *EVERY_RULE):
            if rule not in broken and isinstance(failure := program.excuse(rule, played), Failure):
                broken[rule] = failure
        self.seen |= {situation for situation in played.situations() if not special or situation in ON_42}
        self.finished_rounds += played.finished and not special


def single_rounds(program: Program) -> Findings:
    """For `program.once`: several checks share these rounds."""
    found = Findings()
    try:
        _look_at_the_deck(program, found)
        _play_single_rounds(program, found)
    except Failure as failure:
        found.stopped_by = failure
    except AssertionError as error:
        found.stopped_by = Failure(str(error))
    return found


def _look_at_the_deck(program: Program, found: Findings) -> None:
    program.restart()
    engine = program.new("GameEngineImpl")
    scores = program.excuse(lambda: numbers(program, new_deck(program, engine), "get_score"))
    orders = program.excuse(lambda: {tuple(card_names(program, new_deck(program, engine))) for _ in range(2)})
    found.right_deck = isinstance(orders, Failure) or len(orders) == 2
    if not isinstance(scores, Failure) and sorted(scores) != sorted(DECK.values()):
        found.right_deck = False
        # Worked out rather than found by dealing, so that the verdict is the same under any seed.
        shuffler, tries = random.Random(0), 4000
        hands = (shuffler.sample(sorted(scores), min(len(scores), 28)) for _ in range(tries))
        found.can_make_42 = sum(BUST_LEVEL in accumulate(hand) for hand in hands) / tries >= LOWEST_ODDS_OF_42


def _play_single_rounds(program: Program, found: Findings) -> None:
    patience, orders, highest, shortcut = 1000, set(), [0, 0], True
    tables: list[tuple[Table, int]] = []
    while found.rounds < MOST_ROUNDS and not _enough(found, min(highest)):
        if shortcut and found.rounds >= found.fewest_rounds and found.seen >= ON_41 | OUTCOMES | ON_42:
            shortcut = False
            if _deals_43_rightly(program):
                found.seen.add(ON_43)
                return
            program.restart()
            tables.clear()
        # Old engines may hold on to threads, or pass their listeners on through a static field.
        if len(tables) == 40 or any(len(table.calls) > heard for table, heard in tables[:1]):
            program.restart()
            tables.clear()
        with program.quietly():
            table, bets = Table(program, patience), _bets(found)
            for name in bets:
                table.sit(name, POINTS[name])
            table.listen("first")
            played = table.play(bets)
            found.judge(program, played)
            if found.rounds <= found.fewest_rounds:
                names = played.house.name_cards([card.remote for hand in played.hands for card in hand.cards])
                orders.add(tuple(names))
                found.same_cards = found.rounds >= FEWEST_ROUNDS and len(orders) == 1 and len(min(orders)) > 9
                _look_for_doubles(found, played, names)
        patience = table.patience
        tables.append((table, len(table.calls)))
        highest = [max([best, *hand.totals]) for best, hand in zip(highest, played.hands[-2:], strict=True)]


class _Endings:
    """A listener that keeps the result of each hand, with its bust card if it had one."""

    def __init__(self) -> None:
        self.hands: list[tuple[Any, Any]] = []
        self._bust: Any = None

    def house_bust_card(self, card: Any, *_: object) -> None:
        self._bust = card

    def house_result(self, result: Any, *_: object) -> None:
        self.hands.append((result, self._bust))
        self._bust = None

    def bust_card(self, _: object, *told: Any) -> None:
        self.house_bust_card(*told)

    def result(self, _: object, *told: Any) -> None:
        self.house_result(*told)


def _deals_43_rightly(program: Program) -> bool:
    """A quick way to the rarest situation: one engine deals on. Any trouble is left for single rounds to find."""
    with suppress(AssertionError), program.quietly():
        table, heard = Table(program), _Endings()
        ada, engine = table.sit("Ada", 1000), table.engine
        unheard = ("next_card", "next_house_card")
        engine.add_game_engine_callback(
            program.implement("GameEngineCallback", heard, one_way=CARDS + RESULTS, unheard=unheard)
        )
        for _ in range(100):
            heard.hands.clear()
            program.call_each([engine] * 10, "deal_player", ada, 1)
            program.call_each([engine] * 10, "deal_house", 1)
            assert program.wait_until(lambda: len(heard.hands) == 20, 1000)
            assert all(type(result) is int and result <= BUST_LEVEL for result, _ in heard.hands)
            busts = [(result, card) for result, card in heard.hands if card is not None]
            scores = numbers(program, [card for _, card in busts], "get_score")
            if any(result + score == 43 for (result, _), score in zip(busts, scores, strict=True)):
                return True
    return False


def _bets(found: Findings) -> dict[str, int]:
    only_the_house = ON_41 | OUTCOMES | {"a player on 42"}
    if found.rounds >= FEWEST_ROUNDS and "the house on 42" not in found.seen and found.seen >= only_the_house:
        return {"Ada": BETS["Ada"]}
    # In three rounds of every eight, one of them has no bet.
    return {name: 0 if place == found.rounds % 8 else bet for place, (name, bet) in enumerate(BETS.items())}


def _enough(found: Findings, highest_total: int) -> bool:
    if found.rounds < found.fewest_rounds or (found.fair and not found.seen >= AT_THE_LIMIT | OUTCOMES):
        return False
    falls_short = found.rounds >= 60 and highest_total < 40
    hopeless = found.same_cards or not found.can_make_42 or not found.finished_rounds or falls_short
    return hopeless or found.seen >= ON_42 or found.mistake_at_42 is not None


def _look_for_doubles(found: Findings, played: Round, dealt: list[str]) -> None:
    """A deck may run out in one hand of a short round, if it was left over from another engine. Never in two."""
    names, doubles = iter(dealt), []
    for hand in played.hands:
        # A bust card that is also announced as an ordinary one is for `dealing` to judge.
        held = [(next(names), card.bust) for card in hand.cards]
        kept = [name for name, bust in held if not bust and name != "A card"]
        doubles += [hand] * (len(set(kept)) < len(kept))
    if doubles and found.right_deck and not found.deck_fault:
        found.fewest_rounds = 100  # Enough to be sure, either way.
        if len(doubles) > 1 and len(dealt) <= len(DECK):
            found.fewest_rounds = FEWEST_ROUNDS
            found.deck_fault = (
                f"A card that is dealt should leave the deck, but hands hold the same card twice.\n{doubles[0]}"
            )


def long_game(program: Program, found: Findings) -> None:
    """One engine plays on. Whatever held in single rounds must go on holding, also where the deck runs out."""
    table = Table(program)
    for name in NAMES:
        table.sit(name, 10_000)
    table.listen("first")
    holding = [rule for rule in EVERY_RULE if rule not in found.broken]
    dealt: list[object] = []
    unseen = {(whose, since) for whose in ("player", "house") for since in ("round", "game")}
    for index in range(200):
        names = NAMES[: (5, 7, 1, 2)[index % 4]]
        played = table.play({name: 5 + index % 7 + 3 * place for place, name in enumerate(names)})
        in_this_round = 0
        for hand in played.hands:
            # Whether a deck lasts into the next round is the student's choice, so count both ways.
            for since, count in (("round", in_this_round), ("game", len(dealt))):
                ran_out = any(at and at % len(DECK) == 0 for at in range(count, count + len(hand.cards)))
                if ran_out and not hand.may_have_made_42:
                    unseen.discard(("house" if hand is played.house else "player", since))
            in_this_round += len(hand.cards)
            dealt += [card.remote for card in hand.cards]
        _judge_later_round(program, played, holding, f"In round {index + 1} of one game")
        if index >= 7 and not (unseen and found.fair):
            break
    assert len(dealt) > 2 * len(DECK) and not (unseen and found.fair), (
        f"We played {index + 1} rounds and expected the deck to run out, but only {len(dealt)} cards were dealt."
    )
    if found.fair:
        _never_the_same_order(program, dealt)


def _judge_later_round(program: Program, played: Round, holding: list[Rule], when: str) -> None:
    if any(hand.made_42 for hand in played.hands):
        return
    for rule in holding:
        if played.touches_42 and rule is not rules.no_crash:
            continue
        if isinstance(failure := program.excuse(rule, played), Failure):
            raise Failure(
                f"{when}, your engine got something wrong that it gets right when new. {failure}", failure.findings
            )


def _never_the_same_order(program: Program, dealt: list[object]) -> None:
    names = program.excuse(card_names, program, dealt)
    if isinstance(names, Failure) or set(names) != set(DECK):
        return
    runs: dict[tuple[str, ...], int] = {}
    for start in range(len(names) - 14):
        first = runs.setdefault(tuple(names[start : start + 15]), start)
        assert first == start, (
            f"An empty deck should be replaced by a newly shuffled one. But from card {start + 1} on, your engine "
            f"dealt the same cards as from card {first + 1} on: {', '.join(names[start : start + 4])} and so on."
        )


def use_the_whole_model(program: Program) -> None:
    """Everything that might tempt a model to print: refusals, strangers, every outcome and an empty deck."""
    table = Table(program)
    players = [table.sit(name, 1000) for name in ("Ada", *NAMES)]
    table.listen("first")
    for amount in (0, 5000):
        table.bet("Ada", amount)
    table.play(dict.fromkeys(NAMES, 10) | {"Ben": 0})
    for house in (38, 39, 40):
        program.excuse(players[-1].set_result, 39)
        table.bet(NAMES[-1], 10)
        program.excuse(table.engine.apply_win_loss, players[-1], house)
    for _ in range(2):
        program.excuse(table.engine.remove_player, players[-1])
        program.excuse(table.engine.get_player, str(len(NAMES)))
        program.excuse(table.engine.remove_game_engine_callback, table.listeners["first"])
