from grader import Program, check


@check("It reports the mean", points=4)
def reports(program: Program) -> None:
    program.prints_as_reference("1 2 6")


@check("The ends are the least and the greatest", points=4)
def ends(program: Program) -> None:
    for values in program.each([[3, 1, 2], [5]]):
        program.returns_as_reference("Stats", "ends", values)
