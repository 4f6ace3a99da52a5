package cardgame;

import java.util.ArrayList;
import java.util.List;

/** One game at a time, with static state. It keeps the leaders of a round up to date as the cards come. */
public class CardGame {
    private static final List<Integer> LEADERS = new ArrayList<>();
    private static Player[] players;
    private static ScoreCard scores;
    private static Card best;
    private static int round, turn;

    public CardGame(Player p1, Player p2, Player p3, Player p4) {
        players = new Player[] {p1, p2, p3, p4};
        initGame();
    }

    public static void initGame() {
        Cards pack = new Cards(true);
        pack.shuffle();
        for (Player player : players) {
            while (player.playCard() != null) continue;
            for (int i = 0; i < 13; i++) player.add(pack.getTopCard());
        }
        scores = new ScoreCard(4);
        round = turn = 0;
    }

    public boolean playTurn(Player player, Card card) {
        if (isGameOver() || !isTurnOf(player)) return false;
        if (turn == 0 || card.compareTo(best) > 0) {
            best = card;
            LEADERS.clear();
        }
        if (card.equals(best)) LEADERS.add(turn);
        turn = (turn + 1) % 4;
        if (turn == 0) updateScores();
        return true;
    }

    private void updateScores() {
        for (int no : LEADERS) scores.update(no, 1);
        round++;
    }

    public boolean isTurnOf(Player player) { return players[turn] == player; }
    public boolean isGameOver() { return round > 12; }
    public int getScore(int playerNo) { return scores.getScore(playerNo); }
    public String getName(int playerNo) { return players[playerNo].getName(); }
    public int getRoundNo() { return round; }
    public int getTurnOfPlayerNo() { return turn; }

    public ArrayList<Player> getWinners() {
        ArrayList<Player> winners = new ArrayList<>();
        for (int no : scores.getWinners()) winners.add(players[no]);
        return winners;
    }
}
