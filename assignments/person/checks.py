from contextlib import suppress

from grader import Blocked, Failure, Program, Remote, check, lines

from . import people
from .people import PROPERTIES, any_name, expect_unchanged, read, someone, state

TAX = 100.0
DEMO_OUTPUT = "Ayse\nDavid\nGood student\n"
DEMO_PEOPLE = [
    {"name": '"Ayse"', "age": "18", "comments": '"Good student"'},
    {"name": '"David"', "age": "23", "comments": '""'},
]


@check("Person has the four properties and the constant", points=10)
def properties(program: Program) -> None:
    if program.language == "java":
        for name, kind in {**PROPERTIES, "TAX": "double"}.items():
            field = program.field(people.home_of(program, name), name)
            assert field.type.split(".")[-1] == kind, f"{name} should have the type {kind}, but it has {field.type}."
            assert field.final or name != "TAX", "TAX should be a constant, but it is not declared final."
    else:
        tax = program.static("Person")["TAX"]
        assert isinstance(tax, int | float), f"Person.TAX should be a number, but it is {program.show(tax)}."
        person = program.new("Person", "Mina Oak", 30)
        for name in PROPERTIES:
            person[name]


@check("A new person holds its name, its age and the defaults", points=15, hint="Look at what your constructor sets.")
def constructor(program: Program) -> None:
    for age in program.each([program.pick(range(20, 60)), 0, 1, 17, 104]):
        name = any_name(program)
        program.restart()
        person = program.new("Person", name, age)
        for key, expected in {"name": name, "age": age, "salary": 0.0, "comments": ""}.items():
            held = read(program, person, key)
            assert held == expected, (
                f'We made Person("{name}", {age}), so its {key} should be {program.show(expected)}, '
                f"but it is {program.show(held)}."
            )


@check("A person says their name", points=10)
def say_name(program: Program) -> None:
    for name in program.each([any_name(program), "bo", any_name(program)]):
        person, method = someone(program, name), program.spell("say_name")
        before = state(program, person)
        for _ in range(2):
            with program.capture() as call:
                person.say_name()
            assert call.output, f'{method} should print "{name}", but it printed nothing.'
            program.expect_text(call.output, f"{name}\n", f"What {method} printed")
            assert call.output.endswith("\n"), f'{method} should end the line after "{name}", but it did not.'
        expect_unchanged(program, person, before, f"Calling {method}")


@check("The getters and the setter work", points=15)
def accessors(program: Program) -> None:
    for name in program.each([any_name(program), "bo"]):
        person = someone(program, name)
        before = state(program, person)
        for comments in (f"Met {any_name(program)} today", " needs a NEW desk ", ""):
            person.set_comments(comments)
            got = person.get_comments()
            assert got == comments, (
                f'We called {program.spell("set_comments")}("{comments}"), so {program.spell("get_comments")} '
                f"should return that text, but it returned {program.show(got)}."
            )
            got = person.get_name()
            assert got == name, (
                f'The person is named "{name}", so {program.spell("get_name")} should return that, '
                f"but it returned {program.show(got)}."
            )
        expect_unchanged(program, person, before, "Setting the comments and calling the getters", but="comments")


@check("The name has no setter", points=5)
def name_read_only(program: Program) -> None:
    declared = program.code.find_class("Person")
    if not declared or not (declared.field(people.spelling(program, "name")) or has_name(program)):
        raise Blocked("This can be checked once Person has a name property.", by=properties)
    for method in declared.methods:
        if method.name.replace("_", "").lower() == "setname":
            raise Failure(
                f"A person's name never changes, so Person should have no {method.name} method, but it has one.",
                [program.code.finding(declared, "Take this method out", method.line)],
            )


def has_name(program: Program) -> bool:
    with suppress(Failure):
        return "name" in program.once(people.readable)
    return False


@check("Each birthday adds one year", points=10)
def increase_age(program: Program) -> None:
    for age in program.each([program.pick(range(20, 60)), 0, 17, 99]):
        person, method = someone(program, age=age), program.spell("increase_age")
        before = state(program, person)
        for older in range(age + 1, age + 4):
            person.increase_age()
            held = read(program, person, "age")
            assert held == older, (
                f"The age was {older - 1} and we called {method}, so it should be {older}, "
                f"but it is {program.show(held)}."
            )
        expect_unchanged(program, person, before, f"Calling {method}", but="age")


@check("The net salary is the salary less the tax", points=15, hint="TAX is 100.0, and the result may be negative.")
def net_salary(program: Program) -> None:
    person, method = someone(program), program.spell("get_net_salary")
    generated = [program.pick(range(10_000, 800_000)) / 100 for _ in range(8)]
    for amount in program.each([1500.0, 250.75, 100.0, 99.99, 40.0, 0.0, 1_000_000.0, *generated]):
        salary = people.set_salary(program, person, amount)
        before = state(program, person)
        for when in ("", " on a second call"):
            net = person.get_net_salary()
            assert isinstance(net, int | float) and abs(net - (salary - TAX)) < 0.001, (
                f"The salary is {salary}, so {method} should return {round(salary - TAX, 2)}{when}, "
                f"but it returned {program.show(net)}."
            )
        expect_unchanged(program, person, before, f"Calling {method}")


@check(
    "Changing one person leaves another alone",
    points=10,
    hint="A property that belongs to the class is shared by every person. Each object needs its own.",
)
def independent_objects(program: Program) -> None:
    if not has_name(program):
        raise Blocked("This can be checked once we can make a Person that has a name.", by=constructor)
    people.start(program)
    first = program.new("Person", any_name(program), 30)
    before = state(program, first)
    second = program.new("Person", "Noor Maple", 45)
    expect_unchanged(program, first, before, "Making a second person")
    changes = {
        "Making the second person older": lambda: second.increase_age(),
        "Setting the second person's comments": lambda: second.set_comments("Works late"),
        "Setting the second person's salary": lambda: people.set_salary(program, second, 2500.0),
    }
    for action, change in changes.items():
        with suppress(Failure):  # A method that is missing or crashes has a check of its own.
            change()
        expect_unchanged(program, first, before, action)


@check("The demo makes and changes two people, and prints three lines", points=10)
def demo(program: Program) -> None:
    own_people, own_output = rehearse(program)
    output = program.output()
    if lines(output) != lines(DEMO_OUTPUT) and output == own_output:
        raise Blocked(
            f"The demo should print {program.show(DEMO_OUTPUT)}, but it printed {program.show(output)}. "
            "The cause is in Person: we get the same when we follow the demo's steps with your class."
        )
    program.expect_text(output, DEMO_OUTPUT, "The demo's output")

    program.once(people.readable)
    made = in_order(program, program.instances("Person"))
    assert len(made) == 2, f"The demo should make 2 Person objects, Ayse and David, but it made {len(made)}."
    for person, described in zip(made, DEMO_PEOPLE, strict=True):
        for key in [key for key in described if key in person and made != own_people]:
            assert person[key] == described[key], (
                f"When the demo ends, the {key} of {described['name']} should be {described[key]}, "
                f"but we found {person[key]}."
            )
    used = people.demo_names(program)
    for method, instead in {"say_name": None, "increase_age": "age", "get_comments": "comments"}.items():
        if declared := program.code.find_class("Person").method(method):
            assert used & {declared.name, instead}, f"The demo should call {declared.name}, but we found no such call."


def rehearse(program: Program) -> tuple[list[dict[str, str]], str | None]:
    """What the demo's steps give with this student's Person, whose mistakes are not the demo's."""
    with suppress(Failure):
        people.start(program)
        with program.capture() as steps:
            ayse, david = program.new("Person", "Ayse", 18), program.new("Person", "David", 22)
            david.increase_age()
            ayse.set_comments("Good student")
            ayse.say_name()
            david.say_name()
            comments = ayse.get_comments()
        printed = comments if isinstance(comments, str) else program.show(comments)
        return in_order(program, [ayse, david]), f"{steps.output}{printed}\n"
    return [], None


def in_order(program: Program, made: list[Remote]) -> list[dict[str, str]]:
    return sorted((state(program, person) for person in made), key=lambda held: held.get("name", ""))
