import java.util.*;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess = new Random().nextInt(1, 11);
    Scanner userInput = new Scanner(System.in);

    public void userGuessesNumber() {
        System.out.print("""
                I'm thinking of a number between 1 and 10!
                Type in your guess!
                """);
        while (!userInput.hasNextInt()) {
            userInput.next();
        }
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
        System.out.println("""
                You got the Secret Number!
                Game Over!""");
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
