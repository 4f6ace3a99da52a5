package cardgame;

public class Player {
    final Cards hand = new Cards(false);
    private final String name;

    public Player(String name) { this.name = name; }
    public String getName() { return name; }
    public void add(Card card) { hand.addTopCard(card); }
    public Card playCard() { return hand.getTopCard(); }
}
