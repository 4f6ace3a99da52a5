import java.util.Arrays;

public class ScoreCard {
    int[] scores;

    public ScoreCard(int players) { scores = new int[players]; }
    public int getScore(int playerNo) { return playerNo < 0 || playerNo >= scores.length ? -1 : scores[playerNo]; }
    public void update(int playerNo, int amount) { scores[playerNo] += amount; }

    public int[] getWinners() {
        int[] found = new int[scores.length];
        int count = 0, best = 0;
        for (int i = 0; i < scores.length; i++) {
            if (scores[i] > best) {
                best = scores[i];
                count = 0;
            }
            if (scores[i] == best) found[count++] = i;
        }
        return Arrays.copyOf(found, count);
    }
}
