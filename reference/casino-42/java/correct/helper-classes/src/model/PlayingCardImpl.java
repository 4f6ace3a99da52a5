package model;

import model.interfaces.PlayingCard;

public record PlayingCardImpl(int number) implements PlayingCard {
    private static final String[] SUITS = {"Hearts", "Spades", "Clubs", "Diamonds"};
    private static final String[] VALUES = {"Eight", "Nine", "Ten", "Jack", "Queen", "King", "Ace"};

    @Override
    public Suit getSuit() {
        return Suit.values()[number / VALUES.length];
    }

    @Override
    public Value getValue() {
        return Value.values()[number % VALUES.length];
    }

    @Override
    public int getScore() {
        return getValue() == Value.ACE ? 11 : Math.min(8 + getValue().ordinal(), 10);
    }

    @Override
    public boolean equals(PlayingCard card) {
        return equals((Object) card);
    }

    @Override
    public String toString() {
        return "Suit: " + SUITS[getSuit().ordinal()] + ", Value: " + VALUES[getValue().ordinal()] + ", Score: "
                + getScore();
    }
}
