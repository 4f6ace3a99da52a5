package cardgame;

import java.util.Arrays;
import java.util.stream.IntStream;

public class ScoreCard {
    private final long[] scores;

    public ScoreCard(int players) { scores = new long[players]; }
    public int getScore(int playerNo) { return (int) scores[playerNo]; }
    public void update(int playerNo, int amount) { scores[playerNo] += amount; }

    public Integer[] getWinners() {
        long top = Arrays.stream(scores).max().getAsLong();
        return IntStream.range(0, scores.length).filter(no -> scores[no] == top).boxed().toArray(Integer[]::new);
    }
}
