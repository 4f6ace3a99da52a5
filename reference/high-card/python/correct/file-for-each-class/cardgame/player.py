from cardgame.cards import Cards


class Player:
    def __init__(self, name):
        self.__name = name
        self.__hand = Cards(False)

    def get_name(self):
        return self.__name

    def add(self, card):
        self.__hand.add_top_card(card)

    def play_card(self):
        return self.__hand.get_top_card()
