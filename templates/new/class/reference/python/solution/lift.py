class Lift:
    def __init__(self, top):
        self._top = top
        self._current = 0

    def get_floor(self):
        return self._current

    def go_to(self, floor):
        if floor < 0 or floor > self._top:
            raise ValueError(f"There is no floor {floor}")
        self._current = floor
