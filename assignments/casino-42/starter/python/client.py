"""Plays one round, so that you can watch your classes work. Change it as you like: it is not marked."""

import logging

from model import GameEngineImpl, SimplePlayer
from view import GameEngineCallbackImpl

DELAY = 100


def main() -> None:
    logging.basicConfig(level=logging.DEBUG, format="%(message)s")
    engine = GameEngineImpl()
    engine.add_game_engine_callback(GameEngineCallbackImpl())
    engine.add_player(SimplePlayer("1", "Ada", 1000))
    engine.add_player(SimplePlayer("2", "Ben", 500))

    for player in engine.get_all_players():
        engine.place_bet(player, 100)
        engine.deal_player(player, DELAY)
    engine.deal_house(DELAY)


if __name__ == "__main__":
    main()
