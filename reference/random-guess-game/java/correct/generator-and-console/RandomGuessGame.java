import java.util.Scanner;
import java.util.random.RandomGenerator;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess = RandomGenerator.getDefault().nextInt(10) + 1;
    Scanner userInput = new Scanner(System.console().reader());

    public void userGuessesNumber() {
        System.console().printf("I'm thinking of a number between 1 and 10!%nType in your guess!%n");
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
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
