from model.interfaces import Player


class SimplePlayer(Player):
    # Add __eq__, __hash__, __lt__ and __str__.

    def __init__(self, player_id: str, name: str, points: int) -> None:
        pass

    def get_player_id(self) -> str:
        raise NotImplementedError("get_player_id is not written yet")

    def get_player_name(self) -> str:
        raise NotImplementedError("get_player_name is not written yet")

    def set_player_name(self, player_name: str) -> None:
        raise NotImplementedError("set_player_name is not written yet")

    def get_points(self) -> int:
        raise NotImplementedError("get_points is not written yet")

    def set_points(self, points: int) -> None:
        raise NotImplementedError("set_points is not written yet")

    def set_bet(self, bet: int) -> bool:
        raise NotImplementedError("set_bet is not written yet")

    def get_bet(self) -> int:
        raise NotImplementedError("get_bet is not written yet")

    def reset_bet(self) -> None:
        raise NotImplementedError("reset_bet is not written yet")

    def get_result(self) -> int:
        raise NotImplementedError("get_result is not written yet")

    def set_result(self, result: int) -> None:
        raise NotImplementedError("set_result is not written yet")
