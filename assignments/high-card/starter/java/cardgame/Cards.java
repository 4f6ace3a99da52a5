package cardgame;

/** A pack, a hand or a pile. */
public class Cards {
    // TODO: the constructor, getTopCard, addTopCard and shuffle.
}
