// The game prints each round as it is played, and counts turns instead of rounds.
public class CardGame {
    Player[] players;
    Card[] table = new Card[4];
    ScoreCard scoreCard;
    int turns;

    public CardGame(Player p1, Player p2, Player p3, Player p4) {
        players = new Player[] {p1, p2, p3, p4};
        initGame();
    }

    public void initGame() {
        for (Player player : players)
            while (player.playCard() != null) { }
        Cards pack = new Cards(true);
        pack.shuffle();
        for (int i = 0; i < 52; i++) players[i % 4].add(pack.getTopCard());
        scoreCard = new ScoreCard(4);
        turns = 0;
    }

    public boolean playTurn(Player player, Card card) {
        if (isGameOver() || !isTurnOf(player)) {
            System.out.println("It is not your turn, " + player.getName() + "!");
            return false;
        }
        System.out.print(turns % 4 == 0 ? "Round " + (getRoundNo() + 1) + ": " : ", ");
        System.out.print(player.getName() + " " + card);
        table[turns++ % 4] = card;
        if (turns % 4 == 0) updateScores();
        return true;
    }

    private void updateScores() {
        ScoreCard round = new ScoreCard(4);
        for (int i = 0; i < 4; i++) round.update(i, table[i].getFaceValue());
        String names = "";
        for (int i : round.getWinners()) {
            scoreCard.update(i, 1);
            names += ", " + getName(i);
        }
        System.out.println("\nPoint to: " + names.substring(2));
    }

    public boolean isTurnOf(Player player) { return player.getName().equals(getName(turns % 4)); }
    public boolean isGameOver() { return turns >= 52; }
    public int getScore(int playerNo) { return scoreCard.getScore(playerNo); }
    public String getName(int playerNo) { return players[playerNo].getName(); }
    public int getRoundNo() { return turns / 4; }
    public int getTurnOfPlayerNo() { return turns % 4; }

    public Player[] getWinners() {
        int[] numbers = scoreCard.getWinners();
        Player[] winners = new Player[numbers.length];
        for (int i = 0; i < numbers.length; i++) winners[i] = players[numbers[i]];
        return winners;
    }
}
