import validator
from model.engine import GameEngineImpl

validator.validate(GameEngineImpl())
