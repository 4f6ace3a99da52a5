public class Cart {
    public static int shipping(int cents) {
        throw new UnsupportedOperationException("Write shipping.");
    }
}
