from .game_engine_callback_impl import GameEngineCallbackImpl

__all__ = ["GameEngineCallbackImpl"]
