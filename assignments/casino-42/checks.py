from collections import Counter
from functools import partial
from itertools import pairwise

from grader import Blocked, Chance, Code, Failure, Program, Remote, check, lines

from . import games, rules, seats, values
from .games import every_hand, hands_of, still_hold
from .rules import DECK, GAINS, SCORES, Hand
from .table import Table, card_names, new_deck

MODEL = ("GameEngineImpl", "SimplePlayer", "PlayingCardImpl")
VIEW = "GameEngineCallbackImpl"


# Cards and players


@check("The deck has 28 different cards, newly shuffled each time", points=6, outcome="CLO2")
def deck(program: Program) -> None:
    method, decks = program.spell("get_shuffled_half_deck"), program.once(games.decks)
    with program.part(1.5, "The deck does not hold each of the 28 cards once."):
        for when, names in decks:
            program.expect_items(names, DECK, f"{when}, {method} should return each of the 28 cards once.")
    orders = [tuple(names) for _, names in decks]
    unmoved = [cards[0] for cards in zip(*orders, strict=False) if len(set(cards)) == 1]
    with program.part(1.5, "The deck is not newly shuffled each time."):
        twice = next((order for order in orders if orders.count(order) > 1), ())
        assert not twice, (
            f"{method} should return a new order every time, in every run of the program. But we got this order "
            f"more than once: {', '.join(twice[:4])} and so on."
        )
        assert not unmoved, f"In {len(decks)} decks the {unmoved[0]} never changed its place. Shuffle the whole deck."
    with program.part(3):
        played(program)
        if games.same_cards(games.ordinary_rounds(program)) and not unmoved:
            message = f"Every new engine dealt the same cards. Deal from a deck that {method} returns."
            raise Failure(message, cause="The engine deals from a deck that is not shuffled.")
        for hands in games.ordinary_rounds(program):
            rules.cards_leave_the_deck(hands, Counter(orders[0]))


@check("Every card has the right score", points=4, outcome="CLO1")
def card_scores(program: Program) -> None:
    with program.quietly():
        cards = new_deck(program, program.new("GameEngineImpl"))
        scored = sorted(zip(card_names(program, cards), program.numbers(cards, "get_score"), strict=True))
    if not {name for name, _ in scored} & set(DECK):
        raise Blocked(f"We cannot tell what a card should score when it calls itself the {scored[0][0]}.", by=deck)
    for points, names, cause in (
        (1.5, ("Ace",), "An ace does not score 11."),
        (1.5, ("Jack", "Queen", "King"), "A jack, queen or king does not score 10."),
        (1, ("Eight", "Nine", "Ten"), "An eight, nine or ten does not score its number."),
    ):
        with program.part(points, cause):
            for name, score in scored:
                if (value := name.split()[0]) in names:
                    program.expect_answer(score, "get_score", gives=SCORES[value], because=f"This is the {name}")


@check("Cards and players have the right equality, hashes, order and text", points=5, outcome="CLO1")
def value_objects(program: Program) -> None:
    with program.part(1), program.quietly():
        for name, card in values.cards_by_name(program).items():
            program.expect_text(str(card), values.of_card(program, card), f"The text of {name}")
    with program.part(1, "Cards are not compared, or not hashed, by their suit and value."), program.quietly():
        values.expect_equality(program, values.cards_by_name(program), values.cards_by_name(program))
    ids = ("10", "100", "2", "9", "ab", "ac")  # In their order as strings.
    with program.part(1, "Players are not compared, or not hashed, by their id alone."), program.quietly():
        adas, bens = (
            {f'a player with the id "{key}"': program.new("SimplePlayer", key, name, points) for key in ids}
            for name, points in (("Ada", 1000), ("Ben", 50))
        )
        values.expect_equality(program, adas, bens)
    with program.part(1, "Players are not ordered by their ids as strings."), program.quietly():
        for one, other in [("10", "10"), *pairwise(ids), *pairwise(reversed(ids))]:
            ada, ben = program.new("SimplePlayer", one, "Ada", 1000), program.new("SimplePlayer", other, "Ben", 50)
            because = f'We compared players with the ids "{one}" and "{other}". Ids are in their order as strings'
            program.expect_order(ada, ben, (one > other) - (one < other), because)
    with program.part(1), program.quietly():
        ada, ben = program.new("SimplePlayer", "7", "Ada", 900), program.new("SimplePlayer", "10", "Ben", 50)
        program.excuse(program.call_all, [(ada, "set_bet", 100), (ada, "set_result", 38)])
        for player in (ada, ben):
            program.expect_text(str(player), values.of_player(program, player), "The text of a player")


@check("Players can be added, replaced, found, removed and listed", points=5, outcome="CLO2")
def players(program: Program) -> None:
    with program.part(1, "A player does not give back what it was given."):
        ada = program.new("SimplePlayer", "9", "Ada", 1000)
        for what, value in (("player_id", "9"), ("player_name", "Ada"), ("points", 1000), ("result", 0)):
            program.expect_call(ada, f"get_{what}", gives=value, because="This player is new")
        for what, value in (("player_name", "Ada B"), ("points", 0), ("points", 250), ("result", 38), ("result", 35)):
            getattr(ada, f"set_{what}")(value)
            program.expect_call(ada, f"get_{what}", gives=value, because=f"We set it to {program.show(value)}")

    ways_to_look = []
    with program.part(1, "The engine does not find a player by id."):
        engine, seated = seats.four_players(program)
        seats.expect_found(program, engine, seated, "We added four players")
        ways_to_look.append(seats.expect_found)
    with program.part(1, "The engine does not list its players, sorted by id."):
        program.restart()
        seats.expect_listed(program, program.new("GameEngineImpl"), {}, "This engine is new")
        engine, seated = seats.four_players(program)
        seats.expect_listed(program, engine, seated, "We added four players")
        ways_to_look.append(seats.expect_listed)
        seats.expect_sorted(program, engine, seated)
    if not ways_to_look:
        raise Blocked("Replacing and removing can be checked once players can be found or listed.")

    with program.part(0.5, "A new player does not replace one with the same id."):
        engine, seated = seats.four_players(program)
        seated["10"] = program.new("SimplePlayer", "10", "Cleo", 75)
        program.label(seated["10"], "newPlayer10")
        engine.add_player(seated["10"])
        for look in ways_to_look:
            look(program, engine, seated, 'We added a second player with the id "10", who replaces the first')
    with program.part(1, "Removing a player does not work as the interface says."):
        engine, seated = seats.four_players(program)
        gone = seated.pop("31")
        program.expect_call(engine, "remove_player", gone, gives=True, because="This player is in the game")
        for look in ways_to_look:
            look(program, engine, seated, 'We removed the player with the id "31"')
        program.expect_call(engine, "remove_player", gone, gives=False, because="This player has left the game")
    with program.part(0.5, "The engine hands out its own collection of players."):
        engine, seated = seats.four_players(program)
        program.items(handed_out := engine.get_all_players(), "get_all_players")
        program.excuse((handed_out if isinstance(handed_out, Remote) else handed_out.remote).clear)
        for look in ways_to_look[::-1]:
            look(program, engine, seated, "We emptied the collection that we were given. That must not change the game")


# Playing


@check("Bets keep to their limits, and leave the points alone", points=6, outcome="CLO1")
def betting(program: Program) -> None:
    ada = program.new("SimplePlayer", "1", "Ada", 100)
    ada.set_bet(50)
    program.expect_call(ada, "get_bet", gives=50, because="A player with 100 points bet 50")
    for points, cause, cases in (
        (2, "A bet that is allowed is refused.", [(100, 1), (100, 100), (400, 400)]),
        (1, "A bet of more than the player's points is not refused.", [(100, 101), (40, 41)]),
        (1, "A bet of 0 or less is not refused.", [(100, 0), (100, -1)]),
    ):
        with program.part(points, cause):
            for has, amount in cases:
                seats.expect_bet(program, has, amount, False)
    with program.part(1, "The engine does not place a bet as the player does."):
        for amount in (50, 1, 100, 101, 0, -1):
            with program.passing_on("GameEngineImpl.place_bet", "set_bet", seats.expect_bet, 100, amount, False):
                seats.expect_bet(program, 100, amount, True)
    with program.part(1, "A player's points change before the house has dealt."):
        ada = Table(program, Chance(0), listeners=0).players["Ada"]
        for amount in (30, 1000, 20):
            ada.set_bet(amount)
            program.expect_call(ada, "get_points", gives=1000, because="Ada had 1000 points, and only placed a bet")
        program.expect_call(ada, "get_bet", gives=20, because="A new bet replaces an earlier one")
        if not program.fault_in(played):
            every_hand(program, rules.points_wait_for_the_house, played(program))


@check("Hands stop where they should, and results leave out the bust card", points=10, outcome="CLO1")
def dealing(program: Program) -> None:
    hands = hands_of(games.ordinary_rounds(program))
    hands += [hand for hand in hands_of(program.once(games.crowded_rounds)) if 43 in hand.totals and not hand.may_be_42]
    with program.part(5):
        every_hand(program, rules.ends_at_the_limit, hands, halves=True)
    hands = [hand for hand in hands if hand.cards and not hand.crash]
    if not any(hand.house for hand in hands):
        return
    with program.part(3):
        every_hand(program, rules.result_is_announced, hands, halves=True)
    with program.part(1):
        every_hand(program, rules.result_is_stored, hands)
    with program.part(1):
        hand = games.ordinary_table(program).play(betting=False)[0]
        when, cause = "Ada had no bet, and should be dealt all the same.", "A player who has no bet is not dealt."
        still_hold(program, [rules.ends_at_the_limit], [hand], when, cause)


@check("At exactly 42 the hand ends, scores 42 and has no bust card", points=6, outcome="CLO1")
def exactly_42(program: Program) -> None:
    played(program)
    every = list(program.once(games.first_rounds).values())
    rounds = [hands for hands in every if any(42 in (*hand.totals, hand.result) for hand in hands)]
    on_42 = [hand for hand in hands_of(every) if hand.may_be_42]
    when = "This goes wrong where a hand makes exactly 42."
    with program.part(3):
        still_hold(program, [rules.ends_at_the_limit], on_42, when)
        if not rounds:
            never = f"We played {len(every)} rounds, and never saw a hand make exactly 42"
            for other in (card_scores, deck, dealing):
                if program.fault_in(other):
                    raise Blocked(f"{never}.", by=other)
            raise Failure(f"{never}, which 1 hand in 28 should do.", cause="No hand ever makes exactly 42.")
    if not rounds:
        return
    with program.part(2):
        if not games.first_failure(program, rules.result_is_announced, played(program)):
            every_hand(program, rules.result_is_42, on_42, halves=True)
    with program.part(1):
        whole = hands_of(filter(games.finished, rounds))
        still_hold(program, rules.AFTER_THE_CARDS, whole, when, "A round with a hand of 42 does not end as others do.")


@check("Each player wins, loses or draws against the house alone", points=10, outcome="CLO1")
def settlement(program: Program) -> None:
    own_gains = dict(GAINS)
    for points, ending, results in (
        (2, "a win", [(40, 38), (41, 40), (42, 32)]),
        (2, "a loss", [(38, 40), (40, 41), (41, 42)]),
        (1, "a draw", [(39, 39), (32, 32), (42, 42)]),
    ):
        with program.part(points, f"Settling {ending} gives the wrong points."):
            for result, house in results:
                gain = own_gains[ending] = games.settled(program, result, house) / 70
                assert gain == GAINS[ending], (
                    f"Ada had a bet of 70 and a result of {result}. We called {program.spell('apply_win_loss')} with "
                    f"a house result of {house}. That is {ending}, so her points should change by "
                    f"{GAINS[ending] * 70}, but they changed by {gain * 70:g}."
                )
            if not any(own_gains.values()):
                raise Blocked("A draw can be checked once a win or a loss changes the points.")
    with program.part(3):
        rule = partial(rules.bet_is_settled, own_gains=own_gains if any(own_gains.values()) else GAINS)
        every_hand(program, rule, played(program, with_bets=True))
    with program.part(2, "How a bet is settled depends on the number of listeners."):
        played(program, with_bets=True)
        none, one, two = (games.lost_to_the_house(program, listeners) for listeners in range(3))
        assert none == one == two, (
            f"Ada bet 100 and lost to the house. A bet is settled once, however many listeners there are. But her "
            f"points changed by {none} with no listener, by {one} with one, and by {two} with two."
        )
        if not one and not any(own_gains.values()):
            raise Blocked("This can be checked once a lost bet changes the points.")


@check("Bets are reset, points carry over, and play goes on past the end of the deck", points=5, outcome="CLO2")
def many_rounds(program: Program) -> None:
    with program.part(1.5, "Bets are not reset at the end of a round."):
        every_hand(program, rules.bet_is_reset, played(program, with_bets=True))
        ada = program.new("SimplePlayer", "1", "Ada", 1000)
        ada.set_bet(70)
        ada.reset_bet()
        program.expect_call(ada, "get_bet", gives=0, because=f"We called {program.spell('reset_bet')}")
    played(program)
    with program.part(2):
        games.outlasts_every_deck(program)
    rounds = 2 if program.fault_in(games.outlasts_every_deck) else 6
    with program.part(1.5):
        for seed in range(3):
            table = Table(program, Chance(seed))
            for number, hands in enumerate([table.play() for _ in range(rounds)], 1):
                if number > 1 and not games.has_42(hands):
                    when = f"This goes wrong in round {number} of a game, though not in a first round."
                    still_hold(program, rules.EVERY_RULE, hands, when, "Something is left over from the round before.")


@check("Listeners are called in order, at the right moment, until they are removed", points=5, outcome="CLO1")
def callbacks(program: Program) -> None:
    hands = played(program)
    with program.part(1):
        every_hand(program, rules.listener_is_called_rightly, hands)
    with program.part(0.5):
        every_hand(program, rules.result_is_stored_first, hands)
    with program.part(1):
        every_hand(program, rules.house_result_comes_between, hands)
    with program.part(1.5, "An event does not go to every listener, in the order in which they were added."):
        table = games.ordinary_table(program, listeners=4)
        table.play()
        table.listeners.expect_in_turn("We added four listeners and played a round")
    with program.part(1, "Removing a listener does not work as the interface says."):
        table, remove = games.ordinary_table(program, listeners=4), "remove_game_engine_callback"
        gone = table.listeners.pop("second")
        program.expect_call(table.engine, remove, gone, gives=True, because="This listener was added")
        program.expect_call(table.engine, remove, gone, gives=False, because="This listener has been removed")
        table.play()
        called = dict.fromkeys(call.listener for call in table.listeners.heard)
        message = "We removed the second of four listeners, so only the other three should be called in a round."
        program.expect_items(called, table.listeners, message)


@check("There is a pause between cards, and a bad delay is refused", points=3, outcome="CLO1")
def delay(program: Program) -> None:
    played(program)
    with program.part(1.5, "The pause between cards is not as long as the delay."):
        for delays in ((200, 120), (30, 300)):
            for hand, wanted in zip(games.ordinary_table(program, listeners=2).play(*delays), delays, strict=True):
                pauses = [b.dealt_at_ms - a.dealt_at_ms for a, b in pairwise(hand.cards) if a.name != b.name]
                assert wanted - 2 <= min(pauses, default=wanted) <= wanted * 1.2 + 20, (
                    f"We dealt to {hand.owner} with a delay of {wanted} and two listeners. Each pause between two "
                    f"cards should be {wanted} ms, but they were {program.show(pauses)}."
                )
    with program.part(0.5):
        for delays in ((0, 0), (1000, 1001)):
            for hand, wanted in zip(games.ordinary_table(program).play(*delays), delays, strict=True):
                when = f"We dealt to {hand.owner} with a delay of {wanted}, which is allowed."
                still_hold(program, [rules.ends_at_the_limit], [hand], when, "A delay that is allowed is refused.")
    with program.part(1, "A delay that is not allowed is not refused at once."):
        table = games.ordinary_table(program)
        ada = table.players["Ada"]
        table.bet("Ada", 100)
        for method, *arguments in (("deal_player", ada, -1), ("deal_player", ada, 1001), ("deal_house", -1)):
            when = f"from {program.spell(method)} for a delay of {arguments[-1]}"
            with program.raises("IllegalArgumentException", when):
                getattr(table.engine, method)(*arguments)
            assert not table.listeners.heard, (
                f"We expected the exception {when} before any card, but a card came first."
            )


def played(program: Program, *, with_bets: bool = False) -> list[Hand]:
    """The hands of the ordinary rounds that were played to their end."""
    rounds = games.ordinary_rounds(program)
    hands = hands_of(filter(games.finished, rounds))
    if not hands:
        why = lines(str(games.first_failure(program, rules.ends_at_the_limit, hands_of(rounds))))[0]
        raise Blocked(f"This needs a round that is played to its end. {why}", by=dealing)
    if with_bets and not any(hand.house and hand.read("bet", "placed") for hand in hands):
        raise Blocked("This needs a bet, and we could not place one.", by=betting)
    return hands


# The log


@check("The view logs each event exactly, and the model prints nothing", points=10, outcome="CLO4")
def log_output(program: Program) -> None:
    # We play the engine's part here, so that a mistake in dealing costs nothing more.
    for method, form in (
        ("next_card", "Card Dealt to {name} .. {card}"),
        ("bust_card", "Card Dealt to {name} .. {card} ... YOU BUSTED!"),
        ("next_house_card", "Card Dealt to House .. {card}"),
        ("house_bust_card", "Card Dealt to House .. {card} ... HOUSE BUSTED!"),
    ):
        with program.part(1.25):
            table, view = Table(program, Chance(0), players=3, listeners=0), program.new(VIEW)
            with program.quietly():
                cards = sorted(new_deck(program, table.engine), key=str)
            for (name, player), card in zip(table.players.items(), cards[::9], strict=False):
                with program.quietly():
                    right = [form.format(name=name, card=text) for text in values.either(program, card, values.of_card)]
                whose = [] if "house" in method else [player]
                program.expect_log(view, method, *whose, card, table.engine, text=right)
    with program.part(1):
        table, view = Table(program, Chance(0), players=3, listeners=0), program.new(VIEW)
        for (name, player), result in zip(table.players.items(), (38, 42, 35), strict=True):
            program.excuse(player.set_result, result)
            program.expect_log(view, "result", player, result, table.engine, text=f"{name}, final result={result}")
    with program.part(2):
        table, view = Table(program, Chance(0), players=3, listeners=0), program.new(VIEW)
        with program.quietly():
            table.bet("Ben", 30)
            listed = program.items(table.engine.get_all_players(), "get_all_players")
            closings = list(zip(*(values.either(program, one, values.of_player) for one in listed), strict=True)) or [
                ()
            ]
        for house in (40, 35):
            right = ["\n".join([f"House, final result={house}", "Final Player Results", *rows]) for rows in closings]
            program.expect_log(view, "house_result", house, table.engine, text=right)
    with program.part(2, "The model prints or logs."):
        own_code(program)
        said = [line for line in lines(games.all_that_the_model_says(program)) if line.strip()]
        assert not said, (
            f'With no view added we expected silence, but the model printed or logged "{said[0][:200]}". '
            f"Leave all output to {VIEW}."
        )


# Design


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
        program.expect_none(program.code.only(*written(program, MODEL)).mentions(VIEW), message)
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


def written(program: Program, names: tuple[str, ...]) -> list[str]:
    return [name for name in names if program.code.find_class(name)]


def own_code(program: Program) -> Code:
    """An empty class has no faults of design, and earns nothing by that."""
    code = program.code.only(*written(program, (*MODEL, VIEW)))
    if code.statements() < 30:
        raise Blocked(f"Design is judged once your classes hold 30 statements. So far they hold {code.statements()}.")
    return code
