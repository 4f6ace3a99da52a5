"""Plays rounds with the student's engine, and writes down what our listeners are told."""

from collections.abc import Callable
from itertools import product

from grader import Chance, Failure, Program, Remote

from .rules import Card, Hand

EVENTS = ("next_card", "bust_card", "next_house_card", "house_bust_card", "result", "house_result")
SEATS = [("Ada", 1000, 100), ("Ben", 500, 30), ("Cleo", 75, 75), *((f"Guest {n}", 200, n) for n in range(4, 13))]
"""Each player's name, points and bet."""


def card_names(program: Program, cards: list[Remote]) -> list[str]:
    values, suits = (program.call_each(cards, method) for method in ("get_value", "get_suit"))
    return [f"{str(value).title()} of {str(suit).title()}" for value, suit in zip(values, suits, strict=True)]


def new_deck(program: Program, engine: Remote) -> list[tuple[str, Remote]]:
    with program.quietly():
        cards = program.objects(engine.get_shuffled_half_deck(), "get_shuffled_half_deck")
        return list(zip(card_names(program, cards), cards, strict=True))


class Table:
    """A new engine in a run of its own, which deals the same cards whoever sits there."""

    def __init__(self, program: Program, seed: int | None = 0, *, players: int = 1, listeners: int = 1) -> None:
        if seed is not None:
            program.restart(Chance(seed))
        self.program, self.hands, self.round = program, [], 0
        with program.quietly():
            self.engine = program.new("GameEngineImpl")
            self.players = [program.new("SimplePlayer", str(n), *seat[:2]) for n, seat in enumerate(SEATS[:players], 1)]
            listening = {"one_way": EVENTS[:4], "then": self.look}
            self.listeners = program.listeners("GameEngineCallback", EVENTS, listeners, **listening)
            program.call_all((self.engine, "add_player", player) for player in self.players)
            program.call_all((self.engine, "add_game_engine_callback", one) for one in self.listeners.values())

    def bet(self, player: Remote, amount: int) -> None:
        """By whichever way works: betting has a check of its own."""
        if self.program.excuse(self.engine.place_bet, player, amount) is not True:
            self.program.excuse(player.set_bet, amount)

    def play(self, delay: int = 1, house_delay: int = 1, *, betting: bool = True, result: int = 0) -> list[Hand]:
        """One round: the players' hands, and last the house's. `result` replaces what the players scored."""
        self.round += 1
        when = f" in round {self.round}" if self.round > 1 else "" if betting else " in a round without bets"
        program, house, self.dealt = self.program, Hand(f"the house{when}", "house"), []
        self.hands = [Hand(name + when, "players", house) for name, _, _ in SEATS[: len(self.players)]]
        with program.quietly():
            for player, (_, _, amount) in zip(self.players, SEATS if betting else (), strict=False):
                self.bet(player, amount)
            self.read("placed", "bet", "points")
            for hand, player in zip(self.hands, self.players, strict=True):
                self.deal(hand, self.engine.deal_player, player, delay)
            self.read("dealt", "result")
            for hand, player in zip(self.hands, self.players, strict=True):
                if result or (hand.results and hand.readings["result", "dealt"] != hand.result):
                    program.excuse(player.set_result, result or hand.result)  # One not stored spoils nothing else.
            self.deal(house, self.engine.deal_house, house_delay)
            program.wait_until(lambda: not any(self.read("after", "points", "bet")), tries=50)
            dealt = [card for _, card, *_ in self.dealt]
            scores, names = program.numbers(dealt, "get_score"), program.excuse(card_names, program, dealt)
        for place, (hand, _, *facts) in enumerate(self.dealt):
            hand.cards.append(Card("A card" if isinstance(names, Failure) else names[place], scores[place], *facts))
        return [*self.hands, house]

    def deal(self, hand: Hand, method: Callable, *arguments: object) -> None:
        program, heard, start, self.dealing = self.program, self.listeners.heard, len(self.listeners.heard), hand
        if isinstance(crash := program.excuse(method, *arguments), Failure):
            hand.crash = crash
        else:  # The engine may deal on another thread. With no listener to tell us, it gets time for a long hand.
            count, tries = (len(self.listeners), 4000) if self.listeners else (1, 100)
            program.wait_until(lambda: sum("result" in one.method for one in heard[start:]) >= count, tries)
        for _, event, given, at_ms in (call for call in heard[start:] if call.listener == "first"):
            told = [*given, None, None][0 if "house" in event else 1]
            if hand.results or list(map(id, given)) != list(map(id, [*arguments[:-1], told, self.engine])):
                hand.wrong_call = hand.wrong_call or f"{program.spell(event)} with {program.show(given)}"
            told = told if isinstance(told, Remote) else getattr(told, "remote", told)  # A card may be of an enum.
            if "card" in event and isinstance(told, Remote):
                self.dealt.append((hand, told, "bust" in event, at_ms))
            elif "result" in event and isinstance(told, int | float):
                hand.results.append(told)
            else:
                hand.crash = Failure(f"{program.spell(event)} cannot be given {program.show(told)} in that place.")

    def look(self, call) -> None:
        if call.method == "house_result":
            self.read("house_result", "points", "bet")
        elif call.method == "result" and self.hands:
            self.read("result", "result", only=self.dealing)

    def read(self, moment: str, *getters: str, only: Hand | None = None) -> list[int]:
        for what in getters:
            found = self.program.excuse(self.program.numbers, self.players, f"get_{what}")
            for place, hand in enumerate(self.hands):
                if only is None or hand is only:
                    hand.readings[what, moment] = found if isinstance(found, Failure) else found[place]
        return [] if isinstance(found, Failure) else found


def first_rounds(program: Program) -> list[list[Hand]]:
    """Rounds of new engines, under fixed chances, until the rare totals have come up. None can use up a deck."""
    rounds, unseen = [], {*product(("players", "house"), (41, 42, 43))}
    while len(rounds) < 8 or (unseen and len(rounds) < 150 and any(map(finished, rounds)) and not same_cards(rounds)):
        rounds.append(Table(program, len(rounds), players=3).play())
        unseen -= {(hand.side, total) for hand in rounds[-1] for total in hand.totals}
    return rounds


def finished(hands: list[Hand]) -> bool:
    return all(hand.cards and not hand.crash for hand in hands)


def same_cards(rounds: list[list[Hand]]) -> bool:
    return len({tuple((card.name, card.score) for card in hands[0].cards) for hands in rounds}) == 1


def rounds_of(program: Program, *, with_42: bool = False) -> list[list[Hand]]:
    """What goes wrong only where a hand makes 42 is for one check alone."""
    rounds = program.once(first_rounds)
    chosen = [hands for hands in rounds if any(hand.may_be_42 for hand in hands) == with_42]
    return chosen if chosen or with_42 else rounds


def ordinary_table(program: Program, *, listeners: int = 1) -> Table:
    """A table for one player, whose first round has no hand of 42."""
    return Table(program, program.once(first_rounds).index(rounds_of(program)[0]), listeners=listeners)
