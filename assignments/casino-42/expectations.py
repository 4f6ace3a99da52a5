"""Small expectations that the checks are made of, each with the message that a student reads."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from grader import Failure, Program, Remote, lines

from .rules import DECK
from .table import Table, card_names, objects

ADDRESS = re.compile(r"(?<=\w@)[0-9a-f]{1,8}\b|(?<=<)[\w.]*\.(?=\w+ object at)| at 0x[0-9a-f]+(?=>)")
"""The parts of a default `toString` or `__str__` that `str` of a remote object leaves out."""


def expect_whole_deck(names: list[str], source: str) -> None:
    lacking, surplus = Counter(DECK.keys()) - Counter(names), Counter(names) - Counter(DECK.keys())
    assert not lacking and not surplus, (
        f"We expected one each of the 28 cards {source}, and got {len(names)} cards."
        f"{_listed(' Missing', lacking)}{_listed(' Too many', surplus)}"
    )


def _listed(title: str, names: Iterable[str]) -> str:
    names = sorted(names)
    return f"{title}: {', '.join(names[:4])}{' and more' * (len(names) > 4)}." if names else ""


def expect(program: Program, subject: Remote, method: str, *arguments: object, gives: object, when: str) -> None:
    actual = getattr(subject, method)(*arguments)
    same = actual is gives if gives is None or isinstance(gives, bool | Remote) else actual == gives
    assert same, (
        f"{program.spell(method)} should give {program.show(gives)} {when}, but it gave {program.show(actual)}."
    )


def text_of(card_name: str, score: str) -> str:
    value, _, suit = card_name.partition(" of ")
    return f"Suit: {suit}, Value: {value}, Score: {score}"


def card_text(program: Program, card: Remote) -> str:
    return text_of(card_names(program, [card])[0], program.show(card.get_score()))


def player_text(program: Program, player: Remote) -> str:
    told = (
        player.get_player_id(),
        player.get_player_name(),
        player.get_bet(),
        player.get_points(),
        player.get_result(),
    )
    parts = (part if isinstance(part, str) else program.show(part) for part in told)
    return "Player: id={}, name={}, bet={}, points={}, RESULT .. {}".format(*parts)


def own_or_right(program: Program, subject: Remote, right: Callable[[Program, Remote], str]) -> list[str]:
    """A view may show an object's own text even if that is wrong: `value-objects` judges it."""
    own, by_the_rules = program.excuse(str, subject), program.excuse(right, program, subject)
    texts = [text for text in (own, by_the_rules) if isinstance(text, str)]
    if not texts:
        raise own
    return [texts[0], texts[-1]]


def expect_equality(program: Program, one: Remote, other: Remote, equal: bool, what: str) -> None:
    java = program.language == "java"
    answers = {"equals(Object)" if java else "==": one == other}
    if java:
        answers["the equals that takes its own interface"] = one.equals(other)
    for way, answer in answers.items():
        assert answer is equal, (
            f"We compared {what}, using {way}. We expected {program.show(equal)}, but got {program.show(answer)}."
        )
    assert not equal or hash(one) == hash(other), (
        f"Equal objects must have equal hashes, but {'hashCode' if java else '__hash__'} differs for {what}."
    )


def expect_order(program: Program, one: Remote, other: Remote, sign: int, what: str) -> None:
    why = "Ids are compared as strings, character by character."
    if program.language == "java":
        answer, wanted = one.compare_to(other), ("0", "a positive number", "a negative number")[sign]
        right = type(answer) is int and (answer > 0) - (answer < 0) == sign
        assert right, f"For {what}, compareTo should give {wanted}, but it gave {program.show(answer)}. {why}"
    else:
        less = one < other
        assert less == (sign < 0), f"For {what}, < should give {sign < 0}, but it gave {less}. {why}"


def expect_listed(program: Program, engine: Remote, seated: Mapping[str, Any], when: str = "") -> None:
    method = program.spell("get_all_players")
    actual, expected = objects(program, engine.get_all_players(), "get_all_players"), [*map(seated.get, sorted(seated))]
    with program.quietly():
        assert sorted(map(id, actual)) == sorted(map(id, expected)), (
            f"{method} should give {program.show(expected)}{f' {when}' if when else ''}. "
            f"But it gave {program.show(actual)}."
        )
        if any(one is not other for one, other in zip(actual, expected, strict=True)):
            # If the engine sorts, and the players compare wrongly, that costs `value-objects` alone.
            follows_their_order = program.excuse(lambda: all(not high < low for low, high in pairwise(actual)))
            assert follows_their_order is True, (
                f"{method} should be sorted by id as strings: {program.show(sorted(seated))}. "
                f"But the order was {program.show(program.call_each(actual, 'get_player_id'))}."
            )
        for key, player in seated.items():
            expect(program, engine, "get_player", key, gives=player, when=f'for the id "{key}" {when}'.strip())


def expect_every_listener_in_turn(program: Program, table: Table, removed: str | None) -> None:
    tried = "We added four listeners" + (f", removed the {removed}" if removed else "") + " and played a round."
    order = list(table.listeners)
    assert table.calls, f"{tried} None of them was called."
    for start in range(0, len(table.calls), len(order)):
        turn = table.calls[start : start + len(order)]
        method = turn[0][1]
        called = [label for label, other in turn if other == method]
        assert called == order, (
            f"{tried} Each {program.spell(method)} should go to them in the order in which they were added: "
            f"{', '.join(order)}. But it went to: {', '.join(called)}."
        )


def expect_log(program: Program, view: Remote, method: str, arguments: Sequence[object], texts: list[str]) -> None:
    with program.capture() as captured:
        getattr(view, method)(*arguments)
    if not captured.logs:
        did = "printed instead of using a logger" if captured.output or captured.errors else "logged nothing"
        raise Failure(f'{program.spell(method)} should log "{lines(texts[0])[0]}", but it {did}.')
    logged = "\n".join(record.rstrip("\r\n") for record in captured.logs)
    logged = ADDRESS.sub(lambda match: "..." if match[0].isalnum() else "", logged)
    program.expect_text(logged, texts, f"What {program.spell(method)} logs")
