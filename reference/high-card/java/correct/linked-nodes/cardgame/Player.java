package cardgame;

public class Player extends Cards {
    private final String name;

    public Player(String name) {
        super(false);
        this.name = name;
    }

    public String getName() { return name; }
    public void add(Card card) { addTopCard(card); }
    public Card playCard() { return getTopCard(); }
}
