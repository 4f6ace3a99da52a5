import java.util.Scanner;

/** Picks a number from 1 to 10, and has the user guess until it is found. */
public class RandomGuessGame {
    int userGuess;
    int numberToGuess = (int) (Math.random() * 10) + 1;
    Scanner userInput = new Scanner(System.in);

    public void userGuessesNumber() {
        System.out.println("I'm thinking of a number between 1 and 10!\nType in your guess!");
        userGuess = userInput.nextInt();
    }

    public void computerChecksAnswer() {
        if (userGuess > numberToGuess) {
            System.out.println("Too High!");
        } else if (userGuess < numberToGuess) {
            System.out.println("Too Low!");
        }
    }

    public void playGame() {
        while (userGuess != numberToGuess) {
            userGuessesNumber();
            computerChecksAnswer();
        }
        System.out.println("You got the Secret Number!\nGame Over!");
    }

    public static void main(String[] args) {
        RandomGuessGame game = new RandomGuessGame();
        game.playGame();
    }
}
