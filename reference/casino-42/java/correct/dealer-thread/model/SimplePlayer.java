package model;

import model.interfaces.Player;

public class SimplePlayer implements Player {
    private final String id;
    private String name;
    private volatile int points;
    private volatile int bet;
    private volatile int result;

    public SimplePlayer(String id, String name, int points) {
        this.id = id;
        this.name = name;
        this.points = points;
    }

    @Override
    public String getPlayerId() {
        return id;
    }

    @Override
    public String getPlayerName() {
        return name;
    }

    @Override
    public void setPlayerName(String playerName) {
        name = playerName;
    }

    @Override
    public int getPoints() {
        return points;
    }

    @Override
    public void setPoints(int points) {
        this.points = points;
    }

    @Override
    public boolean setBet(int bet) {
        if (bet <= 0 || bet > points) {
            return false;
        }
        this.bet = bet;
        return true;
    }

    @Override
    public int getBet() {
        return bet;
    }

    @Override
    public void resetBet() {
        bet = 0;
    }

    @Override
    public int getResult() {
        return result;
    }

    @Override
    public void setResult(int result) {
        this.result = result;
    }

    @Override
    public boolean equals(Player player) {
        return player != null && id.equals(player.getPlayerId());
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Player player && equals(player);
    }

    @Override
    public int hashCode() {
        return id.hashCode();
    }

    @Override
    public int compareTo(Player player) {
        return id.compareTo(player.getPlayerId());
    }

    @Override
    public String toString() {
        return String.format("Player: id=%s, name=%s, bet=%d, points=%d, RESULT .. %d", id, name, bet, points, result);
    }
}
