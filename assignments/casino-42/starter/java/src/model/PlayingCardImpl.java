package model;

import model.interfaces.PlayingCard;

public class PlayingCardImpl implements PlayingCard {
    // Add fields, a constructor of your choice, equals(Object), hashCode and toString.

    @Override
    public Suit getSuit() {
        throw new UnsupportedOperationException("getSuit is not written yet");
    }

    @Override
    public Value getValue() {
        throw new UnsupportedOperationException("getValue is not written yet");
    }

    @Override
    public int getScore() {
        throw new UnsupportedOperationException("getScore is not written yet");
    }

    @Override
    public boolean equals(PlayingCard card) {
        throw new UnsupportedOperationException("equals is not written yet");
    }
}
