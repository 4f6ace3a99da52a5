package cardgame;

import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

public class ScoreCard {
    private final Map<Integer, Integer> scores = new HashMap<>();

    public ScoreCard(int players) { IntStream.range(0, players).forEach(no -> scores.put(no, 0)); }
    public int getScore(int playerNo) { return scores.getOrDefault(playerNo, 0); }
    public void update(int playerNo, int amount) { scores.merge(playerNo, amount, Integer::sum); }

    public Set<Integer> getWinners() {
        int top = Collections.max(scores.values());
        return scores.keySet().stream().filter(no -> getScore(no) == top).collect(Collectors.toSet());
    }
}
