import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Scanner;

public class RandomGuessGame {
    private static final String PROMPT = "I'm thinking of a number between 1 and 10!\nType in your guess!";
    private static final String ENDING = "You got the Secret Number!" + '\n' + "Game Over!";

    int userGuess;
    int numberToGuess = draw();
    Scanner userInput = new Scanner(System.in);

    private static int draw() {
        List<Integer> numbers = new ArrayList<>(List.of(1, 2, 3, 4, 5, 6, 7, 8, 9, 10));
        Collections.shuffle(numbers);
        return numbers.get(0);
    }

    public void userGuessesNumber() {
        System.out.println(PROMPT);
        userGuess = userInput.nextInt();
    }

    public void computerChecksAnswer() {
        switch (Integer.signum(userGuess - numberToGuess)) {
            case 1 -> System.out.printf("Too High!%n");
            case -1 -> System.out.printf("Too Low!%n");
            default -> { }
        }
    }

    public void playGame() {
        do {
            userGuessesNumber();
            computerChecksAnswer();
        } while (userGuess != numberToGuess);
        System.out.println(ENDING);
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
