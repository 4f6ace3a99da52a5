from .game_engine import GameEngine
from .player import Player
from .playing_card import PlayingCard

__all__ = ["GameEngine", "Player", "PlayingCard"]
