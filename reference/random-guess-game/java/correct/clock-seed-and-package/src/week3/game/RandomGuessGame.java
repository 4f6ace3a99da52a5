package week3.game;

import java.util.Random;
import java.util.Scanner;

public class RandomGuessGame {
    int userGuess;
    int numberToGuess = new Random(System.currentTimeMillis()).nextInt(10) + 1;
    Scanner userInput = new Scanner(System.in);

    public void userGuessesNumber() {
        System.out.println("I'm thinking of a number between 1 and 10!\nType in your guess!");
        userGuess = new Integer(userInput.next());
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
        System.out.println("You got the Secret Number!\nGame Over!");
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
