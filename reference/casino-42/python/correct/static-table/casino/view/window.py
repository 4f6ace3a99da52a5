import tkinter


class TableWindow(tkinter.Tk):
    def __init__(self, engine):
        super().__init__()
        self.deal = tkinter.Button(self, text="Deal the house", command=lambda: engine.deal_house(100))
