public class Money {
    public static String formatCents(int cents) {
        return String.format("$%,d.%02d", cents / 100, cents % 100);
    }
}
