import java.nio.file.*;

public class Tally {
    public static void main(String[] args) throws Exception {
        Files.writeString(Path.of("out.txt"), Files.readAllLines(Path.of(args[0])).size() + "\n");
        System.out.println("Counted.");
        System.err.println("Only a few lines.");
        System.exit(3);
    }
}
