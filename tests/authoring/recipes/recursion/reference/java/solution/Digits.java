public class Digits {
    public static int digitSum(int n) {
        return n < 10 ? n : n % 10 + digitSum(n / 10);
    }

    public static void main(String[] args) {
        for (String word : args) {
            System.out.println(digitSum(Integer.parseInt(word)));
        }
    }
}
