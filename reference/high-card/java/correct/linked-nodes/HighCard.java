import cardgame.*;

/** A client outside the package of the classes. */
public class HighCard {
    static final StringBuilder TEXT = new StringBuilder();

    public static void main(String[] args) {
        Player[] all = {new Player("North"), new Player("East"), new Player("South"), new Player("West")};
        CardGame game = new CardGame(all[0], all[1], all[2], all[3]);
        play(game, all);
        for (int no = 0; no < 4; no++) {
            TEXT.append(no == 0 ? "Scores: " : ", ").append(game.getName(no)).append(' ').append(game.getScore(no));
        }
        for (Player winner : game.getWinners()) {
            TEXT.append(winner == game.getWinners().get(0) ? "\nWinner: " : ", ").append(winner.getName());
        }
        System.out.println(TEXT);
    }

    static void play(CardGame game, Player[] all) {
        if (game.isGameOver()) return;
        int[] before = new int[4];
        TEXT.append("Round ").append(game.getRoundNo() + 1);
        for (int no = 0; no < 4; no++) {
            before[no] = game.getScore(no);
            Card card = all[no].playCard();
            TEXT.append(no == 0 ? ": " : ", ").append(all[no].getName()).append(' ').append(card);
            game.playTurn(all[no], card);
        }
        String gap = "\nPoint to: ";
        for (int no = 0; no < 4; no++) {
            if (game.getScore(no) != before[no]) {
                TEXT.append(gap).append(all[no].getName());
                gap = ", ";
            }
        }
        TEXT.append('\n');
        play(game, all);
    }
}
