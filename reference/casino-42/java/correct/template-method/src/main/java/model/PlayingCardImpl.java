package model;

import java.util.Objects;
import model.interfaces.PlayingCard;

final class PlayingCardImpl implements PlayingCard {
    private final Suit suit;
    private final Value value;

    PlayingCardImpl(Suit suit, Value value) {
        this.suit = suit;
        this.value = value;
    }

    @Override
    public Suit getSuit() {
        return suit;
    }

    @Override
    public Value getValue() {
        return value;
    }

    @Override
    public int getScore() {
        return switch (value) {
            case EIGHT -> 8;
            case NINE -> 9;
            case TEN, JACK, QUEEN, KING -> 10;
            case ACE -> 11;
        };
    }

    @Override
    public boolean equals(PlayingCard card) {
        return card != null && suit == card.getSuit() && value == card.getValue();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof PlayingCard card && equals(card);
    }

    @Override
    public int hashCode() {
        return Objects.hash(suit, value);
    }

    @Override
    public String toString() {
        return String.format("Suit: %s, Value: %s, Score: %d", titleCase(suit), titleCase(value), getScore());
    }

    private static String titleCase(Enum<?> constant) {
        return constant.name().charAt(0) + constant.name().substring(1).toLowerCase();
    }
}
