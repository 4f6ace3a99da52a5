package cardgame;

/** The rules of the game. */
public class CardGame {
    // TODO: the constructor, and the methods that the handout lists.
}
