public class Report {
    public static void main(String[] args) {
    }
}
