class Account:
    def get_balance(self):
        pass

    def deposit(self, cents):
        pass

    def withdraw(self, cents):
        pass
