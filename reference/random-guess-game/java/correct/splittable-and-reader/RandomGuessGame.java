import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Scanner;
import java.util.SplittableRandom;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess = new SplittableRandom().nextInt(1, 11);
    Scanner userInput = new Scanner(new BufferedReader(new InputStreamReader(System.in)));

    public void userGuessesNumber() {
        System.out.println(String.join("\n", "I'm thinking of a number between 1 and 10!", "Type in your guess!"));
        userGuess = Integer.parseInt(userInput.nextLine().trim());
    }

    public void computerChecksAnswer() {
        switch (Integer.signum(userGuess - numberToGuess)) {
            case 1 -> System.out.printf("Too High!%n");
            case -1 -> System.out.printf("Too Low!%n");
            default -> { }
        }
    }

    public void playGame() {
        for (boolean found = false; !found; found = userGuess == numberToGuess) {
            userGuessesNumber();
            computerChecksAnswer();
        }
        System.out.println("You got the Secret Number!\nGame Over!");
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
