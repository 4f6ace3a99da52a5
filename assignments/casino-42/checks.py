from collections.abc import Callable
from contextlib import suppress
from itertools import chain, groupby, pairwise, product

from grader import Blocked, Chance, Code, Failure, Program, Remote, check, lines

from . import rules
from .rules import DECK, SCORES, Hand
from .table import Table, finished, first_rounds, new_deck, ordinary_table, rounds_of, same_cards

MODEL, VIEW = ("GameEngineImpl", "SimplePlayer", "PlayingCardImpl"), "GameEngineCallbackImpl"
GETTERS = ["get_player_id", "get_player_name", "get_bet", "get_points", "get_result"]
IDS = ("10", "100", "2", "9", "ab", "ac")  # In their order as strings.
ENDINGS = {1: [(40, 38), (41, 40), (42, 32)], -1: [(38, 40), (40, 41), (41, 42)], 0: [(39, 39), (32, 32), (42, 42)]}
"""The bets that a player gains, with results of the player and of the house that give that."""


@check("The deck has 28 different cards, newly shuffled each time", points=6, outcome="CLO2")
def deck(program: Program) -> None:
    method, decks = program.spell("get_shuffled_half_deck"), []
    for seed in range(5):
        program.restart(Chance(seed))
        engine = program.new("GameEngineImpl")
        for _ in range(2):
            decks.append([name for name, _ in new_deck(program, engine)])
            program.excuse(engine.deal_house, 1)
    with program.part(1.5, "The deck does not hold each of the 28 cards once."):
        for names in decks:
            program.expect_items(names, DECK, f"Every call of {method} should return each of the 28 cards once.")
    unmoved = [cards[0] for cards in zip(*decks, strict=False) if len(set(cards)) == 1]
    with program.part(1.5, "The deck is not newly shuffled each time."):
        assert max(map(decks.count, decks)) == 1, f"{method} should shuffle anew each time, but it gave an order twice."
        assert not unmoved, f"In {len(decks)} decks the {unmoved[0]} never changed its place. Shuffle the whole deck."
    with program.part(3, "The engine does not deal each card of a shuffled deck once."):
        played(program)
        assert unmoved or not same_cards(rounds_of(program)), "Every new engine dealt the same cards, unshuffled."
        for hands in rounds_of(program):  # A card that is announced twice running is for `dealing`.
            dealt = [name for hand in hands for name, _ in groupby(card.name for card in hand.cards)][: len(decks[0])]
            twice = [name for name in dealt if dealt.count(name) > decks[0].count(name) > 0]
            assert not twice, f"The {twice[0]} was dealt twice from one deck. Even a bust card should leave the deck."


@check("Every card has the right score", points=4, outcome="CLO1")
def card_scores(program: Program) -> None:
    cards = dict(new_deck(program, program.new("GameEngineImpl")))
    if cards.keys().isdisjoint(DECK):
        raise Blocked(f"We cannot tell what a card should score when it calls itself the {min(cards)}.", by=deck)
    for points, values in ((1.5, ["Ace"]), (1.5, ["Jack", "Queen", "King"]), (1, ["Eight", "Nine", "Ten"])):
        with program.part(points, f"The score is wrong for one of these: {', '.join(values)}."), program.quietly():
            for value, name in product(values, sorted(cards)):
                if name.startswith(value):
                    program.expect_call(cards[name], "get_score", gives=SCORES[value], because=f"This is the {name}")


@check("Cards and players have the right equality, hashes, order and text", points=5, outcome="CLO1")
def value_objects(program: Program) -> None:
    with program.part(1), program.quietly():
        for name, card in sorted(dict(new_deck(program, program.new("GameEngineImpl"))).items()):
            due = "Suit: {1}, Value: {0}, Score: {2}".format(*name.rsplit(" of ", 1), card.get_score())
            program.expect_text(str(card), due, f"The text of the {name}")
    with program.part(1, "Cards are not compared, or not hashed, by their suit and value."), program.quietly():
        decks = (dict(new_deck(program, program.new("GameEngineImpl"))) for _ in range(2))
        expect_equality(program, *({f"the {name}": cards[name] for name in sorted(cards)} for cards in decks))
    with program.part(1, "Players are not compared, or not hashed, by their id alone."), program.quietly():
        adas = {f'a player with the id "{key}"': program.new("SimplePlayer", key, "Ada", 1000) for key in IDS}
        bens = {f'a player with the id "{key}"': program.new("SimplePlayer", key, "Ben", 50) for key in IDS}
        expect_equality(program, adas, bens)
    with program.part(1, "Players are not ordered by their ids as strings."), program.quietly():
        orders_players(program)
    with program.part(1), program.quietly():
        ada = program.new("SimplePlayer", "7", "Ada", 900)
        program.excuse(program.call_all, [(ada, "set_bet", 100), (ada, "set_result", 38)])
        due = "Player: id={}, name={}, bet={}, points={}, RESULT .. {}"
        program.expect_text(str(ada), due.format(*program.call_all((ada, one) for one in GETTERS)), "A player's text")


def expect_equality(program: Program, objects: dict[str, Remote], twins: dict[str, Remote]) -> None:
    program.expect_equality(objects, twins)
    first = next(iter(objects))
    for name in twins if program.language == "java" else ():  # Its interfaces have a second equals.
        because = f"We compared {first} with {'another such' if name == first else name}"
        program.expect_call(objects[first], "equals", twins[name], gives=name == first, because=because)


def orders_players(program: Program) -> None:
    for one, other in [("10", "10"), *pairwise(IDS), *pairwise(reversed(IDS))]:
        ada, ben = program.new("SimplePlayer", one, "Ada", 1000), program.new("SimplePlayer", other, "Ben", 50)
        because = f'We compared players with the ids "{one}" and "{other}". Ids are in their order as strings'
        program.expect_order(ada, ben, (one > other) - (one < other), because)


@check("Players can be added, replaced, found, removed and listed", points=5, outcome="CLO2")
def players(program: Program) -> None:
    with program.part(1, "A player does not give back what it was given."):
        changes = [("set_player_name", "Ada B"), ("set_points", 0), ("set_points", 250), ("set_result", 38)]
        program.acts_as_reference(
            "SimplePlayer", "get_player_name", *changes, new=["9", "Ada", 1000], after_each=GETTERS
        )
    with program.part(1, "The engine does not find a player by id."):
        engine, seated = four_players(program)
        for key in (*seated, "1"):
            because = f"We added players with the ids {', '.join(seated)}"
            program.expect_call(engine, "get_player", key, gives=seated.get(key), because=because)
    with program.part(1, "The engine does not list its players, sorted by id.", rests_on=[orders_players]):
        expect_listed(program, *four_players(program), "We added four players, to be sorted by id as strings", list)
    with program.part(0.5, "A new player does not replace one with the same id."):
        engine, seated = four_players(program)
        program.label(newcomer := program.new("SimplePlayer", "10", "Cleo", 75), "newcomer")
        engine.add_player(newcomer)
        expect_listed(program, engine, seated | {"10": newcomer}, 'A second player with the id "10" replaces the first')
    with program.part(1, "Removing a player does not work as the interface says."):
        engine, seated = four_players(program)
        program.expect_call(engine, "remove_player", gone := seated.pop("31"), gives=True, because="This player is in")
        expect_listed(program, engine, seated, 'We removed the player with the id "31"')
        program.expect_call(engine, "remove_player", gone, gives=False, because="This player has left the game")
    with program.part(0.5, "The engine hands out its own collection of players."):
        engine, seated = four_players(program)
        program.items(handed_out := engine.get_all_players(), "get_all_players")
        program.excuse((handed_out if isinstance(handed_out, Remote) else handed_out.remote).clear)
        expect_listed(program, engine, seated, "We emptied the collection that we were given, which changes no game")


def four_players(program: Program) -> tuple[Remote, dict[str, Remote]]:
    program.restart()
    engine = program.new("GameEngineImpl")
    seated = {key: program.new("SimplePlayer", key, "Ben", 500) for key in ("9", "10", "31", "2")}
    for key, player in seated.items():
        program.label(player, f"player{key}")
        engine.add_player(player)
    return engine, seated


def expect_listed(program: Program, engine: Remote, seated: dict, because: str, order: Callable = sorted) -> None:
    listed, due = program.items(engine.get_all_players(), "get_all_players"), [seated[key] for key in sorted(seated)]
    should = f"{because}, so {program.spell('get_all_players')} should return {program.show(due)}"
    assert order(map(id, listed)) == order(map(id, due)), f"{should}, but it returned {program.show(listed)}."


@check("Bets keep to their limits, and leave the points alone", points=6, outcome="CLO1")
def betting(program: Program) -> None:
    ada = program.new("SimplePlayer", "1", "Ada", 100)
    ada.set_bet(50)
    program.expect_call(ada, "get_bet", gives=50, because="A player with 100 points bet 50")
    with program.part(0.5, "A bet is not held to the points that the player has now."):
        if not program.excuse(ada.set_points, 400) and ada.get_points() == 400:  # If not, that is for `players`.
            program.expect_call(ada, "set_bet", 300, gives=True, because="This player now has 400 points")
    for points, amounts, kind in ((1.5, (1, 100), "from 1 to all"), (1, [101], "too many"), (1, (0, -1), "none")):
        with program.part(points, f"A bet of {kind} of a player's points is not answered as it should be."):
            for amount in amounts:
                program.acts_as_reference("SimplePlayer", ("set_bet", amount), "get_bet", new=["1", "Ada", 100])
    with program.part(1, "The engine does not place a bet as the player does."):
        for amount in (50, 1, 1000, 1001, 0, -1):
            table, twin = Table(program, listeners=0), program.new("SimplePlayer", "2", "Ben", 1000)
            own, due = (twin.set_bet(amount), twin.get_bet()), (True, amount) if 0 < amount <= 1000 else (False, 0)
            found = (table.engine.place_bet(table.players[0], amount), table.players[0].get_bet())
            told = f"Ada has 1000 points and bet {amount}, so the answer and her bet should be {program.show([*due])}"
            assert found in (own, due), f"{told}, but they were {program.show([*found])}."
    with program.part(1, "A new bet changes the points, or does not replace the earlier one."):
        bets = [("set_bet", amount) for amount in (30, 900, 20)]
        program.acts_as_reference("SimplePlayer", *bets, "get_bet", new=["1", "Ada", 1000], after_each=["get_points"])


@check("Hands stop where they should, and results leave out the bust card", points=10, outcome="CLO1")
def dealing(program: Program) -> None:
    for side in ("players", "house"):
        with program.part(2.5, "A hand does not stop, or is not announced, as it should be."):
            hands_stop(program, side)
        with program.part(1.5, "The result that is announced is not the total without the bust card."):
            holds(program, rules.result_is_announced, side)
    with program.part(1, "The result of a hand is not stored in the player."):
        holds(program, rules.result_is_stored, "players")
    with program.part(1, "A player who has no bet is not dealt.", rests_on=[hands_stop]):
        rules.ends_at_the_limit(program, ordinary_table(program).play(betting=False)[0])


def hands_stop(program: Program, side: str = "") -> None:
    for hand in chain(*program.once(first_rounds)):
        if side in ("", hand.side) and not hand.may_be_42:
            rules.ends_at_the_limit(program, hand)


def played(program: Program, side: str = "") -> list[Hand]:
    """The hands of the ordinary rounds that were played to their end, if only by that side."""
    rounds = [[hand for hand in hands if side in ("", hand.side)] for hands in rounds_of(program)]
    if not any(map(finished, rounds)):
        why = str(program.fault_in(hands_stop, side) or "").partition("\n")[0]
        raise Blocked(f"This needs a round that is played to its end. {why}", by=dealing)
    return [hand for hands in filter(finished, rounds) for hand in hands]


def holds(program: Program, rule: Callable[[Program, Hand], None], side: str = "") -> None:
    for hand in played(program, side):
        rule(program, hand)


def kept_rules(program: Program) -> list[Callable[[Program, Hand], None]]:
    """One that ordinary rounds break has cost its points already."""
    return [rule for rule in rules.AFTER_THE_CARDS if not program.fault_in(holds, rule)]


@check("At exactly 42 the hand ends, scores 42 and has no bust card", points=6, outcome="CLO1")
def exactly_42(program: Program) -> None:
    played(program)
    if not (rounds := rounds_of(program, with_42=True)):
        other = next(filter(program.fault_in, (card_scores, deck, dealing)), None)
        raise Blocked("We played many rounds, and never saw a hand make exactly 42.", by=other)
    on_42 = [hand for hands in rounds for hand in hands if hand.may_be_42]
    with program.part(3, "A hand of exactly 42 does not end as it should.", rests_on=[hands_stop]):
        for hand in on_42:
            rules.ends_at_the_limit(program, hand)
    with program.part(2, "A hand of exactly 42 has another result.", rests_on=[(holds, rules.result_is_announced)]):
        for hand in (hand for hand in on_42 if 42 in hand.totals and hand.results):
            assert hand.result == 42, f"The cards make exactly 42, so the result should be 42.\n{hand}"
    with program.part(1, "A round with a hand of 42 does not end as others do.", rests_on=[hands_stop]):
        for hand, rule in product(chain(*filter(finished, rounds)), kept_rules(program)):
            rule(program, hand)


@check("Each player wins, loses or draws against the house alone", points=10, outcome="CLO1")
def settlement(program: Program) -> None:
    (table := Table(program, listeners=0)).bet(table.players[0], 70)
    if table.players[0].get_bet() != 70:
        raise Blocked("This needs a bet, and we could not place one.", by=betting)
    for points, gain, ending in ((2, 1, "a win"), (2, -1, "a loss"), (1, 0, "a draw")):
        with program.part(points, f"Settling {ending} gives the wrong points."):
            if not gain and program.fault_in(settles, 1) and program.fault_in(settles, -1):
                raise Blocked("A draw can be checked once a win or a loss is settled rightly.")
            settles(program, gain)
    with program.part(3, "The end of a round does not settle every bet.", rests_on=[(settles, one) for one in ENDINGS]):
        holds(program, rules.bet_is_settled)
    with program.part(2, "How a bet is settled depends on the number of listeners."):
        played(program)
        rounds = [ordinary_table(program, listeners=count).play(result=1) for count in range(3)]
        for crash in (hand.crash for hands in rounds for hand in hands if hand.crash):
            raise crash
        lost = [ada.read("points", "placed") - ada.read("points", "after") for ada, _ in rounds]
        told = "Ada bet 100 and was beaten. She lost {} with no listener, {} with one and {} with two.".format(*lost)
        assert len(set(lost)) == 1, f"{told} A bet is settled once, however many listeners there are."
        if not any(lost):
            raise Blocked("This can be checked once a lost bet changes the points.")


def settles(program: Program, gain: int) -> None:
    for result, house in ENDINGS[gain]:
        table = Table(program, listeners=0)
        table.bet(ada := table.players[0], 70)
        ada.set_result(result)
        (before,) = program.numbers([ada], "get_points")
        table.engine.apply_win_loss(ada, house)
        because = f"Ada had {before} points and a bet of 70, and scored {result} against the house's {house}"
        program.expect_call(ada, "get_points", gives=before + 70 * gain, because=because)


@check("Bets are reset, points carry over, and play goes on past the end of the deck", points=5, outcome="CLO2")
def many_rounds(program: Program) -> None:
    with program.part(1.5, "Bets are not reset at the end of a round."):
        holds(program, rules.bet_is_reset)
        program.call_all([(ada := program.new("SimplePlayer", "1", "Ada", 1000), "set_bet", 70), (ada, "reset_bet")])
        program.expect_call(ada, "get_bet", gives=0, because=f"We bet 70, and called {program.spell('reset_bet')}")
    played(program)
    with program.part(2, "An empty deck is not replaced by a newly shuffled one.", rests_on=[hands_stop]):
        outlasts_the_deck(program)
    with program.part(1.5, "Something is left over from the round before.", rests_on=[hands_stop]):
        count, kept = 2 if program.fault_in(outlasts_the_deck) else 6, kept_rules(program)
        for table in (Table(program, seed) for seed in range(3)):
            for hands in [table.play() for _ in range(count)][1:]:
                for hand, rule in product(hands, (rules.ends_at_the_limit, *kept)):
                    if not any(one.may_be_42 for one in hands):
                        rule(program, hand)


def outlasts_the_deck(program: Program) -> None:
    for seed in range(3):
        names = []
        for hand in Table(program, seed, players=12).play():
            names += [card.name for card in hand.cards]
            if hand.crash and len(names) == len(DECK):
                message = f"After 28 cards the deck is empty, and a new one should take its place. {hand.crash}"
                raise Failure(message, hand.crash.findings)
            if not hand.may_be_42:
                rules.ends_at_the_limit(program, hand)
        repeats = names[:14] == names[28:42] and len(set(names[:14])) == 14 and not same_cards(rounds_of(program))
        assert not repeats, "A new deck should be newly shuffled, but from card 29 on we got the same cards again."


@check("Listeners are called in order, at the right moment, until they are removed", points=5, outcome="CLO1")
def callbacks(program: Program) -> None:
    with program.part(1, "A listener is called with the wrong arguments, or after the result."):
        holds(program, rules.listener_is_called_rightly)
    played(program)
    with program.part(1.5, "A result is announced too early or too late."):
        holds(program, rules.events_come_in_time)
    with program.part(1.5, "An event does not go to every listener, in the order in which they were added."):
        (table := ordinary_table(program, listeners=4)).play()
        table.listeners.expect_in_turn("We added four listeners and played a round")
    with program.part(1, "Removing a listener does not work as the interface says."):
        table, remove = ordinary_table(program, listeners=4), "remove_game_engine_callback"
        gone = table.listeners.pop("second")
        program.expect_call(table.engine, remove, gone, gives=True, because="This listener was added")
        program.expect_call(table.engine, remove, gone, gives=False, because="This listener has been removed")
        table.play()
        called = dict.fromkeys(call.listener for call in table.listeners.heard)
        program.expect_items(called, table.listeners, "We removed the second of four listeners, and played a round.")


@check("There is a pause between cards, and a bad delay is refused", points=3, outcome="CLO1")
def delay(program: Program) -> None:
    played(program)
    for points, pairs in ((1.5, [(200, 120), (30, 300)]), (0.5, [(0, 0), (1000, 1001)])):
        with program.part(points, "The pause between cards is not as long as a delay that is allowed."):
            for delays in pairs:
                for hand, wanted in zip(ordinary_table(program, listeners=2).play(*delays), delays, strict=True):
                    told = f"We dealt to {hand.owner} with a delay of {wanted} ms"
                    if hand.crash:
                        raise Failure(f"{told}, which is allowed. {hand.crash}", hand.crash.findings)
                    pauses = [b.dealt_at_ms - a.dealt_at_ms for a, b in pairwise(hand.cards) if a.name != b.name]
                    shortest = min(pauses, default=wanted)
                    assert wanted - 2 <= shortest <= wanted * 1.2 + 20, f"{told}, but the pauses were {pauses}."
    with program.part(1, "A delay that is not allowed is not refused at once."):
        table = ordinary_table(program)
        table.bet(ada := table.players[0], 100)
        for method, *arguments in (("deal_player", ada, -1), ("deal_player", ada, 1001), ("deal_house", -1)):
            when = f"from {program.spell(method)} for a delay of {arguments[-1]}"
            with program.raises(ValueError, when):
                getattr(table.engine, method)(*arguments)
            assert not table.listeners.heard, f"We expected the exception {when} before any card, not after one."


@check("The view logs each event exactly, and the model prints nothing", points=10, outcome="CLO4")
def log_output(program: Program) -> None:
    # We play the engine's part, and go by each object's own text, so that their mistakes cost nothing more.
    for method, form in (
        ("next_card", "Card Dealt to {} .. {}"),
        ("bust_card", "Card Dealt to {} .. {} ... YOU BUSTED!"),
        ("next_house_card", "Card Dealt to House .. {1}"),
        ("house_bust_card", "Card Dealt to House .. {1} ... HOUSE BUSTED!"),
    ):
        with program.part(1.25):
            table, view = Table(program, players=2, listeners=0), program.new(VIEW)
            cards = new_deck(program, table.engine)
            for name, player, (_, card) in zip(("Ada", "Ben"), table.players, cards, strict=False):
                whose = [] if "house" in method else [player]
                program.expect_log(view, method, *whose, card, table.engine, text=form.format(name, card))
    with program.part(1):
        table, view = Table(program, players=2, listeners=0), program.new(VIEW)
        for name, player, result in zip(("Ada", "Ben"), table.players, (38, 42), strict=True):
            program.excuse(player.set_result, result)
            program.expect_log(view, "result", player, result, table.engine, text=f"{name}, final result={result}")
    with program.part(2):
        table, view = Table(program, players=3, listeners=0), program.new(VIEW)
        table.bet(table.players[1], 30)
        rows = [str(one).strip() for one in program.items(table.engine.get_all_players(), "get_all_players")]
        for house in (40, 35):
            closing = "\n".join([f"House, final result={house}", "Final Player Results", *rows])
            program.expect_log(view, "house_result", house, table.engine, text=closing)
    with program.part(2, "The model prints or logs."):
        own_code(program)
        program.restart(Chance(0))
        with program.quietly(), program.capture() as heard, suppress(AssertionError):
            table = Table(program, None, players=12)  # Refusals, strangers and an empty deck may tempt it to print.
            table.bet(ada := table.players[0], 5000)
            table.play()
            for method, argument in [("add_player", ada), *[("remove_player", ada), ("get_player", "1")] * 2]:
                program.excuse(getattr(table.engine, method), argument)
        said = "".join(lines("\n".join([heard.output, heard.errors, *heard.logs]).strip())[:1])
        assert not said, f'With no view added, the model printed or logged "{said[:200]}". Leave all output to {VIEW}.'


@check("The code keeps to the supplied interfaces", points=3, outcome="CLO4")
def interfaces_unchanged(program: Program) -> None:
    found, message = own_code(program).changed_signatures(), "Other people's code counts on the supplied interfaces."
    program.expect_none(found, message, cause="A supplied interface has been changed.")
    if program.language == "java":  # A renamed copy is a change too.
        program.expect_parent("GameEngineImpl", "GameEngine")


@check("There are no lambdas", points=4, outcome="CLO1")
def no_lambdas(program: Program) -> None:
    message = "This assignment allows no lambdas. Use a loop, a method or a class with a name instead."
    program.expect_none(own_code(program).uses("lambda"), message, cause="The code uses a lambda.")


@check("Fields are private, and only the interfaces' methods are public", points=6, outcome="CLO1")
def encapsulation(program: Program) -> None:
    code = own_code(program)
    how = "Start a private name with an underscore." if program.language == "python" else "Declare the rest private."
    with program.part(3, "A field is not private."):
        program.expect_none(code.exposed_fields(), f"Only constants should be open to others. {how}", if_one=0.5)
    with program.part(3, "A method that no interface has is public."):
        message = f"Only the interfaces' methods should be public. {how}"
        program.expect_none(code.extra_public_methods(), message, if_one=0.5)


@check("The model does not name the view's class, and types are interfaces", points=4, outcome="CLO2")
def low_coupling(program: Program) -> None:
    code, message = own_code(program), "Code should depend on an interface, so that the class behind it can be swapped."
    with program.part(2 if program.language == "java" else 4, "The model names the view's class."):
        program.expect_none(program.code.only(*filter(program.code.find_class, MODEL)).mentions(VIEW), message)
    if program.language == "java":
        with program.part(2, "A collection is declared by its class, not by its interface."):
            program.expect_none(code.concrete_collections(), message, if_one=0.5)


@check("No long block of code is repeated", points=5, outcome="CLO1")
def no_duplication(program: Program) -> None:
    found, message = own_code(program).repeated_blocks(lines=8), "A block of 8 lines or more should be written once."
    program.expect_none(found, message, cause="A long block of code is repeated.", if_one=0.5)


@check("The longer methods have a comment", points=3, outcome="CLO2")
def comments(program: Program) -> None:
    message = "A method of more than 15 lines should have a comment, above it or inside it."
    found = own_code(program).uncommented_methods(longer_than=15)
    program.expect_none(found, message, cause="A long method has no comment.", if_one=0.5)


def own_code(program: Program) -> Code:
    """An empty class has no faults of design, and earns nothing by that."""
    code = program.code.only(*filter(program.code.find_class, (*MODEL, VIEW)))
    if code.statements() < 30:
        raise Blocked(f"Design is judged once your classes hold 30 statements. So far they hold {code.statements()}.")
    return code
