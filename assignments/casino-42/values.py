"""Cards and players as values: their equality, and the text that each should have, going by its own getters."""

from collections.abc import Callable

from grader import Program, Remote

from .table import card_names, new_deck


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


def cards_by_name(program: Program) -> dict[str, Remote]:
    cards = new_deck(program, program.new("GameEngineImpl"))
    named = dict(zip(card_names(program, cards), cards, strict=True))
    return {f"the {name}": named[name] for name in sorted(named)}


def expect_equality(program: Program, objects: dict[str, Remote], twins: dict[str, Remote]) -> None:
    program.expect_equality(objects, twins)
    first = next(iter(objects))
    for name in twins if program.language == "java" else ():  # Its interfaces have a second equals.
        because = f"We compared {first} with {'another such' if name == first else name}"
        program.expect_call(objects[first], "equals", twins[name], gives=name == first, because=because)
