from grader import Program, check

# Each line of input is an argument of prints_as_reference.
# After changing these or the reference, run `grader verify --record`.


@check("An adult pays the full price", points=4)
def adult(program: Program) -> None:
    program.prints_as_reference("Ada", 36)


@check("A child pays half", points=4)
def child(program: Program) -> None:
    program.prints_as_reference("Tom", 7)


@check("The price changes at the right age", points=2, hidden=True)
def boundary(program: Program) -> None:
    for age in program.each([17, 18]):
        program.prints_as_reference("Mary Ann", age)
