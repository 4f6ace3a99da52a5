"""The text that a card or a player should have, going by its own getters."""

from collections.abc import Callable

from grader import Program, Remote

from .table import card_names


def of_card(program: Program, card: Remote) -> str:
    value, _, suit = card_names(program, [card])[0].partition(" of ")
    return f"Suit: {suit}, Value: {value}, Score: {program.show(card.get_score())}"


def of_player(program: Program, player: Remote) -> str:
    told = program.call_all((player, f"get_{what}") for what in ("player_id", "player_name", "bet", "points", "result"))
    parts = (part if isinstance(part, str) else program.show(part) for part in told)
    return "Player: id={}, name={}, bet={}, points={}, RESULT .. {}".format(*parts)


def either(program: Program, subject: Remote, right: Callable[[Program, Remote], str]) -> list[str]:
    """A view may show an object's own text even if that is wrong: `value-objects` judges it."""
    with program.quietly():
        own, by_the_rules = program.excuse(str, subject), program.excuse(right, program, subject)
    found = [text for text in (own, by_the_rules) if isinstance(text, str)]
    if not found:
        raise own
    return [found[0], found[-1]]
