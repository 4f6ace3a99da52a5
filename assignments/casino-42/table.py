"""A table at which we play the student's engine, with a listener of our own that writes down what it is told."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from grader import Failure, Program, Remote

from .rules import HOUSE, Card, Hand, Reading, Round, Seat

NAMES = ("Ada", "Ben", "Cleo", "Dev", "Eva", "Finn", "Gus")
CARDS = ("next_card", "bust_card", "next_house_card", "house_bust_card")
RESULTS = ("result", "house_result")
MOST_CARDS_IN_A_HAND = 200


def objects(program: Program, collection: object, source: str) -> list[Any]:
    """The members of a collection that the student's `source` method returned."""
    method = program.spell(source)
    assert isinstance(collection, list | Remote), (
        f"We expected a collection from {method}, but it gave {program.show(collection)}."
    )
    members = [_as_object(member) for member in collection]
    for member in members:
        assert isinstance(member, Remote), f"We expected objects from {method}, but one was {program.show(member)}."
    return members


def _as_object(value: Any) -> Any:
    """A card may be a member of an enum."""
    return value if isinstance(value, Remote) else getattr(value, "remote", value)


def new_deck(program: Program, engine: Remote) -> list[Any]:
    cards = objects(program, engine.get_shuffled_half_deck(), "get_shuffled_half_deck")
    assert cards, f"We expected 28 cards from {program.spell('get_shuffled_half_deck')}, but it gave none."
    return cards


def card_names(program: Program, cards: Sequence[Remote]) -> list[str]:
    values, suits = (
        [word.title() if isinstance(word, str) else program.show(word) for word in program.call_each(cards, method)]
        for method in ("get_value", "get_suit")
    )
    return [f"{value} of {suit}" for value, suit in zip(values, suits, strict=True)]


def numbers(program: Program, subjects: Sequence[Remote], method: str) -> list[Any]:
    found = program.call_each(subjects, method)
    for value in found:
        assert type(value) in (int, float), (
            f"We expected a number from {program.spell(method)}, but it gave {program.show(value)}."
        )
    return found


class Listener:
    """Stands in for a GameEngineCallback. Only the first at a table takes notes; the others just say who was called."""

    def __init__(self, table: "Table", label: str) -> None:
        for method in CARDS + RESULTS:
            setattr(self, method, partial(table.hear, label, method))


class Table:
    def __init__(self, program: Program, patience: int = 1000) -> None:
        self.program = program
        self.engine = program.new("GameEngineImpl")
        self.players: dict[str, Any] = {}
        self.listeners: dict[str, Any] = {}
        self.calls: list[tuple[str, str]] = []
        """Which listener was called, and which of its methods."""
        self.patience = patience
        """How often to give way to an engine that deals on another thread."""
        self._spelt = {method: program.spell(method) for method in CARDS + RESULTS}
        self._hand: Hand | None = None
        self._seats: list[Seat] = []
        self._dealt_to: Seat | None = None

    def sit(self, name: str, points: int) -> Any:
        player = self.players[name] = self.program.new("SimplePlayer", str(NAMES.index(name) + 1), name, points)
        self.engine.add_player(player)
        return player

    def listen(self, *labels: str) -> None:
        """They are made in one order and added in another, so that a hash set cannot keep their order by luck."""
        made = {}
        for label in sorted(labels):
            made[label] = self.program.implement("GameEngineCallback", Listener(self, label), one_way=CARDS)
        for label in labels:
            self.engine.add_game_engine_callback(made[label])
            self.listeners[label] = made[label]

    def bet(self, name: str, amount: int) -> None:
        """By whichever way works: betting has a check of its own."""
        if self.program.excuse(self.engine.place_bet, self.players[name], amount) is not True:
            self.program.excuse(self.players[name].set_bet, amount)

    def play(self, bets: Mapping[str, int], delay: int = 1, house_delay: int = 1) -> Round:
        """One round for these players. A bet of 0 is none."""
        seats = self._seats = [Seat(name, Hand(name, self._names)) for name in bets]
        played = Round(seats, Hand(HOUSE, self._names), self.program.spell)
        self._note("before", points="get_points")
        for name, amount in bets.items():
            if amount:
                self.bet(name, amount)
        self._note("placed", bet="get_bet")
        for seat in seats:
            self._deal(seat.hand, seat, partial(self.engine.deal_player, self.players[seat.name], delay))
        self._note("after", stored="get_result")
        self._note("dealt", points="get_points")
        for seat in seats:
            if seat.hand.results and seat.stored.get("after", seat.hand.result) != seat.hand.result:
                # So that a result which was not stored spoils nothing else.
                self.program.excuse(self.players[seat.name].set_result, seat.hand.result)
        self._deal(played.house, None, partial(self.engine.deal_house, house_delay))
        self._wait(self._bets_are_gone)
        self._note("after", points="get_points")
        cards = [card for hand in played.hands for card in hand.cards]
        scores = numbers(self.program, [card.remote for card in cards], "get_score")
        for card, score in zip(cards, scores, strict=True):
            card.score = score
        return played

    def _deal(self, hand: Hand, seat: Seat | None, call: Callable[[], object]) -> None:
        self._hand, self._dealt_to = hand, seat
        start = len(self.calls)
        if isinstance(crash := self.program.excuse(call), Failure):
            hand.crash = crash
        else:
            self._wait(lambda: sum("result" in method for _, method in self.calls[start:]) >= len(self.listeners))
        self._hand = None

    def _wait(self, done: Callable[[], bool]) -> None:
        if not self.program.wait_until(done, self.patience):
            self.patience = 10

    def _bets_are_gone(self) -> bool:
        self._note("after", bet="get_bet")
        return not any(isinstance(bet := seat.bet.get("after"), int) and bet for seat in self._seats)

    def _note(self, moment: str, seats: Sequence[Seat] = (), **getters: str) -> None:
        seats = seats or self._seats
        for what, getter in getters.items():
            found = self.program.excuse(numbers, self.program, [self.players[seat.name] for seat in seats], getter)
            readings: list[Reading] = [found] * len(seats) if isinstance(found, Failure) else found
            for seat, reading in zip(seats, readings, strict=True):
                getattr(seat, what)[moment] = reading

    def _names(self, cards: list[Any]) -> list[str]:
        names = self.program.excuse(card_names, self.program, cards)
        return ["A card"] * len(cards) if isinstance(names, Failure) else names

    def hear(self, label: str, method: str, *arguments: Any) -> None:
        hand, seat, spell = self._hand, self._dealt_to, self.program.spell
        self.calls.append((label, method))
        if hand is None:
            return
        assert len(hand.cards) + len(hand.results) < MOST_CARDS_IN_A_HAND, (
            f"We dealt to {hand.owner}, and gave up after {MOST_CARDS_IN_A_HAND} calls of our listener. "
            "The hand should end as soon as its total is 42 or more."
        )
        if label != next(iter(self.listeners)):
            return
        hand.slip = hand.slip or self._slip(hand, method, arguments)
        told = _as_object([*arguments, None, None][0 if "house" in method else 1])
        wanted = "a card" if "card" in method else "a number"
        if type(told) not in ((Remote,) if "card" in method else (int, float)):
            hand.crash = Failure(f"We expected {wanted} in {spell(method)}, but got {self.program.show(told)}.")
        elif "card" in method:
            hand.cards.append(Card(told, "bust" in method, self.program.elapsed_ms))
        else:
            hand.results.append(told)
            if seat:
                self._note("result", [seat], stored="get_result")
            else:
                self._note("house result", points="get_points", bet="get_bet")

    def _slip(self, hand: Hand, method: str, arguments: Sequence[Any]) -> str:
        called, show, seat = self._spelt[method], self.program.show, self._dealt_to
        if ("house" in method) == bool(seat):
            return f"While {hand.owner} was dealt, {called} was called, which is for {HOUSE if seat else 'a player'}."
        if hand.results:
            return f"The result should be announced once, and last, but {called} was called after it."
        if len(arguments) < (3 if seat else 2):
            return f"{called} should be given {3 if seat else 2} arguments, but it was given {len(arguments)}."
        if seat and arguments[0] is not self.players[seat.name]:
            return f"{called} should be given the player who is dealt, {seat.name}, but got {show(arguments[0])}."
        if arguments[-1] is not self.engine:
            return f"The last argument of {called} should be the engine itself, but it was {show(arguments[-1])}."
        return ""
