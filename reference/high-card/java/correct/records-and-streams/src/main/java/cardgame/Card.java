package cardgame;

public record Card(int faceValue, int suit) {
    private enum Suit { Hearts, Diamonds, Spades, Clubs }

    public Card(int cardNo) {
        this(cardNo % 13, cardNo / 13);
    }

    public int getFaceValue() { return faceValue; }
    public int getSuit() { return suit; }

    @Override
    public String toString() {
        return "%s of %s".formatted("A 2 3 4 5 6 7 8 9 10 J Q K".split(" ")[faceValue], Suit.values()[suit]);
    }
}
