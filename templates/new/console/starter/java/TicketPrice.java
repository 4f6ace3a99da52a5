public class TicketPrice {
    public static void main(String[] args) {
        // Ask for a name and an age, and print the price.
    }
}
