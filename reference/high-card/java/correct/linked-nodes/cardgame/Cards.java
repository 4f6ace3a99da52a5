package cardgame;

import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;

/** A chain of numbers, so each card that comes out is a new object. It is shuffled by sorting on random keys. */
public class Cards {
    private record Node(int number, Node below) {}

    private Node top;

    public Cards(boolean fullPack) {
        for (int no = 0; fullPack && no < 52; no++) top = new Node(no, top);
    }

    public Card getTopCard() {
        if (top == null) return null;
        Card card = new Card(top.number());
        top = top.below();
        return card;
    }

    public void addTopCard(Card card) { top = new Node(13 * card.getSuit() + card.getFaceValue(), top); }

    public void shuffle() {
        TreeMap<Double, Card> keyed = new TreeMap<>();
        while (top != null) {
            keyed.computeIfAbsent(ThreadLocalRandom.current().nextDouble(), key -> getTopCard());
        }
        keyed.values().forEach(this::addTopCard);
    }
}
