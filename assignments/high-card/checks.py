from itertools import chain

from grader import Blocked, Failure, Program, check, lines

from . import cards, piles, printout, rules, table
from .cards import CHANCES, WHOLE_PACK
from .piles import HAND, PILE
from .rules import NAMES, PACK, SEATS, by_seat, won_by
from .scores import keep_score
from .table import stacked

NOT_THE_TOP = "The card that is taken is not the last one that was added."
NOT_NOTHING = "Taking a card where there is none does not give null or None."


@check("Each card has the right face value, suit and text", points=8)
def card(program: Program) -> None:
    cards.start(program, sure=False)
    made, misread = cards.make(program), set()
    for column, method, what in ((0, "get_face_value", "face value"), (1, "get_suit", "suit")):
        with program.part(2, f"A card has the wrong {what}."), program.quietly():
            answers = dict(zip(PACK, program.call_each(made, method), strict=True))
            misread |= {right for right in PACK if answers[right] != right[column]}
            for one, right in zip(made, PACK, strict=True):
                program.expect_answer(answers[right], method, gives=right[column], because=f"{one!r} is the {right}")
    with program.part(2), program.quietly():
        for one, right in zip(made, PACK, strict=True):
            if right not in misread or len(misread) == 52:  # Wrong numbers make a wrong text, and have been charged.
                program.expect_text(str(one), str(right), f"The text of {one!r}")
    with program.part(2, "A constructor of Card does not make the card that it is asked for."):
        cards.expect_each_constructor(program)


@check("A full pack has 52 cards, and cards come and go at the top", points=8)
def pack(program: Program) -> None:
    with program.part(3, "A full pack does not give each of the 52 cards once."):
        cards.start(program)
        for what in ("We made a full pack", "We made a second full pack"):
            piles.expect_to_take(program, program.new("Cards", True), WHOLE_PACK, what)
    with program.part(3, NOT_THE_TOP):
        piles.last_in_first_out(program, *PILE)
    with program.part(2, NOT_NOTHING):
        piles.nothing_when_empty(program, *PILE)


@check("Shuffling keeps every card, and leaves their order to chance", points=8)
def shuffle(program: Program) -> None:
    cards.start(program)
    whole = piles.take_all(program, program.new("Cards", True), 52)
    if not 13 < len(whole) < 200:
        raise Blocked("This can be checked once we can take the cards out of a full pack.", by=pack)
    with program.part(2, "Shuffling a full pack loses or doubles cards."):
        piles.keeps_every_card(program, 0, *whole)
    with program.part(3, "Shuffling a pile that is not full loses or doubles cards."):
        piles.keeps_every_card(program, 12, *whole)
        piles.keeps_a_hand(program)
    with program.part(3):
        piles.random_order(program)


@check("A player has a name and a hand", points=5)
def player(program: Program) -> None:
    with program.part(2, "A player does not keep its name."):
        for name, one in {name: program.new("Player", name) for name in ("Mina Oak", "bo")}.items():
            program.expect_call(one, "get_name", gives=name, because=f'We made Player("{name}")')
    for points, cause, rule in ((2, NOT_THE_TOP, piles.last_in_first_out), (1, NOT_NOTHING, piles.nothing_when_empty)):
        with program.part(points, cause), program.passing_on("Player.play_card", "get_top_card", rule, *PILE):
            rule(program, *HAND)


@check("A score card adds up points, and reports ties", points=8)
def score_card(program: Program) -> None:
    for points, question, cause in (
        (4, "scores", "The score card does not add up the points."),
        (2, "one leader", "The score card does not name the one player who leads."),
        (2, "a shared lead", "The score card does not name all who share the lead."),
    ):
        with program.part(points, cause):
            keep_score(program, 4, question)
            for size in (2, 6, 1):
                if fault := program.fault_in(keep_score, size, question):
                    message = f"With 4 players this works, but not with {size}. {fault}"
                    cause = "The score card works only for four players."
                    raise Failure(message, getattr(fault, "findings", ()), cause=cause, share=0.5)


@check("Each player is dealt 13 cards from a shuffled pack", points=8)
def deal(program: Program) -> None:
    hands, by_the_constructor = program.once(table.first_deal, CHANCES[0])
    if not any(hands):
        if program.fault_in(piles.last_in_first_out, *HAND):
            raise Blocked("We can see the deal once a Player gives back the cards that it is given.", by=player)
        raise Failure("We made a CardGame, but no player had a card.", cause="No cards are dealt.")
    with program.part(2, "The constructor of CardGame does not deal."):
        assert by_the_constructor, (
            f"We made a CardGame, but no player had a card until we called {program.spell('init_game')} ourselves. "
            "The constructor should call it."
        )
    with program.part(4, "The hands are not 13 different cards each."):
        for chance in CHANCES:
            table.expect_fair_deal(program, program.once(table.first_deal, chance)[0], "We made a CardGame")
    with (
        program.part(2, "The pack is dealt unshuffled."),
        program.passing_on("CardGame", "shuffle", piles.random_order),
    ):
        assert table.deals_vary(program), (
            "We made a CardGame in 3 separate runs of your program. The pack should be shuffled before it is dealt, "
            "but every player got the same cards each time."
        )


@check("Turns go round, and a turn out of order changes nothing", points=10)
def turn_order(program: Program) -> None:
    with program.part(2):
        table.expect_accepted(program, range(5))
    with program.part(2, "The game does not know whose turn it is."):
        at = stacked(program)
        for _, seat in at.turns(range(2)):
            for one in at.players:
                at.expect("is_turn_of", one, gives=one is at.players[seat], because=f"It is {NAMES[seat]}'s turn")
    with program.part(2, "The game does not give the number of the next player."):
        at = stacked(program)
        first = int(at.game.get_turn_of_player_no() == 1)
        for _, seat in at.turns(range(3)):
            at.expect("get_turn_of_player_no", gives=seat + first, because=f"It is {NAMES[seat]}'s turn")
    with program.part(2, "A turn out of order does not return false."):
        table.expect_refusals(program)
    with program.part(2, "A turn out of order changes the game."):
        # The same game twice, but the second time everyone tries to jump in. It must pass through the same states.
        questions, at = program.once(table.questions), stacked(program)
        states = [program.state(at.game, questions) for _ in at.turns(range(5))]
        if states.count(states[0]) == len(states):
            raise Blocked("Turns out of order can be checked once a turn in order changes the game.")
        at = stacked(program)
        for (number, seat), state in zip(at.turns(range(5)), states, strict=True):
            program.expect_state(at.game, state, "The turns out of order should have made no difference")
            for other in set(SEATS) - {seat}:
                at.game.play_turn(at.players[other], at.rounds[12 - number][other])
                program.expect_state(at.game, state, f"{NAMES[other]} played out of order, which changes nothing")


@check("The highest card scores a point", points=12)
def round_scoring(program: Program) -> None:
    every = program.once(table.scored_rounds, False)
    wrong = [one for one in every if one.gains != rules.points(one.cards)]
    if not any(any(one.gains) for one in every):
        raise wrong[0].failure("No round is scored.")
    with program.part(10):
        for explains, cause, share in (
            (lambda one: min(one.cards).face == 0, "Rounds with an ace are scored wrongly.", 0.7),
            (lambda one: one.number == 13, "The last round is scored wrongly.", 0.7),
            (lambda one: list(map(bool, one.gains)) == rules.points(one.cards), "A round is not worth one point.", 0.6),
            (lambda one: True, "The point does not go to the highest card.", 0),
        ):
            if wrong and all(map(explains, wrong)):
                raise wrong[0].failure(cause, share)
    with program.part(2, "The scores do not start at 0, or change before a round's fourth card."):
        first, at = program.once(table.first_player), stacked(program)
        state = {("get_score", seat + first): 0 for seat in SEATS}
        for number, seat in at.turns(range(3)):
            state = program.state(at.game, state) if number and not seat else state
            program.expect_state(at.game, state, f"Round {number + 1} is not over yet")


@check("All who tie for the highest card score", points=8, hint="Find the highest face first, then all who played it.")
def tied_rounds(program: Program) -> None:
    wrong = [one for one in program.once(table.scored_rounds, True) if one.gains != rules.points(one.cards)]
    if wrong and program.fault_in(round_scoring):  # Then it is enough that cards of one face score alike.
        wrong = [one for one in wrong if not rules.treats_alike(one.cards, one.gains)]
    if wrong:
        share = 1 - len({sum(rules.points(one.cards)) for one in wrong}) / 3  # For ties of two, three and four.
        raise wrong[0].failure("A round with a tie for the highest card is scored wrongly.", share)


@check("The game ends after 13 rounds, and refuses further turns", points=6)
def game_over(program: Program) -> None:
    with program.part(3, "The game is not over after exactly 13 rounds."):
        at = stacked(program)
        for number in range(12):
            at.expect("is_game_over", gives=False, because=f"We have played {number} of the 13 rounds")
            at.play(range(number, number + 1))
        for _, seat in at.turns(range(12, 13)):
            at.expect("is_game_over", gives=False, because=f"We have played {48 + seat} of the 52 turns")
        at.expect("is_game_over", gives=True, because="We have played all 13 rounds")
    with program.part(3, "A turn after the end of the game is not refused."):
        answers_rightly = not program.fault_in(table.expect_accepted, range(5))  # If not, that has cost `turn-order`.
        questions = [one for one in program.once(table.questions) if one[0] in ("get_score", "is_game_over")]
        at = stacked(program)
        at.play(range(13))
        if at.refused and not at.is_over():
            raise table.refusal()
        final = program.state(at.game, questions)
        for one, late in zip(at.players * 2, [*at.rounds[0], *[None] * 4], strict=True):  # An empty hand gives None.
            if answers_rightly:
                program.expect_call(at.game, "play_turn", one, late, gives=False, because="All 13 rounds are played")
            else:
                at.game.play_turn(one, late)
            program.expect_state(at.game, final, "A turn after the end of the game changes nothing")
        if answers_rightly and (early := program.fault_in(table.expect_accepted, range(5, 13))):
            program.restart()  # The late turns have nothing to do with it, and should not be shown.
            raise Failure(str(early), cause="A turn is refused before the game has had 13 rounds.", share=2 / 3)


@check("All who have the top score win", points=6)
def winners(program: Program) -> None:
    with program.part(3, "The one player on the top score is not named as the winner."):
        for seats in ("0123012301230", "1211101112111", "3023133203103"):
            expect_winners(program, won_by(seats), "one leader")
    with program.part(3, "Not all who share the top score are named as winners."):
        for game in (won_by("0303103031203"), won_by("1212121212123"), rules.ALL_WIN):
            expect_winners(program, game, "a shared lead")


def expect_winners(program: Program, game: rules.Game, kind: str) -> None:
    first, at = program.once(table.first_player), stacked(program, game)
    at.play(range(13))
    own, by_the_rules = program.excuse(at.scores, first), rules.scores_after(game)
    scores = by_the_rules if isinstance(own, Failure) else own  # Wrong scoring has its own checks.
    if at.refused and not at.is_over():
        raise table.refusal()
    if not any(scores):
        raise Blocked("This can be checked once rounds are scored.", by=round_scoring)
    with program.passing_on("CardGame.get_winners", "get_winners", keep_score, 4, kind):
        named = program.items(at.game.get_winners(), "get_winners")
        right = [[at.players[seat] for seat in rules.leaders(one)] for one in (scores, by_the_rules)]
        assert any(sorted(map(id, named)) == sorted(map(id, one)) for one in right), (
            f"The game ended with the scores {by_seat(scores)}, so {program.spell('get_winners')} should return the "
            f"Player objects {program.show(right[0])}, but it returned {program.show(named)}."
        )


@check("Players and rounds are numbered from 0", points=3)
def numbering(program: Program) -> None:
    from_one = program.once(table.counting_from_one)
    with program.part(1, "Players are numbered from 1."):
        spelt = ", ".join(f"{owner}.{program.spell(method)}" for owner, method in from_one)
        assert not from_one, f"The first player should be number 0, but these count from 1: {spelt}."
    with program.part(0.5, "The game does not give a player's name."):
        at, first = table.Table(program), int(("CardGame", "get_name") in from_one)
        for seat, name in enumerate(program.call_each(at.players, "get_name")):
            at.expect("get_name", seat + first, gives=name, because=f"{NAMES[seat]} is player {seat + first}")
    with program.part(1.5, "The round number does not go up by one after each round."):
        at = stacked(program)
        first = int(at.game.get_round_no() == 1)
        for number, seat in at.turns(range(13)):
            if number < 2 or not (seat or at.is_over()):  # Ending early is for `game-over`.
                because = f"The first round is number {first}, and we have played {4 * number + seat} turns"
                at.expect("get_round_no", gives=number + first, because=because)
        if first:
            stacked(program).game.get_round_no()
            message = f"The first round is number 0, so {program.spell('get_round_no')} should start at 0, not at 1."
            raise Failure(f"{message} Add 1 only where you print it.", cause="Rounds are numbered from 1.", share=1 / 3)


@check("A game can be started afresh", points=2)
def new_game(program: Program) -> None:
    # A restarted game is compared with a brand-new one, whose own mistakes have other checks.
    init_game, questions, at = program.spell("init_game"), program.once(table.questions), stacked(program)
    states = [program.state(at.game, questions) for _ in at.turns(range(3))]
    with program.part(1, "Starting afresh does not reset the scores, the round and the turn."):
        for turns in (6, 52):
            at = table.restarted(program, turns, CHANCES[0])
            at.take_hands()
            at.stack(rules.ORDINARY_GAME)
            for count, (_, state) in enumerate(zip(at.turns(range(3)), states, strict=True)):
                more = f", and played {count} more" if count else ""
                program.expect_state(at.game, state, f"After {turns} turns we called {init_game}{more}")
    with program.part(1, "Starting afresh does not deal new hands from a shuffled pack."):
        first_deal, should_vary = program.once(table.first_deal, CHANCES[0])[0], table.deals_vary(program)
        deals = {6: table.restarted(program, 6, CHANCES[0]).take_hands()}
        deals[52] = table.restarted(program, 52, CHANCES[1]).take_hands()
        for turns, hands in deals.items():
            same_size = any(hands) and list(map(len, hands)) == list(map(len, first_deal))
            if not (same_size and sorted(chain(*first_deal)) != sorted(WHOLE_PACK)):
                table.expect_fair_deal(program, hands, f"After {turns} turns we called {init_game}")
        # A program that reads the clock may seed from it, and then two deals within one second are alike.
        assert not should_vary or (deals[6] != deals[52] and (deals[6] != first_deal or program.elapsed_ms)), (
            f"{init_game} should shuffle a new pack, but it dealt the same hands again."
        )


@check("The program prints a whole game, exactly", points=8)
def console_game(program: Program) -> None:
    chances = program.once(printout.chances)
    for points, kind, sources in (
        (2, "Round", (card, player, numbering)),
        (2, "Point", (player, round_scoring, tied_rounds)),
        (1, "Score", (player, round_scoring, tied_rounds)),
        (1, "Winner", (player, round_scoring, tied_rounds, score_card, winners)),
    ):
        with program.part(points, f'The "{kind}" lines are not as the handout shows them.'):
            for console in (program.run(chance, lenient=True) for chance in chances):
                try:
                    printout.expect_lines(program, console, kind)
                except AssertionError:  # A line that passes on what a faulty class says need only have the right form.
                    if not (printout.is_well_formed(console, kind) and any(map(program.fault_in, sources))):
                        raise
    with program.part(1, "The program prints lines that the handout does not have."):
        for console in map(program.run, chances):
            console.expect_end()
            known = list(chain(*printout.printed_lines(console).values()))
            assert known, "The program should print a game, but we found none of its lines."
            for line in (line for line in lines(console.output) if line not in known):
                raise Failure(f'There should be no other lines, but we found "{line[:200]}".', wrong_line=line)
    with program.part(1, "The program does not play one whole, newly dealt game."):
        consoles = list(map(program.run, chances))
        rounds, game = len(printout.printed_lines(consoles[-1])["Round"]), printout.shown_game(consoles[-1])
        assert rounds == 13 or (rounds and program.fault_in(game_over)), f"We expected 13 rounds, but found {rounds}."
        doubled = len(set(chain(*game))) < 4 * len(game)
        if doubled and not any(map(program.fault_in, (card, pack, shuffle, deal))):
            program.expect_items(chain(*game), PACK, "The 13 rounds should show each card of the pack once.")
        assert not game or len({console.output for console in consoles}) > 1 or not table.deals_vary(program), (
            f"We ran the program {len(consoles)} times. Each game should be newly dealt, but all had the same cards."
        )
