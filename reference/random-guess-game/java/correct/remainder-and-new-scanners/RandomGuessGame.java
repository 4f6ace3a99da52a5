import java.util.Random;
import java.util.Scanner;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess = Math.abs(new Random().nextInt()) % 10 + 1;
    Scanner userInput = new Scanner(System.in);

    public void userGuessesNumber() {
        System.out.println("I'm thinking of a number between 1 and 10!\nType in your guess!");
        userInput = new Scanner(System.in);
        userGuess = userInput.nextInt();
    }

    public void computerChecksAnswer() {
        if (userGuess > numberToGuess) System.out.println("Too High!");
        if (userGuess < numberToGuess) System.out.println("Too Low!");
    }

    public void playGame() {
        while (true) {
            userGuessesNumber();
            computerChecksAnswer();
            if (userGuess == numberToGuess) {
                break;
            }
        }
        System.out.println("You got the Secret Number!\nGame Over!");
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
