public class Marks {
    public static int countPasses(int[] marks) {
        return -1;
    }
}
