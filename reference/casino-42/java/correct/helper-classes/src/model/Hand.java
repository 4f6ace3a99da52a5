package model;

import java.util.ArrayList;
import java.util.List;
import model.interfaces.GameEngine;
import model.interfaces.PlayingCard;

/** A whole hand, drawn before any of it is shown. */
final class Hand {
    private final List<PlayingCard> cards = new ArrayList<>();
    private int total;

    Hand(Shoe shoe) {
        do {
            cards.add(shoe.draw());
            total += last().getScore();
        } while (total < GameEngine.BUST_LEVEL);
    }

    public List<PlayingCard> cards() {
        return cards;
    }

    public boolean busts(PlayingCard card) {
        return card == last() && total > GameEngine.BUST_LEVEL;
    }

    public int result() {
        return busts(last()) ? total - last().getScore() : total;
    }

    private PlayingCard last() {
        return cards.get(cards.size() - 1);
    }
}
