class Account:
    def __init__(self):
        self._balance = 0

    def get_balance(self):
        return self._balance

    def deposit(self, cents):
        _require_positive(cents)
        self._balance += cents

    def withdraw(self, cents):
        _require_positive(cents)
        if cents > self._balance:
            raise RuntimeError("The balance is too low")
        self._balance -= cents


def _require_positive(cents):
    if cents <= 0:
        raise ValueError("The amount must be above zero")
