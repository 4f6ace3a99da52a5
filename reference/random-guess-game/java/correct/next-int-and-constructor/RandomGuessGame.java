import java.util.Random;
import java.util.Scanner;

public class RandomGuessGame {
    private int userGuess;
    private final int numberToGuess;
    private final Scanner userInput;

    public RandomGuessGame() {
        numberToGuess = new Random().nextInt(10) + 1;
        userInput = new Scanner(System.in);
    }

    public void userGuessesNumber() {
        System.out.print("I'm thinking of a number between 1 and 10!\nType in your guess!");
        userGuess = userInput.nextInt();
    }

    public void computerChecksAnswer() {
        if (userGuess != numberToGuess) {
            System.out.print(numberToGuess < userGuess ? "Too High!\n" : "Too Low!\n");
        }
    }

    public void playGame() {
        do {
            userGuessesNumber();
            computerChecksAnswer();
        } while (userGuess != numberToGuess);
        System.out.print("You got the Secret Number!\nGame Over!");
        userInput.close();
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
