import java.util.Scanner;

public class RandomGuessGame {
    // TODO: declare the three fields.

    // TODO: write userGuessesNumber, computerChecksAnswer and playGame.

    public static void main(String[] args) {
        // TODO: make a RandomGuessGame, and play it.
    }
}
