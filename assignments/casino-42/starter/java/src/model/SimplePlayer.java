package model;

import model.interfaces.Player;

public class SimplePlayer implements Player {
    // Add fields, equals(Object), hashCode and toString.

    public SimplePlayer(String id, String name, int points) {
    }

    @Override
    public String getPlayerId() {
        throw new UnsupportedOperationException("getPlayerId is not written yet");
    }

    @Override
    public String getPlayerName() {
        throw new UnsupportedOperationException("getPlayerName is not written yet");
    }

    @Override
    public void setPlayerName(String playerName) {
        throw new UnsupportedOperationException("setPlayerName is not written yet");
    }

    @Override
    public int getPoints() {
        throw new UnsupportedOperationException("getPoints is not written yet");
    }

    @Override
    public void setPoints(int points) {
        throw new UnsupportedOperationException("setPoints is not written yet");
    }

    @Override
    public boolean setBet(int bet) {
        throw new UnsupportedOperationException("setBet is not written yet");
    }

    @Override
    public int getBet() {
        throw new UnsupportedOperationException("getBet is not written yet");
    }

    @Override
    public void resetBet() {
        throw new UnsupportedOperationException("resetBet is not written yet");
    }

    @Override
    public int getResult() {
        throw new UnsupportedOperationException("getResult is not written yet");
    }

    @Override
    public void setResult(int result) {
        throw new UnsupportedOperationException("setResult is not written yet");
    }

    @Override
    public boolean equals(Player player) {
        throw new UnsupportedOperationException("equals is not written yet");
    }

    @Override
    public int compareTo(Player player) {
        throw new UnsupportedOperationException("compareTo is not written yet");
    }
}
