from grader import Program, check, some


@check("Plain values", points=1)
def plain(program: Program) -> None:
    for name in program.each(["nothing", "truth", "huge", "third", "not_a_number", "endless", "text", "raw"]):
        program.returns_as_reference("Kinds", name)


@check("Collections", points=1)
def collections(program: Program) -> None:
    for name in program.each(["pair", "letters", "table", "nested", "squares"]):
        program.returns_as_reference("Kinds", name)


@check("Records and enum members", points=1)
def records(program: Program) -> None:
    program.returns_as_reference("Kinds", "point", 1, y=2)
    program.returns_as_reference("Kinds", "suit")


@check("Changes, exceptions and printing", points=1)
def effects(program: Program) -> None:
    program.returns_as_reference("Kinds", "grow", [1, 2])
    program.returns_as_reference("Kinds", "refuse", -1)
    program.returns_as_reference("Kinds", "greet", "Zoë")


@check("Generated cases", points=2, per_case=True)
def generated(program: Program) -> None:
    program.returns_as_reference("Kinds", "total", some.list_of(some.integer(0, 1), longest=2))


@check("Cases that the check judges", points=1)
def judged(program: Program) -> None:
    for number in program.each(some.integer(1, 3)):
        assert program.static("Kinds").total([number, number]) == 2 * number, "The total is wrong."


@check("An object", points=1)
def stack(program: Program) -> None:
    program.acts_as_reference("Stack", ("push", 5), "copy", "pop", "pop", after_each=["size"])


@check("Files, errors and the exit status", points=2, hidden=True)
def files(program: Program) -> None:
    program.prints_as_reference(
        args=["in.txt"], files={"in.txt": "a\nb\n"}, writes=["out.txt"], errors=True, exit_code=True
    )
