"""The rounds that the checks share. Their chances are fixed, so even a rare fault gets the same mark in every run."""

from collections.abc import Callable, Iterable
from contextlib import suppress

from grader import Blocked, Chance, Failure, Program

from . import rules
from .rules import DECK, SCORES, Hand
from .table import Table, card_names, new_deck

Round = list[Hand]
Rule = Callable[[Program, Hand], None]

SITUATIONS = {*rules.GAINS, "a player on 41", "the house on 41", "a player on 42", "the house on 42"}
FEWEST_ROUNDS = 8
MOST_ROUNDS = 220
"""A right engine shows every situation in so many rounds, but for once in a billion."""
MOST_ROUNDS_WITH_OTHER_ODDS = 60


def first_rounds(program: Program) -> dict[tuple[Chance, int], Round]:
    """Each is the first round of a new engine, by its chance and its number of players. None can use up a deck."""
    played: dict[tuple[Chance, int], Round] = {}
    seen: set[str] = set()
    for seed in range(MOST_ROUNDS):
        players = 3
        while players:
            hands = played[Chance(seed), players] = Table(program, Chance(seed), players=players).play()
            seen |= situations(hands)
            # Where a player made 42, play again without that player, so that the house gets those cards.
            on_42 = [place for place, hand in enumerate(hands[:-1]) if hand.may_be_42]
            players = max(on_42, default=0) * ("the house on 42" not in seen)
        if seed + 1 >= FEWEST_ROUNDS and (seen >= SITUATIONS or _hopeless(program, list(played.values()))):
            break
    return played


def situations(hands: Round) -> set[str]:
    whose = [("a player" if hand.house else "the house", hand) for hand in hands]
    if has_42(hands):
        return {f"{who} on 42" for who, hand in whose if 42 in (*hand.totals, hand.result)}
    outcomes = {rules.outcome(hand.result, hands[-1].result) for hand in hands[:-1]}
    return outcomes | {f"{who} on 41" for who, hand in whose if 41 in hand.totals}


def _hopeless(program: Program, rounds: list[Round]) -> bool:
    if not any(map(finished, rounds)) or same_cards(rounds):
        return True
    return len(rounds) >= MOST_ROUNDS_WITH_OTHER_ODDS and not _usual_odds(program, rounds)


def _usual_odds(program: Program, rounds: list[Round]) -> bool:
    hands = [hand for hand in hands_of(rounds) if not hand.may_be_42]
    right_scores = all(card.score == SCORES.get(card.name.split()[0]) for hand in hands for card in hand.cards)
    return right_scores and not first_failure(program, rules.ends_at_the_limit, hands)


def crowded_rounds(program: Program) -> list[Round]:
    """First rounds that need more than one deck, until the rarest total, 43, has come up (in 1 hand of 188)."""
    played: list[Round] = []
    for seed, players in enumerate([5, 5, *[20] * 60]):
        played.append(Table(program, Chance(seed), players=players).play())
        seen = any(43 in hand.totals for hand in hands_of(played))
        if players == 20 and (seen or same_cards(played) or not _usual_odds(program, played)):
            break
    return played


def has_42(hands: Round) -> bool:
    return any(hand.may_be_42 for hand in hands)


def finished(hands: Round) -> bool:
    return all(hand.cards and not hand.crash for hand in hands)


def same_cards(rounds: list[Round]) -> bool:
    return len(rounds) > 1 and len({tuple((card.name, card.score) for card in one[0].cards) for one in rounds}) == 1


def hands_of(rounds: Iterable[Round]) -> list[Hand]:
    return [hand for hands in rounds for hand in hands]


def ordinary_rounds(program: Program) -> list[Round]:
    """What goes wrong only where a hand makes 42 is for one check alone."""
    rounds = list(program.once(first_rounds).values())
    return [one for one in rounds if not has_42(one)] or rounds


def ordinary_table(program: Program, *, listeners: int = 1) -> Table:
    """A table for one player, whose first round has no hand of 42."""
    played = program.once(first_rounds)
    chances = [chance for (chance, _), hands in played.items() if not has_42(hands)]
    return Table(program, next(iter(chances), Chance(0)), listeners=listeners)


def first_failure(program: Program, rule: Rule, hands: Iterable[Hand]) -> Failure | None:
    try:
        for hand in hands:
            rule(program, hand)
    except Failure as failure:
        return failure
    return None


def every_hand(program: Program, rule: Rule, hands: list[Hand], *, halves: bool = False) -> None:
    """With `halves`, a rule that holds for the players alone, or for the house alone, earns half."""
    sides = [hand for hand in hands if hand.house], [hand for hand in hands if not hand.house]
    if failures := [failure for side in sides if (failure := first_failure(program, rule, side))]:
        failures[0].share = 0.5 if halves and all(sides) and len(failures) == 1 else 0
        raise failures[0]


def still_hold(program: Program, those: Iterable[Rule], hands: list[Hand], when: str, cause: str = "") -> None:
    """Fail on a mistake that ordinary first rounds do not show, and that no other check has charged."""
    usual = hands_of(ordinary_rounds(program))
    for rule in those:
        known = first_failure(program, rule, usual)
        for hand in hands:
            failure = first_failure(program, rule, [hand])
            if failure and not (known and (type(known), known.cause) == (type(failure), failure.cause)):
                raise Failure(f"{when} {failure}", failure.findings, cause=cause or failure.cause)


def decks(program: Program) -> list[tuple[str, list[str]]]:
    """Decks from several runs, until every place has held two different cards. Each comes with when we asked for it."""
    found: list[tuple[str, list[str]]] = []
    for seed in range(10):
        program.restart(Chance(seed))
        with program.quietly():
            engine = program.new("GameEngineImpl")
            found += [(when, card_names(program, new_deck(program, engine))) for when in ("At first", "A second time")]
            if not seed and not program.excuse(engine.deal_house, 1):
                found.append(("After a hand has been dealt", card_names(program, new_deck(program, engine))))
        if seed and all(len(set(cards)) > 1 for cards in zip(*(names for _, names in found), strict=False)):
            break
    return found


def settled(program: Program, result: int, house_result: int) -> int:
    """How the points change when a bet of 70 is settled."""
    table = Table(program, Chance(0), listeners=0)
    with program.quietly():
        ada = table.players["Ada"]
        table.bet("Ada", 70)
        ada.set_result(result)
        if ada.get_bet() != 70:
            raise Blocked("This needs a bet, and we could not place one.")
        (before,) = program.numbers([ada], "get_points")
        table.engine.apply_win_loss(ada, house_result)
        return program.numbers([ada], "get_points")[0] - before


def lost_to_the_house(program: Program, listeners: int) -> int:
    """How the points change in a round that Ada loses with a bet of 100."""
    ada = ordinary_table(program, listeners=listeners).play(result=1)[0]
    return ada.read("points", "after") - ada.read("points", "dealt")


def _outlasts_the_deck(program: Program, hands: Round) -> None:
    names: list[str] = []
    for hand in hands:
        names += [card.name for card in hand.cards]
        if not {42, 43} & set(hand.totals) and (hand.crash or not hand.may_be_42):
            when, cause = f"We played a round with {len(hands) - 1} players, which needs more than one deck.", ""
            if len(names) == len(DECK):
                when = f"{when} After {len(names)} cards the deck is empty, and a new one should take its place."
                cause = "The deck is not replaced when it is empty."
            still_hold(program, [rules.ends_at_the_limit], [hand], when, cause)
    if names[:14] == names[28:42] and len(set(names[:14])) == 14 and not same_cards(ordinary_rounds(program)):
        raise Failure(
            "An empty deck should be replaced by a newly shuffled one. But from card 29 on, your engine dealt the same "
            f"cards as from card 1 on: {', '.join(names[:4])} and so on.",
            cause="The deck that replaces an empty one is not newly shuffled.",
        )


def outlasts_every_deck(program: Program) -> None:
    for hands in program.once(crowded_rounds):
        _outlasts_the_deck(program, hands)


def all_that_the_model_says(program: Program) -> str:
    """In all that might tempt it to print: refusals, strangers, every outcome and an empty deck."""
    program.restart(Chance(0))
    with program.quietly(), program.capture() as heard, suppress(AssertionError):
        table = Table(program, None, players=7)
        engine, ada = table.engine, table.players["Ada"]
        program.excuse(engine.add_player, ada)
        for amount in (0, 5000):
            table.bet("Ada", amount)
        table.play()
        for house in (38, 39, 40):
            program.excuse(ada.set_result, 39)
            table.bet("Ada", 10)
            program.excuse(engine.apply_win_loss, ada, house)
        for _ in range(2):
            program.excuse(engine.remove_player, ada)
            program.excuse(engine.get_player, "1")
            program.excuse(engine.remove_game_engine_callback, table.listeners["first"])
    return "\n".join([heard.output, heard.errors, *heard.logs])
