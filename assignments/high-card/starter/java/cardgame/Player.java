package cardgame;

/** Someone with a name and a hand of cards. */
public class Player {
    // TODO: the constructor, getName, add and playCard.
}
