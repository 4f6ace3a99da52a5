package model;

import java.util.Collection;
import java.util.Deque;
import model.interfaces.GameEngine;
import model.interfaces.Player;
import model.interfaces.PlayingCard;
import view.interfaces.GameEngineCallback;

public class GameEngineImpl implements GameEngine {
    // Add fields for the players, the callbacks and the deck.

    @Override
    public void addPlayer(Player player) {
        throw new UnsupportedOperationException("addPlayer is not written yet");
    }

    @Override
    public Player getPlayer(String id) {
        throw new UnsupportedOperationException("getPlayer is not written yet");
    }

    @Override
    public boolean removePlayer(Player player) {
        throw new UnsupportedOperationException("removePlayer is not written yet");
    }

    @Override
    public Collection<Player> getAllPlayers() {
        throw new UnsupportedOperationException("getAllPlayers is not written yet");
    }

    @Override
    public boolean placeBet(Player player, int bet) {
        throw new UnsupportedOperationException("placeBet is not written yet");
    }

    @Override
    public void dealPlayer(Player player, int delay) {
        throw new UnsupportedOperationException("dealPlayer is not written yet");
    }

    @Override
    public void dealHouse(int delay) {
        throw new UnsupportedOperationException("dealHouse is not written yet");
    }

    @Override
    public void applyWinLoss(Player player, int houseResult) {
        throw new UnsupportedOperationException("applyWinLoss is not written yet");
    }

    @Override
    public void addGameEngineCallback(GameEngineCallback callback) {
        throw new UnsupportedOperationException("addGameEngineCallback is not written yet");
    }

    @Override
    public boolean removeGameEngineCallback(GameEngineCallback callback) {
        throw new UnsupportedOperationException("removeGameEngineCallback is not written yet");
    }

    @Override
    public Deque<PlayingCard> getShuffledHalfDeck() {
        throw new UnsupportedOperationException("getShuffledHalfDeck is not written yet");
    }
}
