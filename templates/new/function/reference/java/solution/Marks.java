public class Marks {
    public static int countPasses(int[] marks) {
        int passes = 0;
        for (int mark : marks) {
            if (mark >= 50) {
                passes += 1;
            }
        }
        return passes;
    }
}
