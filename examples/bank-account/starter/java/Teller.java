public class Teller {
    public static void main(String[] args) {
    }
}
