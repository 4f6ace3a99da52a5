public class Card {
    final String[] SUITS = {"Hearts", "Diamonds", "Spades", "Clubs"};
    int cardNo;

    public Card(int cardNo) { this.cardNo = cardNo; }
    public Card(int faceValue, int suit) { cardNo = suit * 13 + faceValue; }
    public int getFaceValue() { return cardNo % 13; }
    public int getSuit() { return cardNo / 13; }

    public String toString() {
        int face = getFaceValue();
        String name = face == 0 ? "A" : face < 10 ? "" + (face + 1) : "" + "JQK".charAt(face - 10);
        return name + " of " + SUITS[getSuit()];
    }
}
