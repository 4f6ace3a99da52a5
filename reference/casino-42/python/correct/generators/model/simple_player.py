from model.interfaces import Player


class SimplePlayer(Player):
    def __init__(self, player_id: str, name: str, points: int) -> None:
        self.__id = player_id
        self._name = name
        self._points = points
        self._bet = 0
        self._result = 0

    def get_player_id(self) -> str:
        return self.__id

    def get_player_name(self) -> str:
        return self._name

    def set_player_name(self, player_name: str) -> None:
        self._name = player_name

    def get_points(self) -> int:
        return self._points

    def set_points(self, points: int) -> None:
        self._points = points

    def set_bet(self, bet: int) -> bool:
        if not 0 < bet <= self._points:
            return False
        self._bet = bet
        return True

    def get_bet(self) -> int:
        return self._bet

    def reset_bet(self) -> None:
        self._bet = 0

    def get_result(self) -> int:
        return self._result

    def set_result(self, result: int) -> None:
        self._result = result

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Player) and self.__id == other.get_player_id()

    def __hash__(self) -> int:
        return hash(self.__id)

    def __lt__(self, other: Player) -> bool:
        return self.__id < other.get_player_id()

    def __str__(self) -> str:
        return (
            f"Player: id={self.__id}, name={self._name}, bet={self._bet}, points={self._points}, "
            f"RESULT .. {self._result}"
        )
