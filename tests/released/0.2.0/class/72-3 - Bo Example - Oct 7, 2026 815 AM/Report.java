import java.util.Arrays;
import java.util.Scanner;

public class Report {
    public static void main(String[] args) {
        System.out.print("Values: ");
        String[] words = new Scanner(System.in).nextLine().split(" ");
        System.out.println(Stats.mean(Arrays.stream(words).mapToInt(Integer::parseInt).toArray()));
    }
}
