import java.util.Scanner;

public class RandomGuessGame {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        int secret = (int) (Math.random() * 10) + 1;
        int guess = 0;
        while (guess != secret) {
            System.out.println("I'm thinking of a number between 1 and 10!\nType in your guess!");
            guess = keyboard.nextInt();
            if (guess != secret) {
                System.out.println(guess > secret ? "Too High!" : "Too Low!");
            }
        }
        System.out.println("You got the Secret Number!\nGame Over!");
    }
}
