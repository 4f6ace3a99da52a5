package model;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import model.interfaces.PlayingCard;

/** A supply of cards that never runs out. */
final class Shoe {
    private Deque<PlayingCard> cards = shuffled();

    static Deque<PlayingCard> shuffled() {
        List<PlayingCard> pile = new ArrayList<>();
        for (int number = 0; number < PlayingCard.DECK_SIZE; number++) {
            pile.add((int) (Math.random() * (number + 1)), new PlayingCardImpl(number));
        }
        return new ArrayDeque<>(pile);
    }

    public PlayingCard draw() {
        PlayingCard card = cards.removeLast();
        if (cards.isEmpty()) {
            cards = shuffled();
        }
        return card;
    }
}
