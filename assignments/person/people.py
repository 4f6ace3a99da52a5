"""Makes and reads people leniently, so that a slip in one member costs only the check on that member."""

from contextlib import suppress
from difflib import get_close_matches

from grader import Failure, Program, Remote

PROPERTIES = {"name": "String", "age": "int", "salary": "double", "comments": "String"}
GIVEN_NAMES = ["Mina", "Tomas", "Zeynep", "Kofi", "Ingrid", "Ravi", "Lucia", "Chen"]
FAMILY_NAMES = ["Oak", "McBirch", "van Elm", "Ash-Rowan", "O'Willow"]


def any_name(program: Program) -> str:
    return f"{program.pick(GIVEN_NAMES)} {program.pick(FAMILY_NAMES)}"


def home_of(program: Program, field: str) -> str:
    """The class that declares one of Person's fields, which may be inherited."""
    declared = program.code.find_class("Person")
    parents = map(program.code.find_class, declared.parents if declared and not declared.field(field) else ())
    return next((parent.name for parent in parents if parent and parent.field(field)), "Person")


def spelling(program: Program, name: str) -> str:
    """What the student calls a property: `comment` or `personAge` has lost its points in `properties` already."""
    declared = program.code.find_class("Person")
    if declared is None or declared.field(name) or home_of(program, name) != "Person":
        return name
    others = {field.name.lower(): field.name for field in declared.fields if field.name.strip("_") not in PROPERTIES}
    alike = [other for other in others if name in other] or get_close_matches(name, others, cutoff=0.7)
    return others[alike[0]] if alike else name


def expect_property(person: Remote, name: str) -> object:
    """Reading a property that is not there fails the check, and names the nearest."""
    return person[name]


def read(program: Program, person: Remote, name: str) -> object:
    return person[spelling(program, name)]


def state(program: Program, person: Remote) -> dict[str, str]:
    """Each property that the person has, as the student would write its value."""
    found = {}
    with program.quietly():
        for name in program.once(readable):
            found[name] = program.show(read(program, person, name))
    return found


def readable(program: Program) -> list[str]:
    person, found = program.new("Person", "Mina Oak", 30), []
    for name in PROPERTIES:
        with suppress(Failure):
            read(program, person, name)
            found.append(name)
    return found


def start(program: Program) -> None:
    program.once(readable)
    program.restart()


def someone(program: Program, name: str = "Mina Oak", age: int = 30) -> Remote:
    """A person in a fresh run, who holds this name and age even if the constructor drops them."""
    start(program)
    person = program.new("Person", name, age)
    held = state(program, person)
    for key, value in (("name", name), ("age", age)):
        if key in held and held[key] != program.show(value):
            with suppress(Failure):
                person[spelling(program, key)] = value
    return person


def set_salary(program: Program, person: Remote, salary: float) -> float:
    """Returns the salary that was set: a property of the wrong type may have no room for cents."""
    name = spelling(program, "salary")
    field = program.code.find_class("Person").field(name)
    whole = program.language == "java" and field and field.type in ("int", "long", "Integer", "Long")
    person[name] = salary = int(salary) if whole else salary
    return salary


def expect_unchanged(program: Program, person: Remote, before: dict[str, str], action: str, but: str = "") -> None:
    for name, now in state(program, person).items():
        if name != but and now != before[name]:
            read(program, person, name)
            message = f"{action} should leave {person!r}'s {name} at {before[name]}, but it became {now}."
            raise Failure(message, cause=f"{action} changes the {name} of a person, and should not.")


def demo_names(program: Program) -> set[str]:
    """Every name that the demo's source uses."""
    files = program.code.outlines
    apart = [file for file in files if all(declared.name != "Person" for declared in file.classes)]
    return {name for file in apart or files for name in file.names}
