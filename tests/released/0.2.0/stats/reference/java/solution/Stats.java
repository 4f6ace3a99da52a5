import java.util.Arrays;

public class Stats {
    public static double mean(int[] values) {
        return Arrays.stream(values).average().orElse(0);
    }

    public static int[] ends(int[] values) {
        return new int[] {Arrays.stream(values).min().getAsInt(), Arrays.stream(values).max().getAsInt()};
    }
}
