from .cards import Card, Cards
from .game import CardGame, Player, ScoreCard

__all__ = ["Card", "CardGame", "Cards", "Player", "ScoreCard"]
