public class Money {
    public static String formatCents(int cents) {
        return "";
    }
}
