from account import Account
from money import format_cents

account = Account()
while True:
    print(f"Balance: {format_cents(account.get_balance())}")
    command, _, amount = input().partition(" ")
    if command == "quit":
        break
    try:
        if command == "deposit":
            account.deposit(int(amount))
        else:
            account.withdraw(int(amount))
    except ValueError:
        print("The amount must be above zero.")
    except RuntimeError:
        print("There is not enough money.")
print("Goodbye.")
