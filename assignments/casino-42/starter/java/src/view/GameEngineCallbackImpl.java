package view;

import model.interfaces.GameEngine;
import model.interfaces.Player;
import model.interfaces.PlayingCard;
import view.interfaces.GameEngineCallback;

public class GameEngineCallbackImpl implements GameEngineCallback {
    // Add a java.util.logging.Logger.

    @Override
    public void nextCard(Player player, PlayingCard card, GameEngine engine) {
        throw new UnsupportedOperationException("nextCard is not written yet");
    }

    @Override
    public void bustCard(Player player, PlayingCard card, GameEngine engine) {
        throw new UnsupportedOperationException("bustCard is not written yet");
    }

    @Override
    public void result(Player player, int result, GameEngine engine) {
        throw new UnsupportedOperationException("result is not written yet");
    }

    @Override
    public void nextHouseCard(PlayingCard card, GameEngine engine) {
        throw new UnsupportedOperationException("nextHouseCard is not written yet");
    }

    @Override
    public void houseBustCard(PlayingCard card, GameEngine engine) {
        throw new UnsupportedOperationException("houseBustCard is not written yet");
    }

    @Override
    public void houseResult(int result, GameEngine engine) {
        throw new UnsupportedOperationException("houseResult is not written yet");
    }
}
