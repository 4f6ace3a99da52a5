from contextlib import suppress

from grader import Blocked, Failure, Program, Remote, check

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
    for name, kind in {**PROPERTIES, "TAX": "double"}.items():
        with program.part(2):
            if program.language == "java":
                field = program.field(people.home_of(program, name), name)
                assert field.type.split(".")[-1] == kind, (
                    f"{name} should have the type {kind}, but it has {field.type}."
                )
                assert field.final or name != "TAX", "TAX should be a constant, but it is not declared final."
            elif name == "TAX":
                tax = program.static("Person")["TAX"]
                assert isinstance(tax, int | float), f"Person.TAX should be a number, but it is {program.show(tax)}."
            else:
                people.expect_property(program.new("Person", "Mina Oak", 30), name)


@check("A new person holds its name, its age and the defaults", points=15, hint="Look at what your constructor sets.")
def constructor(program: Program) -> None:
    for key, points in {"name": 5, "age": 4, "salary": 3, "comments": 3}.items():
        with program.part(points, cause=f"A new person has the wrong {key}."):
            for age in program.each([program.pick(range(20, 60)), 0, 1, 17, 104]):
                name = any_name(program)
                program.restart()
                held = read(program, program.new("Person", name, age), key)
                expected = {"name": name, "age": age, "salary": 0.0, "comments": ""}[key]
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
            if not call.output:
                raise Failure(
                    f'{method} should print "{name}", but it printed nothing.', cause="The name is not printed."
                )
            program.expect_text(call.output, f"{name}\n", f"What {method} printed")
            if not call.output.endswith("\n"):
                message = f'{method} should end the line after "{name}", but it did not.'
                raise Failure(message, cause="The name is printed without a line break.", share=0.7)
        expect_unchanged(program, person, before, f"Calling {method}")


@check("The getters and the setter work", points=15)
def accessors(program: Program) -> None:
    with program.part(5, cause="The name's getter returns something else."):
        for name in program.each([any_name(program), "bo"]):
            person = someone(program, name)
            before = state(program, person)
            program.expect_call(person, "get_name", gives=name, because=f'The person is named "{name}"')
            expect_unchanged(program, person, before, f"Calling {program.spell('get_name')}")
    with program.part(10, cause="The comments do not come back as they were set."):
        person, setter = someone(program), program.spell("set_comments")
        before = state(program, person)
        for comments in (f"Met {any_name(program)} today", " needs a NEW desk ", ""):
            person.set_comments(comments)
            program.expect_call(person, "get_comments", gives=comments, because=f'We called {setter}("{comments}")')
        expect_unchanged(program, person, before, "Setting and getting the comments", but="comments")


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
            if (held := read(program, person, "age")) != older:
                told = f"The age was {older - 1} and we called {method}"
                message = f"{told}, so it should be {older}, but it is {program.show(held)}."
                raise Failure(message, cause="A birthday does not add exactly one year.")
        expect_unchanged(program, person, before, f"Calling {method}", but="age")


@check("The net salary is the salary less the tax", points=15, hint="TAX is 100.0, and the result may be negative.")
def net_salary(program: Program) -> None:
    with program.part(11):
        expect_net_salaries(program, [1500.0, 250.75, 1_000_000.0, program.pick(range(10_000, 800_000)) / 100], "")
    with program.part(4):
        expect_net_salaries(program, [100.0, 99.99, 40.0, 0.0], " where the salary is no more than the tax")


def expect_net_salaries(program: Program, amounts: list[float], where: str) -> None:
    person, method = someone(program), program.spell("get_net_salary")
    for amount in program.each(amounts):
        salary = people.set_salary(program, person, amount)
        before = state(program, person)
        for when in ("", " on a second call"):
            net = person.get_net_salary()
            if not (isinstance(net, int | float) and abs(net - (salary - TAX)) < 0.001):
                told = f"The salary is {salary}, so {method} should return {round(salary - TAX, 2)}{when}"
                returned = "nothing" if net is None else program.show(net)
                raise Failure(f"{told}, but it returned {returned}.", cause=f"The net salary is wrong{when or where}.")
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
    with program.part(5):
        output = program.output()
        # Person's own mistakes have their own checks.
        if output != own_output or not output.strip():
            program.expect_text(output, DEMO_OUTPUT, "The demo's output")
    with program.part(5):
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
                assert used & {declared.name, instead}, f"The demo should call {declared.name}, but we found no call."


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
