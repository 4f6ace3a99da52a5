public class Sorts {
    public static void sort(int[] values) {
        for (int i = 1; i < values.length; i++) {
            for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
                int held = values[j];
                values[j] = values[j - 1];
                values[j - 1] = held;
            }
        }
    }
}
