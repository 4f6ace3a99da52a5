package client;

import model.GameEngineImpl;
import validate.Validator;

public class ValidatingClient {
    public static void main(String[] args) {
        Validator.validate(true);
        new GameEngineImpl().getAllPlayers().forEach(System.out::println);
    }
}
