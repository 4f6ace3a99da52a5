package model;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import model.interfaces.*;
import view.interfaces.GameEngineCallback;

/** Deals on other threads, one hand after another, so that a window would never freeze. */
public class GameEngineImpl implements GameEngine {
    private final Map<String, Player> players = new ConcurrentSkipListMap<>();
    private final List<GameEngineCallback> callbacks = new CopyOnWriteArrayList<>();
    private final Deque<PlayingCard> deck = new LinkedList<>();
    private Thread latestDeal;

    private abstract class Deal extends Thread {
        private final Thread previous = latestDeal;
        private final int delay;

        Deal(int delay, int longest) {
            if (delay < 0 || delay > longest) {
                throw new IllegalArgumentException("delay out of range");
            }
            this.delay = delay;
        }

        abstract void show(GameEngineCallback callback, PlayingCard card, boolean bust);

        abstract void finish(int total);

        /** Waits for the hand before, then deals this one. */
        @Override
        public void run() {
            try {
                if (previous != null) {
                    previous.join();
                }
                int total = 0;
                for (boolean bust = false; !bust && total != BUST_LEVEL; ) {
                    if (deck.isEmpty()) {
                        deck.addAll(getShuffledHalfDeck());
                    }
                    PlayingCard card = deck.remove();
                    bust = total + card.getScore() > BUST_LEVEL;
                    total += bust ? 0 : card.getScore();
                    for (GameEngineCallback callback : callbacks) {
                        show(callback, card, bust);
                    }
                    TimeUnit.MILLISECONDS.sleep(delay);
                }
                finish(total);
            } catch (InterruptedException stopped) {
                interrupt();
            }
        }
    }

    /** Returns at once; the callbacks hear of the hand as it is dealt. */
    public void dealPlayer(Player player, int delay) {
        begin(new Deal(delay, 1000) {
            void show(GameEngineCallback callback, PlayingCard card, boolean bust) {
                if (bust) {
                    callback.bustCard(player, card, GameEngineImpl.this);
                } else {
                    callback.nextCard(player, card, GameEngineImpl.this);
                }
            }

            void finish(int total) {
                player.setResult(total);
                for (GameEngineCallback callback : callbacks) {
                    callback.result(player, total, GameEngineImpl.this);
                }
            }
        });
    }

    /** Returns at once, like dealPlayer. */
    public void dealHouse(int delay) {
        begin(new Deal(delay, Integer.MAX_VALUE) {
            void show(GameEngineCallback callback, PlayingCard card, boolean bust) {
                if (bust) {
                    callback.houseBustCard(card, GameEngineImpl.this);
                } else {
                    callback.nextHouseCard(card, GameEngineImpl.this);
                }
            }

            void finish(int total) {
                endRound(total);
            }
        });
    }

    private void begin(Deal deal) {
        latestDeal = deal;
        deal.start();
    }

    private void endRound(int houseResult) {
        for (Player player : getAllPlayers()) {
            applyWinLoss(player, houseResult);
        }
        for (GameEngineCallback callback : callbacks) {
            callback.houseResult(houseResult, this);
        }
        for (Player player : getAllPlayers()) {
            player.resetBet();
        }
    }

    public void applyWinLoss(Player player, int houseResult) {
        player.setPoints(player.getPoints() + Integer.signum(player.getResult() - houseResult) * player.getBet());
    }

    public void addPlayer(Player player) {
        players.put(player.getPlayerId(), player);
    }

    public Player getPlayer(String id) {
        return players.get(id);
    }

    public boolean removePlayer(Player player) {
        return players.remove(player.getPlayerId(), player);
    }

    public Collection<Player> getAllPlayers() {
        return Collections.unmodifiableCollection(players.values());
    }

    public boolean placeBet(Player player, int bet) {
        return player.setBet(bet);
    }

    public void addGameEngineCallback(GameEngineCallback callback) {
        callbacks.add(callback);
    }

    public boolean removeGameEngineCallback(GameEngineCallback callback) {
        return callbacks.remove(callback);
    }

    public Deque<PlayingCard> getShuffledHalfDeck() {
        List<PlayingCard> cards = new ArrayList<>();
        for (int i = 0; i < PlayingCard.DECK_SIZE; i++) {
            cards.add(new PlayingCardImpl(PlayingCard.Suit.values()[i % 4], PlayingCard.Value.values()[i / 4]));
        }
        Collections.shuffle(cards);
        return new LinkedList<>(cards);
    }
}
