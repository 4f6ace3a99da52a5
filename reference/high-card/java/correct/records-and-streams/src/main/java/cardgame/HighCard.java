package cardgame;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

public class HighCard {
    private static String joined(IntPredicate wanted, IntFunction<String> text) {
        return IntStream.range(0, 4).filter(wanted).mapToObj(text).collect(Collectors.joining(", "));
    }

    public static void main(String[] args) {
        List<Player> players = Stream.of("North", "East", "South", "West").map(Player::new).toList();
        CardGame game = new CardGame(players.toArray(Player[]::new));
        for (int round = 1; !game.isGameOver(); round++) {
            int[] before = IntStream.range(0, 4).map(game::getScore).toArray();
            List<Card> cards = players.stream().map(Player::playCard).toList();
            IntStream.range(0, 4).forEach(no -> game.playTurn(players.get(no), cards.get(no)));
            System.out.println("Round " + round + ": " + joined(no -> true, no -> game.getName(no) + " " + cards.get(no)));
            System.out.println("Point to: " + joined(no -> game.getScore(no) > before[no], game::getName));
        }
        System.out.println("Scores: " + joined(no -> true, no -> game.getName(no) + " " + game.getScore(no)));
        System.out.println("Winner: " + joined(no -> game.getWinners().contains(players.get(no)), game::getName));
    }
}
