package cardgame;

import java.security.SecureRandom;
import java.util.*;

/** Every class in one file, outside its package's folder. Each player keeps their own pile. */
public class HighCard {
    public static void main(String[] args) throws InterruptedException {
        Player[] seats = {new Player("North"), new Player("East"), new Player("South"), new Player("West")};
        CardGame game = new CardGame(seats[0], seats[1], seats[2], seats[3]);
        for (int round = 1; round <= 13; round++) {
            StringJoiner line = new StringJoiner(", ", "Round " + round + ": ", " ");
            for (Player player : seats) {
                game.playTurn(player, player.playCard());
                line.add(player + " " + player.pile.peek());
            }
            System.out.println(line);
            System.out.println("Point to: " + names(game.lastScorers));
            Thread.sleep(1000);
        }
        StringJoiner scores = new StringJoiner(", ", "Scores: ", "");
        for (int no = 0; no < 4; no++) {
            scores.add(game.getName(no) + " " + game.getScore(no));
        }
        System.out.println(scores);
        List<Player> winners = new ArrayList<>(game.getWinners());
        Collections.reverse(winners);
        System.out.print("Winner: " + names(winners));
        System.exit(0);
    }

    private static String names(List<Player> players) {
        return players.toString().replace("[", "").replace("]", "");
    }
}

class Card {
    private static final List<String> FACES = List.of("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K");
    private final byte face, suit;

    Card(int cardNo) { this(cardNo % 13, cardNo / 13); }

    Card(int face, int suit) {
        if (face < 0 || face > 12 || suit < 0 || suit > 3) throw new IllegalArgumentException("No such card");
        this.face = (byte) face;
        this.suit = (byte) suit;
    }

    int getFaceValue() { return face; }
    int getSuit() { return suit; }

    public String toString() {
        return FACES.get(face) + " of " + switch (suit) {
            case 0 -> "Hearts";
            case 1 -> "Diamonds";
            case 2 -> "Spades";
            default -> "Clubs";
        };
    }
}

class Cards {
    private static final Random RANDOM = new SecureRandom();
    private final Stack<Card> stack = new Stack<>();

    Cards(boolean fullPack) {
        for (int no = 51; fullPack && no >= 0; no--) stack.push(new Card(no));
        shuffle();
    }

    Card getTopCard() { return stack.empty() ? null : stack.pop(); }
    Card peek() { return stack.peek(); }
    void addTopCard(Card card) { stack.push(Objects.requireNonNull(card)); }

    void shuffle() {
        List<Card> left = new ArrayList<>(stack);
        stack.clear();
        while (!left.isEmpty()) stack.push(left.remove(RANDOM.nextInt(left.size())));
    }
}

class Player {
    private final String name;
    Cards hand = new Cards(false), pile = new Cards(false);

    Player(String name) { this.name = name; }
    String getName() { return name; }
    void add(Card card) { hand.addTopCard(card); }
    Card playCard() { return hand.getTopCard(); }
    public String toString() { return name; }
}

class ScoreCard {
    private final List<Integer> scores;

    ScoreCard(int players) { scores = new ArrayList<>(Collections.nCopies(players, 0)); }
    Integer getScore(int playerNo) { return scores.get(playerNo); }
    void update(int playerNo, int amount) { scores.set(playerNo, scores.get(playerNo) + amount); }

    Deque<Integer> getWinners() {
        Deque<Integer> winners = new ArrayDeque<>();
        for (int no = 0; no < scores.size(); no++) {
            if (scores.get(no).equals(Collections.max(scores))) winners.push(no);
        }
        return winners;
    }
}

class CardGame {
    final List<Player> lastScorers = new ArrayList<>();
    private final List<Player> players;
    private final Deque<Player> waiting = new ArrayDeque<>();
    private ScoreCard scoreCard;
    private int roundsLeft;

    CardGame(Player p1, Player p2, Player p3, Player p4) {
        players = List.of(p1, p2, p3, p4);
        initGame();
    }

    void initGame() {
        Cards pack = new Cards(true);
        for (Player player : players) {
            player.hand = new Cards(false);
            player.pile = new Cards(false);
            for (int i = 0; i < 13; i++) player.add(pack.getTopCard());
        }
        waiting.clear();
        waiting.addAll(players);
        scoreCard = new ScoreCard(4);
        roundsLeft = 13;
    }

    boolean playTurn(Player player, Card card) {
        if (!isTurnOf(player)) {
            if (card != null) player.add(card); // A refused card goes back, so the player loses nothing.
            return false;
        }
        waiting.remove().pile.addTopCard(card);
        if (waiting.isEmpty()) {
            updateScores();
            if (--roundsLeft > 0) waiting.addAll(players);
        }
        return true;
    }

    private void updateScores() {
        lastScorers.clear();
        for (Player player : players) {
            int face = player.pile.peek().getFaceValue();
            if (players.stream().noneMatch(other -> other.pile.peek().getFaceValue() > face)) {
                lastScorers.add(player);
                scoreCard.update(players.indexOf(player), 1);
            }
        }
    }

    boolean isTurnOf(Player player) { return waiting.peek() == player; }
    boolean isGameOver() { return waiting.isEmpty(); }
    int getScore(int playerNo) { return scoreCard.getScore(playerNo); }
    String getName(int playerNo) { return players.get(playerNo).getName(); }
    int getRoundNo() { return 13 - roundsLeft; }
    int getTurnOfPlayerNo() { return players.indexOf(waiting.element()); }
    Collection<Player> getWinners() { return scoreCard.getWinners().stream().map(players::get).toList(); }
}
