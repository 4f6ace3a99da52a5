from grader import Program, check


@check("It greets", points=3)
def greets(program: Program) -> None:
    program.expect_text(program.output("Ada"), "Hello, Ada")
