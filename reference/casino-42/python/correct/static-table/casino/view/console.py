import logging

from view.interfaces import GameEngineCallback


class GameEngineCallbackImpl(GameEngineCallback):
    def next_card(self, player, card, engine):
        logging.debug(f"Card Dealt to {player.get_player_name()} .. {card}")

    def bust_card(self, player, card, engine):
        logging.warning(f"Card Dealt to {player.get_player_name()} .. {card} ... YOU BUSTED!")

    def result(self, player, result, engine):
        logging.info(f"{player.get_player_name()}, final result={player.get_result()}")

    def next_house_card(self, card, engine):
        logging.debug(f"Card Dealt to House .. {card}")

    def house_bust_card(self, card, engine):
        logging.warning(f"Card Dealt to House .. {card} ... HOUSE BUSTED!")

    def house_result(self, result, engine):
        rows = "".join(f"{player}\n" for player in engine.get_all_players())
        logging.info(f"House, final result={result}\nFinal Player Results\n{rows}")
