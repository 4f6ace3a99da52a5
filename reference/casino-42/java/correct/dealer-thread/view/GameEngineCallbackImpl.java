package view;

import java.util.logging.Logger;
import model.interfaces.GameEngine;
import model.interfaces.Player;
import model.interfaces.PlayingCard;
import view.interfaces.GameEngineCallback;

public class GameEngineCallbackImpl implements GameEngineCallback {
    private static final Logger LOGGER = Logger.getGlobal();
    private static final String HOUSE = "House";

    @Override
    public void nextCard(Player player, PlayingCard card, GameEngine engine) {
        LOGGER.info(dealt(player.getPlayerName(), card));
    }

    @Override
    public void bustCard(Player player, PlayingCard card, GameEngine engine) {
        LOGGER.info(dealt(player.getPlayerName(), card) + " ... YOU BUSTED!");
    }

    @Override
    public void result(Player player, int result, GameEngine engine) {
        LOGGER.info(finalResult(player.getPlayerName(), result));
    }

    @Override
    public void nextHouseCard(PlayingCard card, GameEngine engine) {
        LOGGER.info(dealt(HOUSE, card));
    }

    @Override
    public void houseBustCard(PlayingCard card, GameEngine engine) {
        LOGGER.info(dealt(HOUSE, card) + " ... HOUSE BUSTED!");
    }

    @Override
    public void houseResult(int result, GameEngine engine) {
        LOGGER.info(finalResult(HOUSE, result));
        StringBuilder summary = new StringBuilder("Final Player Results");
        for (Player player : engine.getAllPlayers()) {
            summary.append("\n").append(player);
        }
        LOGGER.info(summary.toString());
    }

    private static String dealt(String name, PlayingCard card) {
        return "Card Dealt to " + name + " .. " + card;
    }

    private static String finalResult(String name, int result) {
        return name + ", final result=" + result;
    }
}
