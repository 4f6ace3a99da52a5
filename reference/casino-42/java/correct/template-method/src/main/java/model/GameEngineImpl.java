package model;

import java.security.SecureRandom;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import model.interfaces.Player;
import model.interfaces.PlayingCard;
import view.interfaces.GameEngineCallback;

public class GameEngineImpl extends AbstractEngine {
    /** The only 28 cards there are. Every deck is these, in another order. */
    private static final List<PlayingCard> CARDS = new ArrayList<>();

    static {
        for (PlayingCard.Suit suit : PlayingCard.Suit.values()) {
            for (PlayingCard.Value value : PlayingCard.Value.values()) {
                CARDS.add(new PlayingCardImpl(suit, value));
            }
        }
    }

    private Iterator<PlayingCard> deck = Collections.emptyIterator();

    private enum Event { CARD, BUST, RESULT }

    public Deque<PlayingCard> getShuffledHalfDeck() {
        Collections.shuffle(CARDS, new SecureRandom());
        return new ArrayDeque<>(CARDS);
    }

    public void dealPlayer(Player player, int delay) {
        player.setResult(deal(player, delay, 1000));
        tell(Event.RESULT, player, null, player.getResult());
    }

    public void dealHouse(int delay) {
        int result = deal(null, delay, Integer.MAX_VALUE);
        for (Player player : getAllPlayers()) {
            if (player.getBet() > 0) {
                applyWinLoss(player, result);
            }
        }
        tell(Event.RESULT, null, null, result);
        for (Player player : getAllPlayers()) {
            player.resetBet();
        }
    }

    public void applyWinLoss(Player player, int houseResult) {
        int change = player.getResult() < houseResult ? -player.getBet() : player.getBet();
        if (player.getResult() != houseResult) {
            player.setPoints(player.getPoints() + change);
        }
    }

    /** Deals one hand, with a pause only between its cards. */
    private int deal(Player player, int delay, int longestDelay) {
        if (delay < 0 || delay > longestDelay) {
            throw new IllegalArgumentException("delay " + delay);
        }
        for (int total = 0; ; pause(delay)) {
            deck = deck.hasNext() ? deck : getShuffledHalfDeck().iterator();
            PlayingCard card = deck.next();
            total += card.getScore();
            tell(total > BUST_LEVEL ? Event.BUST : Event.CARD, player, card, 0);
            if (total >= BUST_LEVEL) {
                return total > BUST_LEVEL ? total - card.getScore() : total;
            }
        }
    }

    /** The null player is the house. */
    private void tell(Event event, Player player, PlayingCard card, int result) {
        for (GameEngineCallback callback : audience()) {
            if (player == null) {
                switch (event) {
                    case CARD -> callback.nextHouseCard(card, this);
                    case BUST -> callback.houseBustCard(card, this);
                    case RESULT -> callback.houseResult(result, this);
                }
            } else {
                switch (event) {
                    case CARD -> callback.nextCard(player, card, this);
                    case BUST -> callback.bustCard(player, card, this);
                    case RESULT -> callback.result(player, result, this);
                }
            }
        }
    }

    private static void pause(int delay) {
        try {
            Thread.sleep(delay, 0);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
