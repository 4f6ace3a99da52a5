"""Players outside a round: the ways to see that exactly the `seated` ones are in a game, and their bets."""

from itertools import pairwise

from grader import Program, Remote


def four_players(program: Program) -> tuple[Remote, dict[str, Remote]]:
    program.restart()
    engine = program.new("GameEngineImpl")
    seated = {key: program.new("SimplePlayer", key, "Ben", 500) for key in ("9", "10", "31", "2")}
    for key, player in seated.items():
        program.label(player, f"player{key}")
        engine.add_player(player)
    return engine, seated


def expect_found(program: Program, engine: Remote, seated: dict[str, Remote], because: str) -> None:
    for key in ("9", "10", "31", "2", "1"):
        nobody = "" if key in seated else f'. No player has the id "{key}"'
        program.expect_call(engine, "get_player", key, gives=seated.get(key), because=because + nobody)


def expect_listed(program: Program, engine: Remote, seated: dict[str, Remote], because: str) -> None:
    listed = program.items(engine.get_all_players(), "get_all_players")
    assert sorted(map(id, listed)) == sorted(map(id, seated.values())), (
        f"{because}, so {program.spell('get_all_players')} should return "
        f"{program.show([seated[key] for key in sorted(seated)])}, but it returned {program.show(listed)}."
    )


def expect_sorted(program: Program, engine: Remote, seated: dict[str, Remote]) -> None:
    with program.quietly():  # An engine that sorts is not to blame for players that compare wrongly.
        listed = list(engine.get_all_players())
        own_order = program.excuse(lambda: all(not other < one for one, other in pairwise(listed))) is True
    ids = [key for one in listed for key, player in seated.items() if player is one]
    assert own_order or ids == sorted(ids), (
        f"{program.spell('get_all_players')} should be sorted by id as strings: {program.show(sorted(ids))}. "
        f"But the order was {program.show(ids)}."
    )


def expect_bet(program: Program, has: int, amount: int, through_the_engine: bool) -> None:
    program.restart()
    ada = program.new("SimplePlayer", "1", "Ada", 100)
    if has != 100 and (program.excuse(ada.set_points, has) or ada.get_points() != has):
        return  # That is for `players` to judge.
    call = (program.new("GameEngineImpl"), "place_bet", ada) if through_the_engine else (ada, "set_bet")
    if through_the_engine:
        call[0].add_player(ada)
    allowed, because = 0 < amount <= has, f"A player with {has} points bet {amount}"
    program.expect_call(*call, amount, gives=allowed, because=because)
    program.expect_call(ada, "get_bet", gives=amount if allowed else 0, because=because)
