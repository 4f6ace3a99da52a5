from contextlib import suppress
from itertools import cycle, pairwise

from grader import Blocked, Code, Failure, Finding, Program, Remote, check, lines

from . import rules
from .expectations import (
    card_text,
    expect,
    expect_equality,
    expect_every_listener_in_turn,
    expect_listed,
    expect_log,
    expect_order,
    expect_whole_deck,
    own_or_right,
    player_text,
    text_of,
)
from .games import AT_THE_LIMIT, ON_42, OUTCOMES, Findings, long_game, single_rounds, use_the_whole_model
from .rules import SCORES
from .table import Table, card_names, new_deck, numbers, objects

MODEL = ("GameEngineImpl", "SimplePlayer", "PlayingCardImpl")
VIEW = "GameEngineCallbackImpl"


@check("The deck has 28 different cards, newly shuffled each time", points=6, outcome="CLO2")
def deck(program: Program) -> None:
    method, orders = program.spell("get_shuffled_half_deck"), []
    for game in range(10):
        program.restart()
        with program.quietly():
            engine = program.new("GameEngineImpl")
            for _ in range(2):
                names = card_names(program, new_deck(program, engine))
                expect_whole_deck(names, f"from {method}")
                assert names not in orders, (
                    f"{method} should give a new order every time, in every run of the program. But we got this order "
                    f"twice: {', '.join(names[:4])} and so on."
                )
                orders.append(names)
        unmoved = [cards[0] for cards in zip(*orders, strict=True) if len(set(cards)) == 1]
        if game and not unmoved:
            break
    assert not unmoved, f"The whole deck should be shuffled, but in 20 decks the {unmoved[0]} never changed its place."
    with program.quietly():
        try:
            engine.deal_house(1)
        except Failure:
            pass  # That is for `dealing` to judge.
        else:
            expect_whole_deck(card_names(program, new_deck(program, engine)), f"from {method} after a hand was dealt")
    found = program.once(single_rounds)
    assert not found.same_cards, f"Every new engine dealt the same cards. Deal from a deck that {method} gives."
    assert not found.deck_fault, found.deck_fault


@check("Every card has the right score", points=4, outcome="CLO1")
def card_scores(program: Program) -> None:
    with program.quietly():
        cards = new_deck(program, program.new("GameEngineImpl"))
        scored = sorted(zip(card_names(program, cards), numbers(program, cards, "get_score"), strict=True))
    for name, score in scored:
        expected = SCORES.get(name.split()[0])
        if expected is None:
            raise Blocked(f"We cannot tell what a card should score when it calls itself the {name}.", by=deck)
        assert score == expected, f"The {name} should score {expected}, but {program.spell('get_score')} gave {score}."


@check("Cards and players have the right equality, hashes, order and text", points=5, outcome="CLO1")
def value_objects(program: Program) -> None:
    with program.quietly():
        engine = program.new("GameEngineImpl")
        decks = new_deck(program, engine), new_deck(program, engine)
        cards, twins = (dict(zip(card_names(program, one), one, strict=True)) for one in decks)
        scores = dict(zip(cards, program.call_each(cards.values(), "get_score"), strict=True))
        for name, card in sorted(cards.items()):
            program.expect_text(str(card), text_of(name, program.show(scores[name])), f"The text of the {name}")
            expect_equality(program, card, twins.get(name, card), True, f"the {name} from two decks")
        first, *others = sorted(cards)
        for name in others:
            expect_equality(program, cards[first], cards[name], False, f"the {first} and the {name}")

        ids = ("10", "100", "2", "9", "ab", "ac")  # In their order as strings.
        players = {key: program.new("SimplePlayer", key, "Ada", 1000) for key in ids}
        namesake = program.new("SimplePlayer", "10", "Ben", 50)
        expect_equality(program, players["10"], namesake, True, 'two players with the id "10" but different names')
        expect_order(program, players["10"], namesake, 0, 'two players with the id "10"')
        for low, high in pairwise(ids):
            pair = f'players with the ids "{low}" and "{high}"'
            expect_equality(program, players[low], players[high], False, pair)
            expect_order(program, players[low], players[high], -1, pair)
            expect_order(program, players[high], players[low], 1, f'players with the ids "{high}" and "{low}"')

        for kind, group in (("card", list(cards.values())), ("player", list(players.values()))):
            assert len(group) < 2 or len(set(map(hash, group))) > 1, (
                f"A hash should be worked out from what makes a {kind} equal to another, but every {kind} has the same."
            )
            for stranger in (None, "10"):
                equal = group[0] == stranger
                assert not equal, f"A {kind} should not be equal to {program.show(stranger)}, but yours is."
    ada = program.new("SimplePlayer", "7", "Ada", 900)
    program.excuse(ada.set_bet, 100)
    program.excuse(ada.set_result, 38)
    for player in (ada, namesake):
        expected = player_text(program, player)
        program.expect_text(str(player), expected, "The text of a player")


@check("Players can be added, replaced, found, removed and listed", points=5, outcome="CLO2")
def players(program: Program) -> None:
    ada = program.new("SimplePlayer", "9", "Ada", 1000)
    for getter, value in (("player_id", "9"), ("player_name", "Ada"), ("points", 1000), ("result", 0)):
        expect(program, ada, f"get_{getter}", gives=value, when="for this new player")
    for what, value in (("player_name", "Ada B"), ("points", 0), ("points", 250), ("result", 38), ("result", 35)):
        with program.quietly():
            getattr(ada, f"set_{what}")(value)
            when = f"after {program.spell(f'set_{what}')}({program.show(value)})"
            expect(program, ada, f"get_{what}", gives=value, when=when)

    engine = program.new("GameEngineImpl")
    expect_listed(program, engine, {})
    seated = {"9": ada} | {key: program.new("SimplePlayer", key, "Ben", 500) for key in ("10", "31", "2")}
    for player in seated.values():
        engine.add_player(player)
    expect_listed(program, engine, seated)
    expect(program, engine, "get_player", "1", gives=None, when='when no player has the id "1"')

    seated["10"] = program.new("SimplePlayer", "10", "Cleo", 75)
    engine.add_player(seated["10"])
    expect_listed(program, engine, seated, 'after we added a second player with the id "10", who replaces the first')

    gone = seated.pop("31")
    expect(program, engine, "remove_player", gone, gives=True, when="for a player who is in the game")
    expect(program, engine, "remove_player", gone, gives=False, when="for a player who is no longer in the game")
    expect(program, engine, "get_player", "31", gives=None, when="for a player who was removed")
    expect_listed(program, engine, seated, "after we removed a player")

    handed_out = engine.get_all_players()
    program.excuse((handed_out if isinstance(handed_out, Remote) else handed_out.remote).clear)
    expect_listed(program, engine, seated, "after we emptied the collection that it gave us, which should be a copy")


@check("Bets keep to their limits, and leave the points alone", points=6, outcome="CLO1")
def betting(program: Program) -> None:
    for through_engine, amounts in program.each(
        (way, amounts) for way in (False, True) for amounts in ([50], [1], [100], [101], [0], [-1], [30, 100, 20])
    ):
        ada = program.new("SimplePlayer", "1", "Ada", 100)
        call = (ada, "set_bet")
        if through_engine:
            call = (program.new("GameEngineImpl"), "place_bet", ada)
            call[0].add_player(ada)
        for amount in amounts:
            allowed, when = 0 < amount <= 100, f"a bet of {amount} by a player with 100 points"
            expect(program, *call, amount, gives=allowed, when=f"for {when}")
            expect(program, ada, "get_bet", gives=amount if allowed else 0, when=f"after {when}")
            expect(program, ada, "get_points", gives=100, when=f"after {when}, since betting never changes points")
    for points, amount in program.each([(40, 41), (400, 400)]):
        ada = program.new("SimplePlayer", "1", "Ada", 100)
        program.excuse(ada.set_points, points)
        if ada.get_points() == points:
            when = f"for a bet of {amount} by a player who now has {points} points"
            expect(program, ada, "set_bet", amount, gives=amount <= points, when=when)
    if failure := program.once(single_rounds).broken.get(rules.points_wait_for_the_house):
        raise failure


@check("Hands stop where they should, and results leave out the bust card", points=10, outcome="CLO1")
def dealing(program: Program) -> None:
    found = program.once(single_rounds)
    if found.stopped_by and not found.can_make_42:
        raise Blocked("No hand can reach 42 with the scores that your cards have.", by=card_scores)
    found.require(rules.dealing, AT_THE_LIMIT)
    playable(program)


@check("At exactly 42 the hand ends, scores 42 and has no bust card", points=6, outcome="CLO1")
def exactly_42(program: Program) -> None:
    found = playable(program)
    if not found.can_make_42:
        cause = deck if program.excuse(card_scores, program) is None else card_scores
        raise Blocked("With the cards and scores of your deck, hands hardly ever make exactly 42.", by=cause)
    if mistake := found.mistake_at_42:
        raise Failure(f"This goes wrong in a round where a hand makes exactly 42. {mistake}", mistake.findings)
    if missed := sorted(ON_42 - found.seen):
        never = f"We played {found.rounds} rounds and never saw {missed[0]}, which should be about 1 hand in 28."
        if found.fair:
            raise Failure(f"{never} The card that makes exactly 42 must be dealt and announced like any other.")
        raise Blocked(never, by=dealing if rules.dealing in found.broken else deck)


@check("Each player wins, loses or draws against the house alone", points=10, outcome="CLO1")
def settlement(program: Program) -> None:
    with program.quietly():
        table = Table(program)
    for result, house in program.each([(40, 38), (38, 40), (39, 39), (41, 40), (40, 41), (32, 32), (41, 32)]):
        with program.quietly():
            ada = table.sit("Ada", 1000)
            table.bet("Ada", 70)
            ada.set_result(result)
            (bet,), (before,) = numbers(program, [ada], "get_bet"), numbers(program, [ada], "get_points")
            if not bet:
                raise Blocked("We could not place a bet of 70 for a player with 1000 points.", by=betting)
            table.engine.apply_win_loss(ada, house)
            (after,) = numbers(program, [ada], "get_points")
        gain = rules.gain(result, house, bet)
        assert after in (1000 + gain, before + gain), (
            f"Ada had 1000 points, a bet of {bet} and a result of {result}. We called "
            f"{program.spell('apply_win_loss')} with a house result of {house}. That is "
            f"{rules.outcome(result, house)}, so we expected {1000 + gain} points, but there were {after}."
        )
    playable(program).require(rules.settlement, OUTCOMES)


@check("Bets are reset, points carry over, and play goes on past the end of the deck", points=5, outcome="CLO2")
def many_rounds(program: Program) -> None:
    found = playable(program)
    found.require(rules.bets_are_reset)
    with program.quietly():
        ada = program.new("SimplePlayer", "1", "Ada", 1000)
        program.excuse(ada.set_bet, 70)
        ada.reset_bet()
        expect(program, ada, "get_bet", gives=0, when=f"after {program.spell('reset_bet')}")
        long_game(program, found)


@check("Listeners are called in order, at the right moment, until they are removed", points=5, outcome="CLO1")
def callbacks(program: Program) -> None:
    playable(program).require(rules.announcements)
    with program.quietly():
        for removed in (None, "second", "first"):
            for _ in range(20):
                table = Table(program)
                table.sit("Ada", 1000)
                table.listen("first", "second", "third", "fourth")
                if removed:
                    call = (table.engine, "remove_game_engine_callback", table.listeners.pop(removed))
                    expect(program, *call, gives=True, when="for a listener that was added")
                    expect(program, *call, gives=False, when="for a listener that has already been removed")
                played = table.play({"Ada": 100})
                if not played.touches_42:
                    break
            expect_every_listener_in_turn(program, table, removed)


@check("There is a pause between cards, and a bad delay is refused", points=3, outcome="CLO1")
def delay(program: Program) -> None:
    playable(program)
    with program.quietly():
        for for_player, for_house in ((1000, 300), (250, 1500), (0, 0)):
            for _ in range(20):
                table = Table(program)
                table.sit("Ada", 1000)
                table.listen("first")
                played = table.play({"Ada": 100}, for_player, for_house)
                if not played.touches_42:
                    break
            for hand, wanted in zip(played.hands, (for_player, for_house), strict=True):
                tried = f"We dealt to {hand.owner} with a delay of {wanted}, which is allowed."
                if hand.crash:
                    raise Failure(f"{tried} {hand.crash}", hand.crash.findings)
                assert hand.cards, f"{tried} We expected cards, but none was announced."
                for position, (one, other) in enumerate(pairwise(hand.cards), 1):
                    pause = other.dealt_at_ms - one.dealt_at_ms
                    assert wanted - 2 <= pause <= wanted + 50 or one.remote is other.remote, (
                        f"{tried} We expected a pause of {wanted} ms between cards {position} and {position + 1}, "
                        f"but it was {pause} ms.\n{hand}"
                    )
    table = Table(program)
    ada = table.sit("Ada", 1000)
    table.listen("first")
    table.bet("Ada", 100)
    for method, *arguments in (("deal_player", ada, -1), ("deal_player", ada, 1001), ("deal_house", -1)):
        when = f"from {program.spell(method)} for a delay of {arguments[-1]}"
        with program.raises("IllegalArgumentException", when):
            getattr(table.engine, method)(*arguments)
        assert not table.calls, f"We expected the exception {when} before any card, but a card came first."


@check("The view logs each event exactly, and the model prints nothing", points=10, outcome="CLO4")
def log_output(program: Program) -> None:
    with program.quietly():
        table = Table(program)
        engine, view = table.engine, program.new(VIEW)
        cards = new_deck(program, engine)
        cards = [card for _, card in sorted(zip(map(str, cards), cards, strict=True), key=lambda pair: pair[0])]
        ben, ada, _ = table.sit("Ben", 500), table.sit("Ada", 900), table.sit("Cleo", 75)
        table.bet("Ada", 100)
    # We play the engine's part here, so that a mistake in dealing costs nothing more.
    shown = cycle(cards[::3])
    for name, player, result, house in (("Ada", ada, 38, 40), ("Ben", ben, 42, 35)):
        for method, whose, form in (
            ("next_card", [player], f"Card Dealt to {name} .. {{}}"),
            ("bust_card", [player], f"Card Dealt to {name} .. {{}} ... YOU BUSTED!"),
            ("next_house_card", [], "Card Dealt to House .. {}"),
            ("house_bust_card", [], "Card Dealt to House .. {} ... HOUSE BUSTED!"),
        ):
            with program.quietly():
                texts = own_or_right(program, card := next(shown), card_text)
            expect_log(program, view, method, (*whose, card, engine), [form.format(text) for text in texts])
        program.excuse(player.set_result, result)
        expect_log(program, view, "result", (player, result, engine), [f"{name}, final result={result}"])
        with program.quietly():
            listed_players = objects(program, engine.get_all_players(), "get_all_players")
            by_id = [table.players[name] for name in sorted(table.players)]
            closings = [
                "\n".join([f"House, final result={house}", "Final Player Results", *rows])
                for order in (by_id, listed_players)
                for rows in zip(*(own_or_right(program, one, player_text) for one in order), strict=True)
            ]
        expect_log(program, view, "house_result", (house, engine), closings)

    program.restart()
    with program.quietly(), program.capture() as captured, suppress(AssertionError):
        use_the_whole_model(program)
    for text in (captured.output, captured.errors, *captured.logs):
        if said := [line for line in lines(text) if line.strip()]:
            message = f'With no view added we expected silence, but the model printed or logged "{said[0][:200]}".'
            raise Failure(f"{message} Leave all output to {VIEW}.", wrong_line=said[0])


@check("The supplied interfaces are unchanged", points=3, outcome="CLO4")
def interfaces_unchanged(program: Program) -> None:
    expect_none(own_code(program).changed_signatures(), "Other people's code counts on the supplied interfaces.")


@check("There are no lambdas", points=4, outcome="CLO1")
def no_lambdas(program: Program) -> None:
    found = own_code(program).uses("lambda")
    expect_none(found, "This assignment allows no lambdas. Use a loop, a method or a class with a name instead.")


@check("Fields are private, and only the interfaces' methods are public", points=6, outcome="CLO1")
def encapsulation(program: Program) -> None:
    code = own_code(program)
    how = "Start a private name with an underscore." if program.language == "python" else "Declare the rest private."
    found = code.exposed_fields() + code.extra_public_methods()
    expect_none(found, f"Only constants and the methods of the interfaces should be open to other classes. {how}")


@check("The model does not name the view's class, and types are interfaces", points=4, outcome="CLO2")
def low_coupling(program: Program) -> None:
    found = own_code(program).concrete_collections() + program.code.only(*MODEL).mentions(VIEW)
    expect_none(found, "Code should depend on an interface, so that the class behind it can be swapped.")


@check("No long block of code is repeated", points=5, outcome="CLO1")
def no_duplication(program: Program) -> None:
    expect_none(own_code(program).repeated_blocks(lines=8), "A block of 8 lines or more should be written only once.")


@check("The longer methods have a comment", points=3, outcome="CLO2")
def comments(program: Program) -> None:
    found = own_code(program).uncommented_methods(longer_than=15)
    expect_none(found, "A method of more than 15 lines should have a comment, above it or inside it.")


def playable(program: Program) -> Findings:
    found = program.once(single_rounds)
    if found.stopped_by:
        raise found.stopped_by
    if not found.finished_rounds:
        cause = found.broken.get(rules.dealing) or found.mistake_at_42 or "Every round had a hand of exactly 42."
        raise Blocked(f"This check needs a round that is played to its end. {lines(str(cause))[0]}", by=dealing)
    return found


def own_code(program: Program) -> Code:
    """An empty class has no faults of design, and earns nothing by that."""
    code = program.code.only(*MODEL, VIEW)
    if code.statements() < 30:
        raise Blocked(f"Design is judged once your classes hold 30 statements. So far they hold {code.statements()}.")
    return code


def expect_none(findings: list[Finding], message: str) -> None:
    if findings:
        raise Failure(message, findings)
