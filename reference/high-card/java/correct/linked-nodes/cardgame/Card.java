package cardgame;

public class Card implements Comparable<Card> {
    private static final String[] SUITS = {"Hearts", "Diamonds", "Spades", "Clubs"};
    private final int number;

    public Card(int cardNo) { number = cardNo; }
    public Card(int faceValue, int suit) { this(13 * suit + faceValue); }
    public int getFaceValue() { return number % 13; }
    public int getSuit() { return number / 13; }
    public int compareTo(Card other) { return getFaceValue() - other.getFaceValue(); }
    public boolean equals(Object other) { return other instanceof Card card && compareTo(card) == 0; }
    public int hashCode() { return getFaceValue(); }

    public String toString() {
        return "A23456789TJQK".substring(getFaceValue(), getFaceValue() + 1).replace("T", "10") + " of " + SUITS[getSuit()];
    }
}
