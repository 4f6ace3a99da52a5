import java.security.SecureRandom;
import java.util.Scanner;

public class RandomGuessGame {
    static int userGuess;
    static final int numberToGuess = 1 + new SecureRandom().nextInt(10);
    static final Scanner userInput = new Scanner(System.in);

    public void userGuessesNumber() {
        System.out.println("I'm thinking of a number between 1 and 10!\nType in your guess!");
        userGuess = userInput.nextInt();
    }

    public void computerChecksAnswer() {
        if (userGuess > numberToGuess) System.out.println("Too High!");
        if (userGuess < numberToGuess) System.out.println("Too Low!");
    }

    public void playGame() {
        do {
            userGuessesNumber();
            computerChecksAnswer();
        } while (userGuess != numberToGuess);
        System.out.println("You got the Secret Number!\nGame Over!");
        System.exit(0);
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
