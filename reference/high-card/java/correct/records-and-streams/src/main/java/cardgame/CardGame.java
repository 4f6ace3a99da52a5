package cardgame;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Keeps every card that was played, and works out the round and the turn from them. */
public class CardGame {
    private final List<Player> players;
    private final List<Card> played = new ArrayList<>();
    private ScoreCard scores;

    public CardGame(Player... players) {
        this.players = List.of(players);
        initGame();
    }

    public final void initGame() {
        Cards pack = new Cards(true);
        pack.shuffle();
        players.forEach(player -> player.hand.clear());
        while (!pack.isEmpty()) {
            players.get(pack.size() % 4).add(pack.getTopCard());
        }
        played.clear();
        scores = new ScoreCard(4);
    }

    public boolean playTurn(Player player, Card card) {
        boolean allowed = !isGameOver() && isTurnOf(player);
        if (allowed && played.add(card) && getTurnOfPlayerNo() == 0) {
            updateScores();
        }
        return allowed;
    }

    private void updateScores() {
        List<Card> round = played.subList(played.size() - 4, played.size());
        int top = round.stream().mapToInt(Card::faceValue).max().orElseThrow();
        IntStream.range(0, 4).filter(no -> round.get(no).faceValue() == top).forEach(no -> scores.update(no, 1));
    }

    public boolean isTurnOf(Player player) { return players.indexOf(player) == getTurnOfPlayerNo(); }
    public boolean isGameOver() { return played.size() == 52; }
    public int getScore(int playerNo) { return scores.getScore(playerNo); }
    public String getName(int playerNo) { return players.get(playerNo).getName(); }
    public int getRoundNo() { return played.size() / 4; }
    public int getTurnOfPlayerNo() { return played.size() % 4; }

    public Set<Player> getWinners() {
        return scores.getWinners().stream().map(players::get).collect(Collectors.toCollection(LinkedHashSet::new));
    }
}
