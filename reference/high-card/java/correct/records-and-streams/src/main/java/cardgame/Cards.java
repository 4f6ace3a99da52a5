package cardgame;

import java.util.Collections;
import java.util.LinkedList;
import java.util.Random;
import java.util.stream.IntStream;

/** A list itself, with its top at the front, and a shuffle that is seeded from the clock. */
public class Cards extends LinkedList<Card> {
    public Cards(boolean fullPack) {
        IntStream.range(0, fullPack ? 52 : 0).mapToObj(Card::new).forEach(this::add);
    }

    public Card getTopCard() { return pollFirst(); }
    public void addTopCard(Card card) { addFirst(card); }
    public void shuffle() { Collections.shuffle(this, new Random(System.currentTimeMillis())); }
}
