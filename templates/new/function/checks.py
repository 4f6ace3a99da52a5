from grader import Program, check, some, unchanged

# Write names in snake_case: count_passes finds countPasses in Java.
# After changing these or the reference, run `grader verify --record`.


@check("It counts the passes in the example", points=3)
def example(program: Program) -> None:
    program.returns_as_reference("Marks", "count_passes", [72, 31, 64])


@check("It counts the passes in any marks, and leaves them as they are", points=7)
def any_marks(program: Program) -> None:
    # Recording draws the cases, starting with the ends of each range and the numbers in the model answer.
    program.returns_as_reference("Marks", "count_passes", unchanged(some.list_of(some.integer(0, 100))))
