// A partly filled array, shuffled by many random swaps.
public class Cards {
    Card[] cards = new Card[52];
    int valid;

    public Cards(boolean fullPack) {
        for (int suit = 0; fullPack && suit < 4; suit++)
            for (int face = 0; face < 13; face++)
                addTopCard(new Card(face, suit));
    }

    public Card getTopCard() {
        if (valid == 0) return null;
        return cards[--valid];
    }

    public void addTopCard(Card card) { cards[valid++] = card; }

    public void shuffle() {
        for (int swap = 0; swap < 300; swap++) {
            int a = (int) (Math.random() * valid), b = (int) (Math.random() * valid);
            Card kept = cards[a];
            cards[a] = cards[b];
            cards[b] = kept;
        }
    }
}
