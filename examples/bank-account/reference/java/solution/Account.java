public class Account {
    private int balance = 0;

    public int getBalance() {
        return balance;
    }

    public void deposit(int cents) {
        requirePositive(cents);
        balance += cents;
    }

    public void withdraw(int cents) {
        requirePositive(cents);
        if (cents > balance) {
            throw new IllegalStateException("The balance is too low");
        }
        balance -= cents;
    }

    private static void requirePositive(int cents) {
        if (cents <= 0) {
            throw new IllegalArgumentException("The amount must be above zero");
        }
    }
}
