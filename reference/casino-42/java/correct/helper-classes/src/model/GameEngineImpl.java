package model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import model.interfaces.GameEngine;
import model.interfaces.Player;
import model.interfaces.PlayingCard;
import view.interfaces.GameEngineCallback;

public class GameEngineImpl implements GameEngine {
    private final Map<String, Player> players = new HashMap<>();
    private final Collection<GameEngineCallback> callbacks = new ArrayList<>();
    private final Shoe shoe = new Shoe();

    @Override
    public void dealPlayer(Player player, int delay) {
        require(0 <= delay && delay <= 1000);
        Hand hand = new Hand(shoe);
        show(hand, player, delay);
        player.setResult(hand.result());
        // Each callback hears of the bust card and the result before the next does.
        for (GameEngineCallback callback : callbacks) {
            for (PlayingCard card : hand.cards()) {
                if (hand.busts(card)) {
                    callback.bustCard(player, card, this);
                }
            }
            callback.result(player, hand.result(), this);
        }
    }

    @Override
    public void dealHouse(int delay) {
        require(0 <= delay);
        Hand hand = new Hand(shoe);
        show(hand, null, delay);
        for (Player player : getAllPlayers()) {
            applyWinLoss(player, hand.result());
        }
        for (GameEngineCallback callback : callbacks) {
            callback.houseResult(hand.result(), this);
        }
        for (Player player : getAllPlayers()) {
            player.resetBet();
        }
    }

    /** Turns the cards over one by one. The house is the null player. */
    private void show(Hand hand, Player player, int delay) {
        for (PlayingCard card : hand.cards()) {
            for (GameEngineCallback callback : callbacks) {
                if (player == null && hand.busts(card)) {
                    callback.houseBustCard(card, this);
                } else if (player == null) {
                    callback.nextHouseCard(card, this);
                } else if (!hand.busts(card)) {
                    callback.nextCard(player, card, this);
                }
            }
            try {
                Thread.sleep(delay);
            } catch (InterruptedException interrupted) {
                throw new IllegalStateException(interrupted);
            }
        }
    }

    private static void require(boolean delayIsAllowed) {
        if (!delayIsAllowed) {
            throw new IllegalArgumentException();
        }
    }

    @Override
    public void applyWinLoss(Player player, int houseResult) {
        player.setPoints(player.getPoints() + Integer.compare(player.getResult(), houseResult) * player.getBet());
    }

    @Override
    public void addPlayer(Player player) {
        players.put(player.getPlayerId(), player);
    }

    @Override
    public Player getPlayer(String id) {
        return players.getOrDefault(id, null);
    }

    @Override
    public boolean removePlayer(Player player) {
        return players.values().remove(player);
    }

    @Override
    public Collection<Player> getAllPlayers() {
        List<Player> sorted = new ArrayList<>(players.values());
        Collections.sort(sorted);
        return List.copyOf(sorted);
    }

    @Override
    public boolean placeBet(Player player, int bet) {
        return player.setBet(bet);
    }

    @Override
    public void addGameEngineCallback(GameEngineCallback callback) {
        callbacks.add(callback);
    }

    @Override
    public boolean removeGameEngineCallback(GameEngineCallback callback) {
        return callbacks.remove(callback);
    }

    @Override
    public Deque<PlayingCard> getShuffledHalfDeck() {
        return Shoe.shuffled();
    }
}
