package cardgame;

/** Plays one whole game, and prints it. */
public class HighCard {
    public static void main(String[] args) {
        // TODO: play a game for North, East, South and West.
    }
}
