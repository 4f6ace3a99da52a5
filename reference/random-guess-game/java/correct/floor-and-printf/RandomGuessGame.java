import java.util.Scanner;

class RandomGuessGame {
    private int userGuess;
    private int numberToGuess = (int) Math.floor(Math.random() * 10 + 1);
    private Scanner userInput = new Scanner(System.in);

    public void userGuessesNumber() {
        System.out.printf("I'm thinking of a number between %d and %d!%nType in your guess!%n", 1, 10);
        userGuess = Integer.parseInt(userInput.nextLine().trim());
    }

    public void computerChecksAnswer() {
        switch (Integer.signum(userGuess - numberToGuess)) {
            case 1 -> System.out.printf("Too High!%n");
            case -1 -> System.out.printf("Too Low!%n");
            default -> { }
        }
    }

    public void playGame() {
        while (true) {
            userGuessesNumber();
            computerChecksAnswer();
            if (userGuess == numberToGuess) {
                break;
            }
        }
        System.out.printf("You got the Secret Number!%nGame Over!%n");
    }

    public static void main(String[] args) {
        new RandomGuessGame().playGame();
    }
}
