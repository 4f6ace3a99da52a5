from .game_engine_impl import GameEngineImpl
from .playing_card_impl import PlayingCardImpl
from .simple_player import SimplePlayer

__all__ = ["GameEngineImpl", "PlayingCardImpl", "SimplePlayer"]
