import java.io.File;
import java.util.Scanner;

public class Total {
    public static void main(String[] args) throws Exception {
        if (args.length != 1) {
            System.err.println("Usage: total FILE");
            System.exit(2);
        }
        if (!args[0].equals("-") && !new File(args[0]).exists()) {
            System.err.println("No such file: " + args[0]);
            System.exit(1);
        }
        Scanner rows = args[0].equals("-") ? new Scanner(System.in) : new Scanner(new File(args[0]));
        rows.nextLine();
        int total = 0;
        while (rows.hasNextLine()) {
            total += Integer.parseInt(rows.nextLine().split(",")[1]);
        }
        System.out.println("Total: " + total);
    }
}
