"""A table at which we play the student's engine, and write down what our listeners are told."""

from typing import Any

from grader import Chance, Failure, Program, Remote

from .rules import HOUSE, Card, Hand

CARD_EVENTS = ("next_card", "bust_card", "next_house_card", "house_bust_card")
EVENTS = (*CARD_EVENTS, "result", "house_result")
SEATS = [("Ada", 1000, 100), ("Ben", 500, 30), ("Cleo", 75, 75), *((f"Guest {n}", 200, n) for n in range(4, 21))]
"""Each player's name, points and bet."""


def new_deck(program: Program, engine: Remote) -> list[Any]:
    return program.objects(engine.get_shuffled_half_deck(), "get_shuffled_half_deck")


def card_names(program: Program, cards: list[Any]) -> list[str]:
    values, suits = (
        [word.title() if isinstance(word, str) else program.show(word) for word in program.call_each(cards, method)]
        for method in ("get_value", "get_suit")
    )
    return [f"{value} of {suit}" for value, suit in zip(values, suits, strict=True)]


class Table:
    """A new engine. With a chance it has a run of its own, which deals the same cards whoever sits there."""

    def __init__(self, program: Program, chance: Chance | None, *, players: int = 1, listeners: int = 1) -> None:
        if chance:
            program.restart(chance)
        self.program, self._hands = program, list[Hand]()
        with program.quietly():
            self.engine = program.new("GameEngineImpl")
            self.players = {
                name: program.new("SimplePlayer", str(number), name, points)
                for number, (name, points, _) in enumerate(SEATS[:players], 1)
            }
            self.listeners = program.listeners(
                "GameEngineCallback", EVENTS, listeners, one_way=CARD_EVENTS, then=self._look
            )
            program.call_all((self.engine, "add_player", player) for player in self.players.values())
            program.call_all((self.engine, "add_game_engine_callback", one) for one in self.listeners.values())

    def bet(self, name: str, amount: int) -> None:
        """By whichever way works: betting has a check of its own."""
        if self.program.excuse(self.engine.place_bet, self.players[name], amount) is not True:
            self.program.excuse(self.players[name].set_bet, amount)

    def play(self, delay: int = 1, house_delay: int = 1, *, betting: bool = True, result: int = 0) -> list[Hand]:
        """One round: the players' hands, and last the house's. `result` replaces what the players scored."""
        program, house = self.program, Hand(HOUSE)
        hands = self._hands = [Hand(name, house) for name in self.players]
        with program.quietly():
            self._read("before", "points")
            for name, _, amount in SEATS[: len(hands) * betting]:
                self.bet(name, amount)
            self._read("placed", "bet")
            for hand in hands:
                self._deal(hand, self.engine.deal_player, self.players[hand.owner], delay)
            self._read("dealt", "result", "points")
            for hand in hands:  # A result that was not stored should spoil nothing else.
                if result or (hand.results and hand.readings["result", "dealt"] != hand.result):
                    program.excuse(self.players[hand.owner].set_result, result or hand.result)
            self._deal(house, self.engine.deal_house, house_delay)
            program.wait_until(lambda: not any(self._read("after", "bet")), tries=50)
            self._read("after", "points")
            dealt = [card.name for hand in (*hands, house) for card in hand.cards]
            scores, names = program.numbers(dealt, "get_score"), program.excuse(card_names, program, dealt)
        facts = zip(["A card"] * len(dealt) if isinstance(names, Failure) else names, scores, strict=True)
        for hand in (*hands, house):
            hand.cards = [Card(*next(facts), card.bust, card.dealt_at_ms) for card in hand.cards]
        return [*hands, house]

    def _deal(self, hand: Hand, method: Any, *arguments: object) -> None:
        """Until the round is over, each card holds the student's object in place of its name."""
        program, heard = self.program, self.listeners.heard
        self._dealing, start = hand, len(heard)
        if isinstance(crash := program.excuse(method, *arguments), Failure):
            hand.crash = crash
        elif self.listeners:  # The engine may deal on another thread.
            program.wait_until(lambda: sum("result" in call.method for call in heard[start:]) >= len(self.listeners))
        else:  # Nobody is told when it has done, so it gets time for the longest hand.
            program.wait_until(lambda: False, tries=100)
        for _, event, given, at_ms in (call for call in heard[start:] if call.listener == "first"):
            hand.wrong_call = hand.wrong_call or self._wrong_call(hand, event, given)
            told = [*given, None, None][0 if "house" in event else 1]
            told = told if isinstance(told, Remote) else getattr(told, "remote", told)  # A card may be of an enum.
            if "card" in event and isinstance(told, Remote):
                hand.cards.append(Card(told, 0, "bust" in event, at_ms))
            elif "result" in event and isinstance(told, int | float):
                hand.results.append(told)
            else:
                wanted = "a card" if "card" in event else "a number"
                message = f"We expected {wanted} in {program.spell(event)}, but got {program.show(told)}."
                hand.crash = Failure(message, cause=f"A listener is given something else in place of {wanted}.")

    def _look(self, call: Any) -> None:
        if call.method == "result" and self._hands and self._dealing.house:
            self._read("announced", "result", only=self._dealing)
        elif call.method == "house_result":
            self._read("house result", "points", "bet")

    def _read(self, moment: str, *getters: str, only: Hand | None = None) -> list[Any]:
        hands = [only] if only else self._hands
        for what in getters:
            found = self.program.excuse(self.program.numbers, [self.players[one.owner] for one in hands], f"get_{what}")
            for place, hand in enumerate(hands):
                hand.readings[what, moment] = found if isinstance(found, Failure) else found[place]
        return [] if isinstance(found, Failure) else found

    def _wrong_call(self, hand: Hand, event: str, given: tuple[Any, ...]) -> Failure | None:
        name = self.program.spell(event)
        if ("house" in event) == bool(hand.house):
            message = f"{name} is for {HOUSE if hand.house else 'a player'}, but it was called for {hand.owner}."
            return Failure(message, cause="The listeners' methods for a player and for the house are mixed up.")
        if hand.results:
            message = f"The result should be announced once, and last, but {name} was called after it."
            return Failure(message, cause="The listeners are called again after the result of a hand.")
        wanted = [self.players[hand.owner], self.engine] if hand.house else [self.engine]
        if list(map(id, given[:-2] + given[-1:])) != list(map(id, wanted)) or len(given) <= len(wanted):
            form = f"{'the player who is dealt, then ' * bool(hand.house)}the {'card' if 'card' in event else 'result'}"
            message = f"{name} should be given {form}, then the engine itself. But it got {self.program.show(given)}."
            return Failure(message, cause="A listener is given the wrong arguments.")
        return None
