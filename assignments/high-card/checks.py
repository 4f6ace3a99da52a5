import re
from itertools import chain, pairwise

from grader import Blocked, Chance, Failure, Program, check, lines

from . import cards, rules, table
from .cards import CHANCES, HAND, PILE, gives_each_card_once, last_in_first_out, nothing_when_empty
from .rules import NAMES, PACK, SEATS, by_seat, won_by
from .table import as_counted, keep_score, stacked

PILE_RULES = {
    gives_each_card_once: "Taking a card does not remove it.",
    last_in_first_out: "The card that is taken is not the last one that was added.",
    nothing_when_empty: "Taking a card where there is none does not give null or None.",
}
TAKING = (gives_each_card_once, *PILE)
DEALING = [TAKING, (gives_each_card_once, *HAND), cards.full_pack, (cards.keeps_every_card, None, 0)]


@check("Each card has the right face value, suit and text", points=8)
def card(program: Program) -> None:
    made = cards.make(program)
    for column, method, what in ((0, "get_face_value", "face value"), (1, "get_suit", "suit")):
        with program.part(2, f"A card has the wrong {what}."), program.quietly():
            for one, answer, right in zip(made, program.call_each(made, method), PACK, strict=True):
                program.expect_answer(answer, method, gives=right[column], because=f"{one!r} is the {right}")
    with program.part(2), program.quietly():
        for one, right in zip(made, PACK, strict=True):
            program.expect_text(str(one), str(right), f"The text of {one!r}")
    with program.part(2, "A constructor of Card does not make the card that it is asked for."):
        cards.start(program)
        for arguments in [cards.BY_NUMBER, PACK] if program.language == "java" else [cards.BY_NUMBER]:
            found = cards.names(program, cards.make(program, arguments))
            for given, name, right in zip(arguments, found, cards.WHOLE_PACK, strict=True):
                assert name == right, f"Card({', '.join(map(str, given))}) should be the {right}, not the {name}."


@check("A full pack has 52 cards, and cards come and go at the top", points=8)
def pack(program: Program) -> None:
    with program.part(3, "A full pack does not give each of the 52 cards once.", rests_on=[TAKING]):
        cards.full_pack(program)
    for points, (rule, cause) in zip((2, 1.5, 1.5), PILE_RULES.items(), strict=True):
        with program.part(points, cause, rests_on=[TAKING] if rule is last_in_first_out else []):
            rule(program, *PILE)


@check("Shuffling keeps every card, and leaves their order to chance", points=8)
def shuffle(program: Program) -> None:
    with program.part(2, "Shuffling a full pack loses or doubles cards.", rests_on=[TAKING, cards.full_pack]):
        cards.keeps_every_card(program, None, 0)
    with program.part(3, "Shuffling a smaller pile loses or doubles cards.", rests_on=[TAKING, cards.full_pack]):
        cards.keeps_every_card(program, None, 12)
        cards.keeps_every_card(program, 13, 0)
    with program.part(3, "Shuffling does not leave the order to chance."):
        cards.random_order(program)


@check("A player has a name and a hand", points=5)
def player(program: Program) -> None:
    with program.part(2, "A player does not keep its name."):
        for name, one in {name: program.new("Player", name) for name in ("Mina Oak", "bo")}.items():
            program.expect_call(one, "get_name", gives=name, because=f'We made Player("{name}")')
    for rule, cause in PILE_RULES.items():
        with program.part(1, cause), program.passing_on("Player.play_card", "get_top_card", rule, *PILE):
            rule(program, *HAND)


@check("A score card adds up points, and reports ties", points=8)
def score_card(program: Program) -> None:
    for question, points in {"the scores": 4, "one leader": 2, "a shared lead": 2}.items():
        for sizes in ([4], [2, 6, 1]):
            with program.part(points / 2, f"The score card is wrong about {question}."):
                for size in sizes:
                    keep_score(program, size, question)


@check("Each player is dealt 13 cards from a shuffled pack", points=8)
def deal(program: Program) -> None:
    deals = [program.once(table.first_deal, chance) for chance in CHANCES]
    if not any(deals[0][0]) and program.fault_in(gives_each_card_once, *HAND):
        raise Blocked("We can see the deal once a Player gives back the cards that it is given.", by=player)
    assert any(deals[0][0]), "We made a CardGame, but no player had a card."
    with program.part(2, "The constructor of CardGame does not deal."):
        assert deals[0][1], f"The constructor should call {program.spell('init_game')}, but it dealt no card."
    with program.part(4, "The hands are not 13 different cards each.", rests_on=DEALING):
        for hands, _ in deals:
            table.expect_fair_deal(program, hands, "We made a CardGame")
    with program.part(2, "The pack is dealt unshuffled.", rests_on=[cards.random_order]):
        assert deals.count(deals[0]) < 3, "The pack should be shuffled, but 3 separate runs dealt the same hands."


@check("Turns go round, and a turn out of order changes nothing", points=10)
def turn_order(program: Program) -> None:
    with program.part(2, "A turn that is played in order is refused."):
        accepts_turns(program, range(20))
    with program.part(2, "The game does not know whose turn it is."):
        at = stacked(program)
        for _, seat in at.turns(8):
            for one in at.players:
                at.expect("is_turn_of", one, gives=one is at.players[seat], because=f"It is {NAMES[seat]}'s turn")
    with program.part(2, "The game does not give the number of the next player."):
        at = stacked(program)
        first = int(at.game.get_turn_of_player_no() == 1)
        for _, seat in at.turns(12):
            because = f"It is {NAMES[seat]}'s turn{as_counted(first)}"
            at.expect("get_turn_of_player_no", gives=seat + first, because=because)
    with program.part(2, "A turn out of order does not return false."):
        for turn in range(8):
            (at := stacked(program)).play(range(turn))
            at.expect_no_refusal()
            other, because = (turn + 1 + turn % 3) % 4, f"It is {NAMES[turn % 4]}'s turn"
            program.expect_call(at.game, "play_turn", at.players[other], at.rounds[12][0], gives=False, because=because)
    with program.part(2, "A turn out of order changes the game."):
        # The same game twice, but the second time everyone tries to jump in. It must pass through the same states.
        questions, at = program.once(table.questions), stacked(program)
        states = [program.state(at.game, questions) for _ in at.turns(20)]
        if states.count(states[0]) == len(states):
            raise Blocked("Turns out of order can be checked once a turn in order changes the game.")
        at = stacked(program)
        for (number, seat), state in zip(at.turns(20), states, strict=True):
            for other in set(SEATS) - {seat}:
                at.game.play_turn(at.players[other], at.rounds[12 - number][other])
                program.expect_state(at.game, state, "Turns out of order should make no difference")


def accepts_turns(program: Program, turns: range) -> None:
    for turn, answer in list(enumerate(stacked(program).play(range(turns.stop))))[turns.start :]:
        told = f"In round {turn // 4 + 1} of 13 it was {NAMES[turn % 4]}'s turn, so {program.spell('play_turn')}"
        assert answer is True, f"{told} should return {program.show(True)}, but it returned {program.show(answer)}."


@check("The highest card scores a point", points=12)
def round_scoring(program: Program) -> None:
    wrong = program.once(table.wrong_rounds, False)
    keeping_score = [(table.counts_points, *program.once(table.score_card_firsts)[:2], None)]
    with program.part(10, rests_on=keeping_score):
        for kind, share, cause in (
            ("any", 0, "The point does not go to the highest card."),
            ("amount", 0.6, "A round is not worth one point."),
            ("ace", 0.7, "Rounds with an ace are scored wrongly."),
            ("last", 0.7, "The last round is scored wrongly."),
        ):
            if kind in wrong:
                raise Failure(wrong[kind], cause=cause, share=share)
    with program.part(2, "The scores do not start at 0, or change in mid-round.", rests_on=keeping_score):
        first, at = program.once(table.first_player), stacked(program)
        state = {("get_score", seat + first): 0 for seat in SEATS}
        for number, seat in at.turns(12):
            state = program.state(at.game, state) if number and not seat else state
            program.expect_state(at.game, state, f"Round {number + 1} is not over yet{as_counted(first)}")


@check("All who tie for the highest card score", points=8, hint="Find the highest face first, then all who played it.")
def tied_rounds(program: Program) -> None:
    for points, kinds in ((3, [2]), (3, [3]), (2, [4, "amount"])):
        with program.part(points, "A round with a tie is scored wrongly.", rests_on=[round_scoring]):
            for message in filter(None, map(program.once(table.wrong_rounds, True).get, kinds)):
                raise Failure(message)


@check("The game ends after 13 rounds, and refuses further turns", points=6)
def game_over(program: Program) -> None:
    with program.part(3, "The game is not over after exactly 13 rounds."):
        knows_the_end(program)
    playing = [knows_the_end, (accepts_turns, range(20))]
    with program.part(1, "A turn is refused before the game has had 13 rounds.", rests_on=playing):
        accepts_turns(program, range(20, 52))
    with program.part(2, "A turn after the end of the game is not refused.", rests_on=playing):
        questions = [one for one in program.once(table.questions) if one[0] in ("get_score", "is_game_over")]
        (at := stacked(program)).play(range(52))
        at.expect_no_refusal()
        final = program.state(at.game, questions)
        for one, late in zip(at.players * 2, [*at.rounds[0], *[None] * 4], strict=True):  # An empty hand gives None.
            program.expect_call(at.game, "play_turn", one, late, gives=False, because="All 13 rounds are played")
            program.expect_state(at.game, final, "A turn after the end of the game changes nothing")


def knows_the_end(program: Program) -> None:
    at = stacked(program)
    for turns in pairwise([*range(0, 48, 4), *range(48, 53)]):
        at.expect("is_game_over", gives=False, because=f"We have played {turns[0]} of the 52 turns")
        at.play(range(*turns))
    at.expect("is_game_over", gives=True, because="We have played all 13 rounds")


@check("All who have the top score win", points=6)
def winners(program: Program) -> None:
    for kind, games in (
        ("one leader", map(won_by, ("0123012301230", "1211101112111", "3023133203103"))),
        ("a shared lead", (won_by("0303103031203"), won_by("1212121212123"), rules.ALL_WIN)),
    ):
        with program.part(3, f"The winners are wrong where there is {kind}."):
            for game in games:
                first, at = program.once(table.first_player), stacked(program, game)
                at.play(range(52))
                at.expect_no_refusal()
                own, by_the_rules = program.excuse(at.scores, first), rules.scores_after(game)
                scores = by_the_rules if isinstance(own, Failure) else own  # Wrong scoring has its own checks.
                if not any(scores):
                    raise Blocked("This can be checked once rounds are scored.", by=round_scoring)
                with program.passing_on("CardGame.get_winners", "get_winners", keep_score, 4, kind):
                    named = program.items(at.game.get_winners(), "get_winners")
                    right = [[at.players[seat] for seat in rules.leaders(one)] for one in (scores, by_the_rules)]
                    assert any(sorted(map(id, named)) == sorted(map(id, one)) for one in right), (
                        f"The game ended with the scores {by_seat(scores)}, so {program.spell('get_winners')} should "
                        f"return the Player objects {program.show(right[0])}, but it returned {program.show(named)}."
                    )


@check("Players and rounds are numbered from 0", points=3)
def numbering(program: Program) -> None:
    with program.part(1, "Players are numbered from 1."):
        sheet = [("ScoreCard", method) for method in ("update", "get_score", "get_winners")]
        firsts = dict(zip(sheet, program.once(table.score_card_firsts), strict=True))
        firsts["CardGame", "get_score"] = program.once(table.first_player)
        firsts["CardGame", "get_name"] = program.fault_in(names_players, 0) and not program.fault_in(names_players, 1)
        if ("get_turn_of_player_no",) in program.once(table.questions):
            firsts["CardGame", "get_turn_of_player_no"] = stacked(program).game.get_turn_of_player_no() == 1
        spelt = ", ".join(f"{owner}.{program.spell(method)}" for (owner, method), first in firsts.items() if first)
        assert not spelt, f"The first player should be number 0, but these count from 1: {spelt}."
    with program.part(0.5, "The game does not give a player's name.", rests_on=[player]):
        if program.fault_in(names_players, 1):
            names_players(program, 0)
    with program.part(1.5, "The round number does not go up by one after each round."):
        first = int((at := stacked(program)).game.get_round_no() == 1)
        for number, seat in at.turns(52):
            if number < 2 or not (seat or at.is_over()):  # Ending early is for `game-over`.
                because = f"We have played {4 * number + seat} turns{as_counted(first)}"
                at.expect("get_round_no", gives=number + first, because=because)
        if first:
            program.restart()  # Those turns went well, and need not be shown.
            message = f"The first round is number 0, so {program.spell('get_round_no')} should start at 0, not at 1."
            raise Failure(f"{message} Add 1 only where you print it.", cause="Rounds are numbered from 1.", share=1 / 3)


def names_players(program: Program, first: int) -> None:
    game = table.Table(program).game
    for number, name in enumerate(NAMES, first):
        program.expect_call(game, "get_name", number, gives=name, because=f"{name} is player {number}")


@check("A game can be started afresh", points=2)
def new_game(program: Program) -> None:
    # A restarted game is compared with a brand-new one, whose own mistakes have other checks.
    init_game, questions, at = program.spell("init_game"), program.once(table.questions), stacked(program)
    states, deals = [program.state(at.game, questions) for _ in at.turns(12)], {}
    with program.part(1, "Starting afresh does not reset the scores, the round and the turn."):
        for turns in (6, 52):
            (at := stacked(program)).play(range(turns))
            at.game.init_game()
            for count, (_, state) in enumerate(zip(at.stack(rules.ORDINARY_GAME).turns(12), states, strict=True)):
                program.expect_state(at.game, state, f"We played {turns} turns, called {init_game}, and played {count}")
    with program.part(1, "Starting afresh does not deal new hands.", rests_on=[*DEALING, cards.random_order, deal]):
        for turns, chance in zip((6, 52), CHANCES, strict=False):
            (at := stacked(program, chance=chance)).play(range(turns))
            at.game.init_game()
            deals[turns] = at.take_hands()
            table.expect_fair_deal(program, deals[turns], f"After {turns} turns we called {init_game}")
        # A program that reads the clock may seed from it, and then two deals within one second are alike.
        repeats = deals[6] == program.once(table.first_deal, CHANCES[0])[0] and not program.elapsed_ms
        assert deals[6] != deals[52] and not repeats, f"{init_game} should shuffle, but it dealt the same hands again."


@check("The program prints a whole game, exactly", points=8)
def console_game(program: Program) -> None:
    with program.part(2, "A line is not as the handout shows it."):
        for console in map(program.run, CHANCES):
            console.expect_end()
            for line in (line for line in lines(console.output) or [""] if not re.fullmatch(rules.ANY_LINE, line)):
                raise Failure(f'Each line should be like one in the handout, not "{line[:200]}".', wrong_line=line)
    classes = [card, player, score_card, round_scoring, tied_rounds, winners, numbering]
    with program.part(5, "The lines do not fit the cards that are played.", rests_on=classes):
        for seed in range(40):  # Until there is a shared win, which about 1 game in 5 has.
            console = program.run(Chance(seed), lenient=True)  # What it printed before a crash counts.
            if not (game := rules.shown_in(output := console.output)):
                raise console.fault or Failure('We expected rounds with four cards, such as "Q of Hearts".')
            kept = "".join(re.findall(r"(?im)^\s*(?:round|point|score|winner).*\n?", output))  # Others have cost.
            program.expect_text(kept, rules.printout(game), "For the cards shown, the output", part_marks=True)
            if seed > 2 and len(rules.leaders(rules.scores_after(game))) > 1:
                break
    with program.part(1, "No whole, newly dealt game is played.", rests_on=[card, pack, shuffle, deal, game_over]):
        games = [rules.shown_in(program.run(chance).output) for chance in CHANCES]
        program.expect_items(chain(*games[0]), PACK, "The 13 rounds should show each card of the pack once.")
        assert games.count(games[0]) < 3, "Each game should be newly dealt, but 3 runs had the same cards."
