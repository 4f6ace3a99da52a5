package cardgame;

/** The scores of players who are numbered from 0. */
public class ScoreCard {
    // TODO: the constructor, getScore, update and getWinners.
}
