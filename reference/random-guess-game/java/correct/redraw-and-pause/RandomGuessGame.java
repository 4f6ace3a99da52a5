import java.util.Scanner;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess;
    Scanner userInput = new Scanner(System.in);

    RandomGuessGame() {
        while (numberToGuess == 0) {
            numberToGuess = (int) (Math.random() * 11);
        }
    }

    private void takeTurn() {
        userGuessesNumber();
        computerChecksAnswer();
    }

    public void userGuessesNumber() {
        System.out.println("I'm thinking of a number between 1 and 10!\nType in your guess!");
        userGuess = userInput.nextInt();
    }

    public void computerChecksAnswer() {
        if (userGuess > numberToGuess) System.out.println("Too High!");
        if (userGuess < numberToGuess) System.out.println("Too Low!");
    }

    public void playGame() throws InterruptedException {
        do {
            takeTurn();
            Thread.sleep(1500);
        } while (userGuess != numberToGuess);
        System.out.println("You got the Secret Number!\nGame Over!");
    }

    public static void main(String[] args) throws InterruptedException {
        new RandomGuessGame().playGame();
    }
}
