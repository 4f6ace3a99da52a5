import java.util.Scanner;
import java.util.concurrent.ThreadLocalRandom;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess = ThreadLocalRandom.current().nextInt(1, 11);
    Scanner userInput = new Scanner(System.in);

    public void userGuessesNumber() {
        System.out.println("I'm thinking of a number between 1 and 10!" + System.lineSeparator() + "Type in your guess!");
        userGuess = Integer.parseInt(userInput.nextLine().trim());
    }

    public void computerChecksAnswer() {
        if (userGuess != numberToGuess) {
            System.out.print(numberToGuess < userGuess ? "Too High!\n" : "Too Low!\n");
        }
    }

    public void playGame() {
        userGuessesNumber();
        computerChecksAnswer();
        if (userGuess != numberToGuess) {
            playGame();
            return;
        }
        System.out.println("You got the Secret Number!" + System.lineSeparator() + "Game Over!");
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
