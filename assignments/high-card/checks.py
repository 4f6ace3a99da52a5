import re
from contextlib import suppress
from itertools import chain

from grader import Blocked, Failure, Program, Thrown, check, lines

from . import cards, rules, table
from .cards import expect_top, shuffled, works_at_the_top
from .rules import NAMES, PACK, ROUNDS, SEATS, Game, by_seat, named
from .table import CHANCES, ORDINARY_GAME, ROUNDS_OF_TURN_ORDER, Table

PLAIN_GAMES = [rules.game_ending([4, 3, 3, 3]), rules.game_ending([2, 3, 4, 4]), rules.ladder(0), rules.ladder(2)]
TIED_GAMES = rules.tied_games(2)
ENDINGS = [[4, 3, 3, 3], [1, 10, 2, 0], [2, 4, 5, 2], [3, 3, 3, 4], [5, 2, 1, 5], [0, 6, 6, 1], [4, 4, 1, 4]]
FINISHED_GAMES = [*map(rules.game_ending, ENDINGS), rules.game_that_all_win()]
CARD_IN_TEXT = re.compile(rf"\b({'|'.join(rules.FACES)})\s+of\s+({'|'.join(rules.SUITS)})")


@check("Each card has the right face value, suit and text", points=8)
def card(program: Program) -> None:
    by_number, by_face_and_suit = [(number,) for number in range(52)], PACK
    for arguments in (by_number, by_face_and_suit) if program.language == "java" else (by_number,):
        with program.quietly():
            made = [program.new("Card", *given) for given in arguments]
            for one, given in zip(made, arguments, strict=True):
                program.label(one, f"Card({', '.join(map(str, given))})")
            faces, suits = program.call_each(made, "get_face_value"), program.call_each(made, "get_suit")
            texts = [str(one) for one in made]
        for one, right, *found in zip(made, PACK, faces, suits, texts, strict=True):
            for what, expected, actual in zip(("face value", "suit", "text"), (*right, str(right)), found, strict=True):
                assert actual == expected, (
                    f"We made all 52 cards. {one!r} is the {right}, so its {what} should be "
                    f"{program.show(expected)}, but it is {program.show(actual)}."
                )


@check("A full pack has 52 cards, and cards come and go at the top", points=8)
def pack(program: Program) -> None:
    cards.prepare(program)
    program.restart()
    for _ in range(2):
        full = program.new("Cards", True)
        taken = cards.take_all(program, full, 52)
        assert len(taken) == 52, (
            f"A full pack should give 52 cards before it is empty, but it gave {cards.count(taken)}."
        )
        wrong = cards.difference(PACK, cards.identify(program, taken))
        assert not wrong, f"A full pack should hold each of the 52 cards once, but it does not. {wrong}"
        expect_top(program, full, "get_top_card", None, "We took all 52 cards")
    program.restart()
    works_at_the_top(program, program.new("Cards", False), program.new("Cards", False), "add_top_card", "get_top_card")


@check("Shuffling keeps every card, and leaves their order to chance", points=8)
def shuffle(program: Program) -> None:
    cards.prepare(program)
    program.restart()
    whole = cards.identify(program, cards.take_all(program, program.new("Cards", True), 52))
    if not 12 < len(whole) < cards.MOST_CARDS:
        raise Blocked("This can be checked once we can take the cards out of a full pack.", by=pack)
    for taken_first in (0, 12):
        pile = program.new("Cards", True)
        with program.quietly():
            gone = cards.identify(program, program.call_each([pile] * taken_first, "get_top_card"))
        what = f"We took {taken_first} cards from a full pack, and shuffled the rest" if gone else "We shuffled a pack"
        program.remark(f"it holds {len(whole) - taken_first} cards, after we took {taken_first}")
        wrong = cards.difference(whole, gone + shuffled(program, pile, len(whole) - taken_first))
        assert not wrong, f"{what}. No card should be lost or doubled, but some were. {wrong}"

    # A full pack may start in any order, so these piles are stacked by hand.
    orders = []
    for chance in CHANCES[:3]:
        program.restart(chance)
        pile, made = program.new("Cards", False), cards.make(program, range(0, 52, 4))
        program.call_all((pile, "add_top_card", one) for one in made)
        stacked = cards.identify(program, made)
        program.remark(f"we added {len(made)} different cards")
        orders.append(shuffled(program, pile, len(made)))
        wrong = cards.difference(stacked, orders[-1])
        assert not wrong, f"We shuffled a pile of 13 cards. No card should be lost or doubled, but some were. {wrong}"
    assert any(order != orders[0] for order in orders), (
        "We shuffled the same pile in 3 separate runs of your program. The order should depend on chance, but "
        + (
            "no card moved."
            if orders[0] == stacked[::-1]
            else f"it always began {', '.join(orders[0][:3])}. A generator with a fixed seed always gives one order."
        )
    )


@check("A player has a name and a hand", points=5)
def player(program: Program) -> None:
    cards.prepare(program)
    program.restart()
    players = {name: program.new("Player", name) for name in ("Mina Oak", "bo")}
    for name, one in players.items():
        got = one.get_name()
        assert got == name, (
            f'We made Player("{name}"), so {program.spell("get_name")} should return that name, '
            f"but it returned {program.show(got)}."
        )
    works_at_the_top(program, *players.values(), "add", "play_card")


@check("A score card adds up points, and reports ties", points=8)
def score_card(program: Program) -> None:
    in_update, in_score, in_winners = program.once(table.score_card_bases)
    program.restart()
    # Each pair is a player and an amount. The lead passes through every seat, alone and shared.
    sheets = {
        4: [(2, 1), (2, 2), (0, 3), (3, 1), (3, 2), (1, 3), (1, 0), (3, 4), (0, 5), (1, 500), (2, 500), (1, 1)],
        2: [(1, 2), (0, 1), (0, 1), (0, 1)],
        6: [(5, 1), (4, 1), (0, 2), (4, 7)],
        1: [(0, 3)],
    }
    for size, updates in sheets.items():
        sheet, scores = program.new("ScoreCard", size), [0] * size
        for update in [None, *updates]:
            if update:
                sheet.update(update[0] + in_update, update[1])
                scores[update[0]] += update[1]
            why = f"After these updates the scores should be {scores}" if update else "A new score card is all zeros"
            found = program.call_all((sheet, "get_score", seat + in_score) for seat in range(size))
            for seat in [seat for seat in range(size) if found[seat] != scores[seat]]:
                sheet.get_score(seat + in_score)
                raise Failure(f"{why}, but yours are {program.show(found)}.")
            expected, got = [seat + in_winners for seat in rules.leaders(scores)], sheet.get_winners()
            listed = table.items(program, got)
            assert listed is not None and sorted(map(repr, listed)) == list(map(repr, expected)), (
                f"The scores are {scores}, so {program.spell('get_winners')} should return {expected}, "
                f"but it returned {program.show(got if listed is None else listed)}."
            )


@check("Each player is dealt 13 cards from a shuffled pack", points=8, hint="Get the pack and its shuffle right first.")
def deal(program: Program) -> None:
    for hands in program.once(table.first_deals):
        sizes = by_seat(map(cards.count, hands))
        assert all(len(hand) == 13 for hand in hands), (
            f"We made a CardGame and counted the hands. Each player should hold 13 cards, but we got: {sizes}."
        )
        wrong = cards.difference(PACK, chain(*hands))
        assert not wrong, f"In a new game the four hands should hold each card once, but they do not. {wrong}"
    assert table.deals_vary(program), (
        "We made a CardGame in 3 separate runs of your program. The pack should be shuffled before it is dealt, "
        "but every player got the same cards each time."
    )


@check("Turns go round, and a turn out of order changes nothing", points=10)
def turn_order(program: Program) -> None:
    questions, game = program.once(table.questions), ORDINARY_GAME[:ROUNDS_OF_TURN_ORDER]
    at, states = Table(program), []
    base = int(at.ask("get_turn_of_player_no") == 1)
    at.restack(ORDINARY_GAME)
    for number, round_ in enumerate(game, 1):
        for seat in SEATS:
            why = f"In round {number} it is {NAMES[seat]}'s turn"
            at.expect(why, *((("is_turn_of", one), one is at.players[seat]) for one in at.players))
            at.expect(why, (("get_turn_of_player_no",), seat + base))
            states.append(at.state(questions))
            expect_turn(program, at.turn(seat, round_[seat]), True, why)

    # The same game again, but now everyone tries to jump in. It must pass through the same states.
    at = Table(program)
    at.restack(ORDINARY_GAME)
    for count, state in enumerate(states[:13]):
        number, seat = divmod(count, 4)
        at.expect("The refused turns should have made no difference to the game", *state)
        for other in [other for other in SEATS if other != seat]:
            why = f"It was {NAMES[seat]}'s turn, and {NAMES[other]} tried to play"
            expect_turn(program, at.turn_out_of_order(other, game[number + (other < seat)][other]), False, why)
            at.expect(f"{why}. That should change nothing", *state)
        expect_turn(program, at.turn(seat, game[number][seat]), True, f"It was still {NAMES[seat]}'s turn")


def expect_turn(program: Program, answer: object, accepted: bool, why: str) -> None:
    assert answer is accepted, (
        f"{why}, so {program.spell('play_turn')} should return {program.show(accepted)}, "
        f"but it returned {program.show(answer)}."
    )


@check("The highest card scores a point", points=12, hint="Only face values count, and the ace is the lowest.")
def round_scoring(program: Program) -> None:
    base = program.once(table.score_base)
    for game in program.each(PLAIN_GAMES):
        expect_points(program, game, tied=False)
    at = Table(program)
    at.restack(ORDINARY_GAME)
    for number, round_ in enumerate(ORDINARY_GAME[:4], 1):
        before = at.state([("get_score", seat + base) for seat in SEATS])
        for seat in SEATS:
            at.expect(f"Round {number} has had only {seat} of its 4 cards", *before)
            at.turn(seat, round_[seat])


@check("All who tie for the highest card score", points=8, hint="Find the highest face first, then all who played it.")
def tied_rounds(program: Program) -> None:
    for game in program.each(TIED_GAMES):
        expect_points(program, game, tied=True)


def expect_points(program: Program, game: Game, *, tied: bool) -> None:
    """Each round is judged from the scores before it, so a wrong round of the other kind does not count here."""
    base = program.once(table.score_base)
    at = Table(program)
    before = whole_scores(at, base)
    assert tied or not any(before), f"Before the first round every score should be 0, but we got: {by_seat(before)}."
    for number, round_ in at.play(game):
        scorers, after = rules.scorers(round_), whole_scores(at, base)
        expected = [score + (seat in scorers) for seat, score in enumerate(before)]
        if (len(scorers) > 1) == tied and after != expected:
            at.game.get_score(next(seat for seat in SEATS if after[seat] != expected[seat]) + base)
            raise at.failure(
                f"In round {number}, {'a point each' if tied else 'the point'} should go to {named(scorers)}.\n"
                f"  cards:         {by_seat(round_)}\n"
                f"  scores before: {by_seat(before)}\n"
                f"  expected:      {by_seat(expected)}\n"
                f"  your scores:   {by_seat(after)}"
            )
        before = after


def whole_scores(at: Table, base: int) -> list[int]:
    scores, program = at.scores(base), at.program
    assert all(isinstance(score, int | float) for score in scores), (
        f"{program.spell('get_score')} should return a number for each player, but we got {program.show(scores)}."
    )
    return scores


@check("The game ends after 13 rounds, and refuses further turns", points=6)
def game_over(program: Program) -> None:
    scores = [question for question in program.once(table.questions) if question[0] == "get_score"]
    at = Table(program)
    at.restack(ORDINARY_GAME)
    accepted = []
    for number, round_ in enumerate(ORDINARY_GAME):
        at.expect(f"We have played {number} of the 13 rounds", (("is_game_over",), False))
        program.remark(f"round {number + 1}: {by_seat(round_)}")
        if number < ROUNDS - 1:
            answers = at.turns(round_)
        else:
            answers = []
            for seat in SEATS:
                at.expect(f"The last round has had only {seat} of its 4 cards", (("is_game_over",), False))
                answers.append(at.turn(seat, round_[seat]))
        if number < ROUNDS_OF_TURN_ORDER:
            accepted += answers
        elif all(answer is True for answer in accepted):  # Otherwise what it returns has cost `turn-order` already.
            for name, answer in zip(NAMES, answers, strict=True):
                expect_turn(program, answer, True, f"In round {number + 1} of 13 it was {name}'s turn")
    if any(answer is False for answer in accepted) and not at.is_over():
        raise Blocked("This can be checked once your game accepts turns that are in order.", by=turn_order)
    at.expect("We have played all 13 rounds", (("is_game_over",), True))
    final = at.state([*scores, ("is_game_over",)])
    # An empty hand gives null, so that is what a 53rd turn usually brings.
    for late_cards in ([at.cards[str(one)] for one in ORDINARY_GAME[0]], [None] * 4):
        for one, late in zip(at.players, late_cards, strict=True):
            answer = at.game.play_turn(one, late)
            if accepted[0] is True:
                expect_turn(program, answer, False, "The game is over")
            at.expect("A turn after the end of the game should change nothing", *final)


@check("All who have the top score win", points=6)
def winners(program: Program) -> None:
    has_scores = any(one[0] == "get_score" for one in program.once(table.questions))
    for game in program.each(FINISHED_GAMES):
        at = Table(program)
        at.play_out(game)
        # If the scoring is wrong, that has its own checks, so the game's own scores count too.
        own = at.scores(program.once(table.score_base)) if has_scores else []
        by_rules = rules.scores_after(game)
        scores = own if all(isinstance(score, int) for score in own) and any(own) else by_rules
        got = at.game.get_winners()
        listed = table.items(program, got)
        seats = sorted((at.seat_of(one) for one in listed or []), key=str)
        assert seats in (rules.leaders(scores), rules.leaders(by_rules)), (
            f"The game ended with the scores {by_seat(scores)}, so {program.spell('get_winners')} should return the "
            f"Player objects {program.show([at.players[seat] for seat in rules.leaders(scores)])}, "
            f"but it returned {program.show(got if listed is None else listed)}."
        )


@check("Players and rounds are numbered from 0", points=3, hint="Only the printed rounds are counted from 1.")
def numbering(program: Program) -> None:
    from_one = []
    with suppress(Failure):  # Here and below: a method that does not work at all has a check of its own.
        at = Table(program)
        if at.game.get_turn_of_player_no() == 1 and at.game.is_turn_of(at.players[0]):
            from_one.append(f"CardGame.{program.spell('get_turn_of_player_no')}")
    with suppress(Failure):
        from_one += [f"CardGame.{program.spell('get_score')}"] * program.once(table.score_base)
    with suppress(Failure):
        bases = zip(("update", "get_score", "get_winners"), program.once(table.score_card_bases), strict=True)
        from_one += [f"ScoreCard.{program.spell(method)}" for method, base in bases if base]
    program.restart()
    assert not from_one, f"The first player should be number 0, but these count from 1: {', '.join(from_one)}."
    at = Table(program)
    for seat, name in enumerate(NAMES):
        with program.quietly(), suppress(Failure):
            name = at.players[seat].get_name()
        try:
            at.expect(f"{NAMES[seat]} is player {seat}", (("get_name", seat), name))
        except Thrown as crash:
            raise Failure(f"{NAMES[seat]} should be player {seat}, but {crash.message}", crash.findings) from None
    at.expect("The first round is number 0", (("get_round_no",), 0))
    at.restack(ORDINARY_GAME)
    for seat in SEATS:
        at.expect(f"The first round has had only {seat} of its 4 cards", (("get_round_no",), 0))
        at.turn(seat, ORDINARY_GAME[0][seat])
    for number in range(1, ROUNDS):
        if at.refused or (number > ROUNDS_OF_TURN_ORDER and at.is_over()):
            break  # That is for `turn-order` or `game-over`.
        at.expect(f"We have played {number} of the 13 rounds", (("get_round_no",), number))
        at.turns(ORDINARY_GAME[number])


@check("A game can be started afresh", points=2)
def new_game(program: Program) -> None:
    # A restarted game is compared with a brand-new one, whose own mistakes have other checks.
    questions, init_game = program.once(table.questions), program.spell("init_game")
    first_deal, should_vary = program.once(table.first_deals)[0], table.deals_vary(program)
    progress = [question for question in questions if question[0] in ("get_score", "is_game_over")]
    at = Table(program)
    start = at.state(questions)
    later = [at.state(progress) for _ in at.play(PLAIN_GAMES[0])]
    deals = []
    for chance, turns in ((CHANCES[1], 52), (CHANCES[0], 52), (CHANCES[0], 6)):
        at = Table(program, chance)
        at.play_out(ORDINARY_GAME, turns)
        at.game.init_game()
        why = f"After {'a whole game' if turns == 52 else f'{turns} turns'} we called {init_game}"
        at.expect(why, *start)
        hands = at.take_hands()
        deals.append([sorted(cards.identify(program, hand)) for hand in hands])
        if not cards.difference(PACK, chain(*first_deal)) or not any(hands):
            sizes = by_seat(map(cards.count, hands))
            assert list(map(len, hands)) == list(map(len, first_deal)) and any(hands), (
                f"{why}, so each player should hold 13 cards, but we got: {sizes}."
            )
            wrong = cards.difference(PACK, chain(*deals[-1]))
            assert not wrong, f"{why}, so the four hands should hold each card once, but they do not. {wrong}"
        if chance is CHANCES[0]:
            at.give(hands)
            for (number, _), state in zip(at.play(PLAIN_GAMES[0]), later, strict=False):
                at.expect(f"{why}, and played {number} of the 13 rounds again", *state)
    # A program that reads the clock may seed from it, and then two deals within one second are alike.
    assert not should_vary or (deals[0] != deals[1] and (deals[1] != first_deal or program.elapsed_ms)), (
        f"{init_game} should shuffle a new pack, but it dealt the same hands again."
    )


@check("The program prints a whole game, exactly", points=8, hint="If a check on your classes fails too, start there.")
def console_game(program: Program) -> None:
    games, shared_win = [], False
    for chance in CHANCES:
        console = program.run(chance)
        console.expect_end()
        games.append(game := shown_game(program, console.output))
        printed, expected = lines(console.output), rules.printout(game)
        first = next((at for at, line in enumerate(printed[:26]) if line != expected[at]), 0)
        if first % 2:  # Many rounds have the same second line, so point at the one that holds the cards.
            message = f'After "{printed[first - 1]}" the next line should be "{expected[first]}"'
            raise Failure(f"{message}, but it is {program.show(printed[first])}.", wrong_line=printed[first - 1])
        program.expect_text(console.output, "\n".join(expected) + "\n", "For the cards that it shows, the output")
        wrong = cards.difference(PACK, chain(*game))
        assert not wrong, f"The 13 rounds should show each card of the pack once, but they do not. {wrong}"
        shared_win |= len(rules.leaders(rules.scores_after(game))) > 1
        if shared_win and len(games) >= 8:
            break
    if all(game == games[0] for game in games):
        assert not table.deals_vary(program), (
            f"We ran HighCard {len(games)} times. It should play a newly dealt CardGame, but it showed the same cards."
        )


def shown_game(program: Program, output: str) -> Game:
    """The cards on each line that shows four, however the rest of that line is worded."""
    found = [CARD_IN_TEXT.findall(line) for line in lines(output)]
    game = [
        [rules.Card(rules.FACES.index(face), rules.SUITS.index(suit)) for face, suit in line]
        for line in found
        if len(line) == 4
    ]
    if len(game) != ROUNDS:
        odd = [line for line in lines(output) if line.startswith("Round") and len(CARD_IN_TEXT.findall(line)) != 4]
        message = (
            f'HighCard should print 13 lines such as "{rules.printout(ORDINARY_GAME)[0]}", but we found {len(game)}.'
        )
        if odd and program.once(cards.misspelt):
            raise Blocked("We cannot read the cards that HighCard prints until their text is right.", by=card)
        raise Failure(message, wrong_line=next(iter(odd), None))
    return game
