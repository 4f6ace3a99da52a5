package view;

import java.util.logging.*;
import model.interfaces.*;
import view.interfaces.GameEngineCallback;

public class GameEngineCallbackImpl implements GameEngineCallback {
    public static final Logger logger = Logger.getLogger("casino");

    public GameEngineCallbackImpl() {
        logger.setLevel(Level.FINE);
        Logger.getLogger("").getHandlers()[0].setLevel(Level.FINE);
    }

    public void nextCard(Player player, PlayingCard card, GameEngine engine) {
        logCard(player.getPlayerName(), card, "");
    }

    public void bustCard(Player player, PlayingCard card, GameEngine engine) {
        logCard(player.getPlayerName(), card, " ... YOU BUSTED!");
    }

    public void result(Player player, int result, GameEngine engine) {
        logger.log(Level.INFO, "{0}, final result={1}", new Object[] {player.getPlayerName(), player.getResult()});
    }

    public void nextHouseCard(PlayingCard card, GameEngine engine) {
        logCard("House", card, "");
    }

    public void houseBustCard(PlayingCard card, GameEngine engine) {
        logCard("House", card, " ... HOUSE BUSTED!");
    }

    public void houseResult(int result, GameEngine engine) {
        String closing = String.format("House, final result=%d%nFinal Player Results%n", result);
        for (Player player : engine.getAllPlayers()) closing += player + System.lineSeparator();
        logger.info(closing);
    }

    private void logCard(String name, PlayingCard card, String ending) {
        logger.log(Level.FINE, "Card Dealt to {0} .. {1}{2}", new Object[] {name, card, ending});
    }
}
