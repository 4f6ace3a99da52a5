public class Player {
    String name;
    Cards hand = new Cards(false);

    public Player(String name) { this.name = name; }
    public String getName() { return name; }
    public void add(Card card) { hand.addTopCard(card); }
    public Card playCard() { return hand.getTopCard(); }
}
