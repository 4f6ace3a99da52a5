import java.util.Scanner;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess = (int) Math.ceil(Math.random() * 10);
    Scanner userInput = new Scanner(System.in);

    public void userGuessesNumber() {
        System.out.println("I’m thinking of a number between 1 and 10! \nType in your guess!");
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
        System.out.println("You Got the Secret Number!\nGame Over!");
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
