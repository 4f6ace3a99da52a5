public class HighCard {
    public static void main(String[] args) {
        Player[] p = {new Player("North"), new Player("East"), new Player("South"), new Player("West")};
        CardGame game = new CardGame(p[0], p[1], p[2], p[3]);
        do {
            Player next = p[game.getTurnOfPlayerNo()];
            game.playTurn(next, next.playCard());
        } while (!game.isGameOver());
        System.out.printf("Scores: North %d, East %d, South %d, West %d%n",
                game.getScore(0), game.getScore(1), game.getScore(2), game.getScore(3));
        String before = "Winner: ";
        for (Player winner : game.getWinners()) {
            System.out.print(before + winner.getName());
            before = ", ";
        }
        System.out.println();
    }
}
