import java.util.Scanner;

public class Teller {
    public static void main(String[] args) {
        Scanner keyboard = new Scanner(System.in);
        Account account = new Account();
        while (true) {
            System.out.println("Balance: " + Money.formatCents(account.getBalance()));
            String command = keyboard.next();
            if (command.equals("quit")) {
                break;
            }
            try {
                if (command.equals("deposit")) {
                    account.deposit(keyboard.nextInt());
                } else {
                    account.withdraw(keyboard.nextInt());
                }
            } catch (IllegalArgumentException refusal) {
                System.out.println("The amount must be above zero.");
            } catch (IllegalStateException refusal) {
                System.out.println("There is not enough money.");
            }
        }
        System.out.println("Goodbye.");
    }
}
