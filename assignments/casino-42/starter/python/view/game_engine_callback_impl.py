from model.interfaces import GameEngine, Player, PlayingCard

from view.interfaces import GameEngineCallback


class GameEngineCallbackImpl(GameEngineCallback):
    # Write each message with the logging module.

    def next_card(self, player: Player, card: PlayingCard, engine: GameEngine) -> None:
        raise NotImplementedError("next_card is not written yet")

    def bust_card(self, player: Player, card: PlayingCard, engine: GameEngine) -> None:
        raise NotImplementedError("bust_card is not written yet")

    def result(self, player: Player, result: int, engine: GameEngine) -> None:
        raise NotImplementedError("result is not written yet")

    def next_house_card(self, card: PlayingCard, engine: GameEngine) -> None:
        raise NotImplementedError("next_house_card is not written yet")

    def house_bust_card(self, card: PlayingCard, engine: GameEngine) -> None:
        raise NotImplementedError("house_bust_card is not written yet")

    def house_result(self, result: int, engine: GameEngine) -> None:
        raise NotImplementedError("house_result is not written yet")
