import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.*;
import java.util.concurrent.ThreadLocalRandom;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Touches what coursework commonly does, so that those classes of the JDK go into the shared archives. */
public class Warmup implements Comparable<Warmup> {
    enum Colour { RED, GREEN }

    public interface Listener {
        void hear(Colour colour);
    }

    record Pair(int left, String right) {}

    private final List<Integer> numbers = new ArrayList<>(List.of(3, 1, 2));
    private int count;
    private double share;

    @Override
    public int compareTo(Warmup other) {
        return Integer.compare(numbers.size(), other.numbers.size());
    }

    public Deque<Integer> tell(Listener listener) throws InterruptedException {
        for (Colour colour : EnumSet.allOf(Colour.class)) {
            switch (colour) {
                case RED -> listener.hear(colour);
                default -> Thread.sleep(1);
            }
        }
        Collections.shuffle(numbers);
        Logger.getLogger("warmup").log(Level.INFO, "{0} and {1}", new Object[] {1, new Pair(2, "two")});
        Map<String, Integer> sorted = new TreeMap<>(Map.of("one", 1));
        numbers.addAll(Collections.unmodifiableCollection(sorted.values()));
        return new ArrayDeque<>(new LinkedList<>(new TreeSet<>(new LinkedHashSet<>(numbers))));
    }

    private static int loopsAndStreams(String text) {
        int left = text.matches("^[a-z]+$") ? 2 : (int) Math.floor(2.5);
        do {
            left -= left % 2 == 0 && left <= 2 || text.isEmpty() ? 1 : left;
        } while (left != 0);
        List<Integer> all = IntStream.range(0, 3).mapToObj(n -> n).toList();
        all.stream().collect(Collectors.groupingBy(n -> n, Collectors.counting())).values().stream().forEach(n -> {});
        return all.stream().collect(Collectors.toCollection(ArrayList::new)).stream().toArray(Integer[]::new).length
                + all.stream().collect(Collectors.toList()).stream().mapToInt(n -> n).sum()
                + IntStream.of(all.stream().mapToInt(n -> n).toArray()).max().orElse(0);
    }

    public static void main(String[] arguments) throws Exception {
        Scanner scanner = new Scanner(System.in);
        int total = (int) scanner.nextDouble() + Integer.parseInt(scanner.next().trim()) + scanner.nextInt();
        total += new BufferedReader(new InputStreamReader(System.in)).readLine().split("\\s+").length;
        total += new Random().ints(1, 11).findFirst().getAsInt() + ThreadLocalRandom.current().nextInt(3);
        total += new java.security.SecureRandom().nextInt(3) + System.console().readLine().length();
        String joined = new Warmup().numbers.stream().sorted(Comparator.comparing(n -> -n))
                .filter(n -> n > 0).map(String::valueOf).collect(Collectors.joining(", "));
        System.out.printf("%d %s %.2f%n", total + loopsAndStreams(joined), joined, Math.random());
        scanner.close();
        System.exit(0);
    }
}
