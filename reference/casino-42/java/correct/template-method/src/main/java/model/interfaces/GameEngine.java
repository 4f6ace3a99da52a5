package model.interfaces;

import java.util.Collection;
import java.util.Deque;
import view.interfaces.GameEngineCallback;

/** Runs the game. It prints and logs nothing: it tells its callbacks what happens. A new engine has no players. */
public interface GameEngine {
    /** A hand ends when its total is exactly this, and busts when its total passes it. */
    int BUST_LEVEL = 42;

    /** Adds a player. One who has the same id is replaced. */
    void addPlayer(Player newcomer);

    /** Returns the player who was added with this id, or null if there is none. */
    Player getPlayer(String id);

    /** Removes a player. Returns true if the player was in the game, and false if not. */
    boolean removePlayer(Player player);

    /**
     * Returns every player, with or without a bet, sorted by id as strings. The collection is a copy or cannot be
     * modified, so the caller cannot change the game through it. The players in it are the ones that were added.
     */
    Collection<Player> getAllPlayers();

    /** Places a bet for the player, with the same limits and the same answer as {@link Player#setBet}. */
    public abstract boolean placeBet(Player player, int bet);

    /**
     * Deals one hand to a player, who need not have a bet. Points do not change.
     *
     * <p>Cards leave the deck one at a time. Whenever it is empty, even in the middle of a hand, a newly shuffled one
     * takes its place. A card that keeps the total at or below 42 is announced by nextCard, and at exactly 42 the
     * hand ends there. A card that would take the total past 42 is announced by bustCard instead, does not count, and
     * ends the hand. The total is then stored in the player, and last of all announced by result.
     *
     * @param delay the pause between one card and the next, in milliseconds. A pause before the first card or after
     *     the last is neither required nor wrong.
     * @throws IllegalArgumentException before any card, if the delay is below 0 or above 1000
     */
    void dealPlayer(Player player, int delay);

    /**
     * Deals the house's hand by the same rules, announced by nextHouseCard and houseBustCard. Then it ends the round,
     * in this order: it settles every player's bet with {@link #applyWinLoss}, calls houseResult, and resets every bet.
     *
     * @param delay as for {@link #dealPlayer}, but with no upper limit
     * @throws IllegalArgumentException before any card, if the delay is below 0
     */
    void dealHouse(int delay);

    /**
     * Settles one bet. A player whose {@link Player#getResult} is above the house's result gains the bet, and one
     * below it loses the bet. A draw changes nothing. The bet itself is not reset.
     */
    void applyWinLoss(Player player, int houseResult);

    /** Adds a callback. Each event goes to every callback, in the order in which they were added. */
    void addGameEngineCallback(GameEngineCallback callback);

    /** Removes a callback, which hears nothing more. Returns true if it was there, and false if not. */
    boolean removeGameEngineCallback(GameEngineCallback callback);

    /** Returns all 28 cards, in a new random order on every call. */
    Deque<PlayingCard> getShuffledHalfDeck();
}
