from grader import Program, Remote, check, some


def expect_balance(program: Program, account: Remote, cents: int) -> None:
    balance = account.get_balance()
    assert balance == cents, f"The balance should now be {cents} cents, but it is {program.show(balance)}."


@check("Money is written as dollars and cents", points=4)
def money_text(program: Program) -> None:
    program.returns_as_reference("Money", "format_cents", some.integer(0, 200_000_000))


@check("Deposits and withdrawals change the balance", points=5)
def balance(program: Program) -> None:
    account = program.new("Account")
    expect_balance(program, account, 0)
    first, second = program.pick(range(100, 10_000)), program.pick(range(100, 10_000))
    account.deposit(first)
    account.deposit(second)
    account.withdraw(second)
    expect_balance(program, account, first)


@check("An amount must be above zero", points=3)
def amounts(program: Program) -> None:
    account = program.new("Account")
    account.deposit(500)
    for cents in program.each([0, -1]):
        with program.raises(ValueError, f"for a deposit of {cents}"):
            account.deposit(cents)
        with program.raises(ValueError, f"for a withdrawal of {cents}"):
            account.withdraw(cents)
    account.deposit(1)
    account.withdraw(1)


@check("An account cannot be overdrawn", points=3, needs=[balance], hint="Test before you change the balance.")
def overdraft(program: Program) -> None:
    account = program.new("Account")
    account.deposit(500)
    with program.raises(RuntimeError, "for a withdrawal of more than the balance"):
        account.withdraw(501)
    expect_balance(program, account, 500)


@check("The teller works as in the example", points=3, needs=[money_text, balance, amounts, overdraft])
def teller(program: Program) -> None:
    program.prints_as_reference("deposit 1250", "withdraw 2000", "withdraw 205", "deposit -1", "quit")


@check("The teller copes with unusual amounts", points=2, needs=[teller], hidden=True)
def teller_edges(program: Program) -> None:
    program.prints_as_reference("deposit 0", "deposit 700", "withdraw -3", "withdraw 700", "quit")
