class Card:
    FACES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
    SUITS = ("Hearts", "Diamonds", "Spades", "Clubs")

    def __init__(self, card_no):
        self.suit, self.face = divmod(card_no, 13)

    def get_face_value(self):
        return self.face

    def get_suit(self):
        return self.suit

    def __eq__(self, other):
        return self.face == other.face

    def __gt__(self, other):
        return self.face > other.face

    def __str__(self):
        return self.FACES[self.face] + " of " + self.SUITS[self.suit]
