public class Cart {
    public static int shipping(int cents) {
        return cents >= 5000 ? 0 : 499;
    }
}
