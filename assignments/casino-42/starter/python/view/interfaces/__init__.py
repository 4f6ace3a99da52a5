from .game_engine_callback import GameEngineCallback

__all__ = ["GameEngineCallback"]
