class Lift:
    def __init__(self, top):
        pass

    def get_floor(self):
        pass

    def go_to(self, floor):
        pass
