"""Makes and reads people leniently, so that a slip in one member costs only the check on that member."""

from difflib import get_close_matches

from grader import Failure, Program, Remote

PROPERTIES = {"name": "String", "age": "int", "salary": "double", "comments": "String"}
NAMES = ["Mina Oak", "Kofi van Elm", "Zeynep Ash-Rowan", "Ingrid O'Willow", "Ravi McBirch"]


def spelling(program: Program, name: str) -> str:
    """What the student calls a property: `comment` or `personAge` has lost its points in `properties` already."""
    declared = program.code.find_class("Person")
    if not declared or not isinstance(program.excuse(program.field, "Person", name), Failure):
        return name
    others = {field.name.lower(): field.name for field in declared.fields if field.name.strip("_") not in PROPERTIES}
    alike = [other for other in others if name in other] or get_close_matches(name, others, cutoff=0.7)
    return others[alike[0]] if alike else name


def state(program: Program, person: Remote) -> dict[str, str]:
    """Each property that the person has, as the student would write its value."""
    with program.quietly():
        found = {name: program.excuse(person.__getitem__, spelling(program, name)) for name in PROPERTIES}
    return {name: program.show(value) for name, value in found.items() if not isinstance(value, Failure)}


def someone(program: Program, name: str = NAMES[0], age: int = 30) -> Remote:
    """A person in a fresh run, who holds this name and age even if the constructor drops them."""
    program.restart()
    person = program.new("Person", name, age)
    for key, value in (("name", name), ("age", age)):
        if state(program, person).get(key) != program.show(value):
            program.excuse(person.__setitem__, spelling(program, key), value)
    return person


def expect_unchanged(program: Program, person: Remote, before: dict[str, str], action: str, but: str = "") -> None:
    for name, now in state(program, person).items():
        if name != but and now != before.get(name, now):
            message = f"{action} should leave {person!r}'s {name} at {before[name]}, but it became {now}."
            raise Failure(message, cause=f"{action} changes the {name} of a person, and should not.")


def rehearsal(program: Program) -> tuple[list[dict[str, str]], str]:
    """What the demo's steps give with this student's Person, whose mistakes are not the demo's."""
    program.restart()
    with program.capture() as steps:
        ayse, david = program.new("Person", "Ayse", 18), program.new("Person", "David", 22)
        david.increase_age()
        ayse.set_comments("Good student")
        ayse.say_name()
        david.say_name()
        comments = ayse.get_comments()
    printed = comments if isinstance(comments, str) else program.show(comments)
    return [state(program, ayse), state(program, david)], f"{steps.output}{printed}\n"
