public class Account {
    public int getBalance() {
        return 0;
    }

    public void deposit(int cents) {
    }

    public void withdraw(int cents) {
    }
}
