import java.io.PrintWriter;
import java.util.Random;
import java.util.Scanner;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess = new Random().ints(1, 11).findFirst().getAsInt();
    Scanner userInput = new Scanner(System.in);
    private final PrintWriter out = new PrintWriter(System.out);

    private void say(String text) {
        out.println(text);
        out.flush();
    }

    public void userGuessesNumber() {
        say("I'm thinking of a number between 1 and 10!\nType in your guess!");
        userGuess = userInput.nextInt();
    }

    public void computerChecksAnswer() {
        if (userGuess != numberToGuess) {
            say(userGuess > numberToGuess ? "Too High!" : "Too Low!");
        }
    }

    public void playGame() {
        do {
            userGuessesNumber();
            computerChecksAnswer();
        } while (userGuess != numberToGuess);
        say("You got the Secret Number!\nGame Over!");
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
