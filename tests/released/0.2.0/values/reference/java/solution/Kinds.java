import java.math.BigInteger;
import java.util.*;

public class Kinds {
    public record Point(int x, int y) {}
    public enum Suit { HEARTS }

    public static Object nothing() { return null; }
    public static boolean truth() { return true; }
    public static BigInteger huge() { return BigInteger.TWO.pow(70); }
    public static double third() { return 1.0 / 3; }
    public static double notANumber() { return Double.NaN; }
    public static double endless() { return Double.NEGATIVE_INFINITY; }
    public static String text() { return "Pe\u00f1a\n\u4e2d"; }
    public static byte[] raw() { return new byte[] {1, 2}; }
    public static char[] pair() { return new char[] {'1', 'a'}; }
    public static Set<String> letters() { return new HashSet<>(List.of("b", "a")); }
    public static Map<Integer, String> table() { return Map.of(1, "one", 2, "two"); }
    public static Map<String, List<double[]>> nested() { return Map.of("a", List.of(new double[] {1, 2.5})); }
    public static Iterator<Integer> squares() { return List.of(0, 1, 4).iterator(); }
    public static Point point(int x, int y) { return new Point(x, y); }
    public static Suit suit() { return Suit.HEARTS; }
    public static void grow(List<Integer> items) { items.add(0); }
    public static int refuse(int number) { throw new IllegalArgumentException("negative"); }
    public static void greet(String name) { System.out.println("Hello, " + name); }
    public static int total(int[] items) { return Arrays.stream(items).sum(); }
}
