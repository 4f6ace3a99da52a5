import logging

from model.interfaces import GameEngine, Player, PlayingCard

from view.interfaces import GameEngineCallback

logger = logging.getLogger(__name__)


class GameEngineCallbackImpl(GameEngineCallback):
    def next_card(self, player: Player, card: PlayingCard, engine: GameEngine) -> None:
        logger.info("Card Dealt to %s .. %s", player.get_player_name(), card)

    def bust_card(self, player: Player, card: PlayingCard, engine: GameEngine) -> None:
        logger.info("Card Dealt to %s .. %s ... YOU BUSTED!", player.get_player_name(), card)

    def result(self, player: Player, result: int, engine: GameEngine) -> None:
        logger.info("%s, final result=%d", player.get_player_name(), result)

    def next_house_card(self, card: PlayingCard, engine: GameEngine) -> None:
        logger.info("Card Dealt to House .. %s", card)

    def house_bust_card(self, card: PlayingCard, engine: GameEngine) -> None:
        logger.info("Card Dealt to House .. %s ... HOUSE BUSTED!", card)

    def house_result(self, result: int, engine: GameEngine) -> None:
        logger.info("House, final result=%d", result)
        logger.info("Final Player Results")
        for player in engine.get_all_players():
            logger.info("%s", player)
