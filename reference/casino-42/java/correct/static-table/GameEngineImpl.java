package model;

import java.util.*;
import model.interfaces.*;
import view.interfaces.*;

// One table for the whole program, with a new deck for every round. No lambdas here, not even p -> p.getBet().
public class GameEngineImpl implements GameEngine {
    private static final List<Player> players = new ArrayList<>();
    private static final Set<GameEngineCallback> callbacks = new LinkedHashSet<>();
    private static Deque<PlayingCard> deck;

    public void addPlayer(Player player) {
        players.remove(player);
        players.add(player);
    }

    public Player getPlayer(String id) {
        for (Player player : players) {
            if (player.getPlayerId().equals(id)) return player;
        }
        return null;
    }

    public boolean removePlayer(Player player) {
        return players.remove(player);
    }

    public Collection<Player> getAllPlayers() {
        return new TreeSet<>(players);
    }

    public boolean placeBet(Player player, int bet) {
        return players.contains(player) && player.setBet(bet);
    }

    public void dealPlayer(Player player, int delay) {
        if (delay < 0 || delay > 1000) throw new IllegalArgumentException("delay -> 0..1000");
        player.setResult(deal(Optional.of(player), 0, delay));
        for (GameEngineCallback callback : callbacks) callback.result(player, player.getResult(), this);
    }

    public void dealHouse(int delay) {
        if (delay < 0) throw new IllegalArgumentException("GameEngineImpl::dealHouse");
        int result = deal(Optional.empty(), 0, delay);
        for (Player player : players) applyWinLoss(player, result);
        for (GameEngineCallback callback : callbacks) callback.houseResult(result, this);
        for (Player player : players) player.resetBet();
        deck = null;
    }

    // Deals one card, and calls itself for the rest of the hand.
    private int deal(Optional<Player> player, int total, int delay) {
        if (deck == null || deck.isEmpty()) deck = getShuffledHalfDeck();
        PlayingCard card = deck.pollLast();
        int next = total + card.getScore();
        for (GameEngineCallback callback : callbacks) {
            if (player.isPresent() && next > BUST_LEVEL) callback.bustCard(player.get(), card, this);
            else if (player.isPresent()) callback.nextCard(player.get(), card, this);
            else if (next > BUST_LEVEL) callback.houseBustCard(card, this);
            else callback.nextHouseCard(card, this);
        }
        if (next >= BUST_LEVEL) return next == BUST_LEVEL ? next : total;
        try {
            Thread.sleep(delay);
        } catch (InterruptedException e) {
            e.printStackTrace();
        }
        return deal(player, next, delay);
    }

    public void applyWinLoss(Player player, int houseResult) {
        if (player.getResult() == houseResult) return;
        player.setPoints(player.getPoints() + (player.getResult() > houseResult ? player.getBet() : -player.getBet()));
    }

    public void addGameEngineCallback(GameEngineCallback callback) {
        callbacks.add(callback);
    }

    public boolean removeGameEngineCallback(GameEngineCallback callback) {
        return callbacks.remove(callback);
    }

    public Deque<PlayingCard> getShuffledHalfDeck() {
        LinkedList<PlayingCard> cards = new LinkedList<>();
        for (PlayingCard.Value value : PlayingCard.Value.values()) {
            for (PlayingCard.Suit suit : PlayingCard.Suit.values()) cards.add(new PlayingCardImpl(suit, value));
        }
        Collections.shuffle(cards, new Random(System.nanoTime()));
        return cards;
    }
}
