package cardgame;

/** One playing card. */
public class Card {
    // TODO: two constructors, getFaceValue, getSuit and toString.
}
