from grader import Program, check, some

# Write member names in snake_case: get_floor finds getFloor in Java.
# After changing these or the reference, run `grader verify --record`.


@check("A new lift is at floor 0", points=2)
def starts_at_ground(program: Program) -> None:
    floor = program.new("Lift", 5).get_floor()
    assert floor == 0, f"A new lift should be at floor 0, but it is at {program.show(floor)}."


@check("It goes to every floor", points=4)
def moves(program: Program) -> None:
    # Recording draws lists of these calls, and keeps what the model answer makes of them.
    trips = some.list_of(("go_to", some.integer(0, 5)), shortest=1, longest=4)
    program.acts_as_reference("Lift", *trips, new=[5], after_each=["get_floor"])


@check("It refuses a floor that is not there", points=4, hint="Test the floor before you move.")
def refuses(program: Program) -> None:
    lift = program.new("Lift", 5)
    for wanted in program.each([6, -1]):
        before = lift.get_floor()
        with program.raises(ValueError, f"for floor {wanted}"):
            lift.go_to(wanted)
        assert lift.get_floor() == before, f"The lift should stay where it is when it refuses floor {wanted}."
