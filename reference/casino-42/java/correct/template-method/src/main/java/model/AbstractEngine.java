package model;

import java.util.Collection;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import model.interfaces.GameEngine;
import model.interfaces.Player;
import view.interfaces.GameEngineCallback;

/** Who is at the table, and who is watching. The game itself is left to a subclass. */
abstract class AbstractEngine implements GameEngine {
    private final SortedMap<String, Player> players = new TreeMap<>();
    private final List<GameEngineCallback> callbacks = new LinkedList<>();

    public void addPlayer(Player player) {
        players.put(player.getPlayerId(), player);
    }

    public Player getPlayer(String id) {
        return players.get(id);
    }

    public boolean removePlayer(Player player) {
        return players.keySet().remove(player.getPlayerId());
    }

    public Collection<Player> getAllPlayers() {
        return Collections.unmodifiableSortedMap(players).values();
    }

    public boolean placeBet(Player player, int bet) {
        return getPlayer(player.getPlayerId()).setBet(bet);
    }

    public void addGameEngineCallback(GameEngineCallback callback) {
        callbacks.add(callback);
    }

    public boolean removeGameEngineCallback(GameEngineCallback callback) {
        return callbacks.remove(callback);
    }

    protected Iterable<GameEngineCallback> audience() {
        return List.copyOf(callbacks);
    }
}
