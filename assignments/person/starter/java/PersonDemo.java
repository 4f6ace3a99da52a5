public class PersonDemo {
    public static void main(String[] args) {
        // TODO: make two people, change them, and print the three lines.
    }
}
