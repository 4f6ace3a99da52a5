from grader import Program, check, some

# Each line of input is an argument of prints_as_reference.
# After changing these or the reference, run `grader verify --record`.


@check("An adult pays the full price", points=4)
def adult(program: Program) -> None:
    program.prints_as_reference("Ada", 36)


@check("A child pays half", points=4)
def child(program: Program) -> None:
    program.prints_as_reference("Tom", 7)


@check("The price is right at every age", points=2, hidden=True)
def boundary(program: Program) -> None:
    # Recording draws the cases, starting with the ends of each range and the numbers in the model answer.
    program.prints_as_reference(some.one_of("Bo", "Mary Ann"), some.integer(0, 120))
