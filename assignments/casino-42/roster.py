"""The ways to see who is in a game. Each fails unless exactly the `seated` players are."""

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
