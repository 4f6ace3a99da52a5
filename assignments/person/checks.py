from grader import Blocked, Failure, Program, check

from .people import NAMES, PROPERTIES, expect_unchanged, rehearsal, someone, spelling, state

TAX = 100.0
DEMO_PEOPLE = [
    {"name": '"Ayse"', "age": "18", "comments": '"Good student"'},
    {"name": '"David"', "age": "23", "comments": '""'},
]


@check("Person has the four properties and the constant", points=10)
def properties(program: Program) -> None:
    for name, kind in {**PROPERTIES, "TAX": "double"}.items():
        with program.part(2):
            if program.language == "java":
                field = program.field("Person", name, kind)
                assert field.final or name != "TAX", "TAX should be a constant, but it is not declared final."
            else:
                held = (program.static("Person") if name == "TAX" else program.new("Person", NAMES[0], 30))[name]
                assert name != "TAX" or isinstance(held, int | float), f"Person.TAX should be a number, not {held!r}."


@check("A new person holds its name, its age and the defaults", points=15, hint="Look at what your constructor sets.")
def constructor(program: Program) -> None:
    for key, points in {"name": 5, "age": 4, "salary": 3, "comments": 3}.items():
        with program.part(points, f"A new person has the wrong {key}."):
            for name, age in program.each(zip(NAMES, [program.pick(range(20, 60)), 0, 1, 17, 104], strict=True)):
                program.restart()
                held = program.new("Person", name, age)[spelling(program, key)]
                due = {"name": name, "age": age, "salary": 0.0, "comments": ""}[key]
                told = f'We made Person("{name}", {age}), so its {key} should be {program.show(due)}'
                assert held == due, f"{told}, but it is {program.show(held)}."


@check("A person says their name", points=10)
def say_name(program: Program) -> None:
    for name in program.each([program.pick(NAMES), "bo"]):
        person, method = someone(program, name), program.spell("say_name")
        before = state(program, person)
        for _ in range(2):
            with program.capture() as call:
                person.say_name()
            assert call.output, f'{method} should print "{name}", but it printed nothing.'
            program.expect_text(call.output, f"{name}\n", f"What {method} printed")
            if not call.output.endswith("\n"):
                message = f'{method} should end the line after "{name}", but it did not.'
                raise Failure(message, cause="The name is printed without a line break.", share=0.7)
        expect_unchanged(program, person, before, f"Calling {method}")


@check("The getters and the setter work", points=15)
def accessors(program: Program) -> None:
    with program.part(5, "The name's getter returns something else."):
        for name in program.each([program.pick(NAMES), "bo"]):
            before = state(program, person := someone(program, name))
            program.expect_call(person, "get_name", gives=name, because=f'The person is named "{name}"')
            expect_unchanged(program, person, before, f"Calling {program.spell('get_name')}")
    with program.part(10, "The comments do not come back as they were set."):
        person, setter = someone(program), program.spell("set_comments")
        before = state(program, person)
        for comments in (f"Met {program.pick(NAMES)} today", " needs a NEW desk ", ""):
            person.set_comments(comments)
            program.expect_call(person, "get_comments", gives=comments, because=f'We called {setter}("{comments}")')
        expect_unchanged(program, person, before, "Setting and getting the comments", but="comments")


@check("The name has no setter", points=5)
def name_read_only(program: Program) -> None:
    declared = program.code.find_class("Person")
    if not declared or not (declared.field(spelling(program, "name")) or not program.fault_in(has_a_name)):
        raise Blocked("This can be checked once Person has a name property.", by=properties)
    for method in declared.methods:
        if method.name.replace("_", "").lower() == "setname":
            message = f"A person's name never changes, so Person should have no {method.name} method, but it has one."
            raise Failure(message, [program.code.finding(declared, "Take this method out", method.line)])


def has_a_name(program: Program) -> None:
    assert "name" in state(program, someone(program))


@check("Each birthday adds one year", points=10)
def increase_age(program: Program) -> None:
    for age in program.each([program.pick(range(20, 60)), 0, 17, 99]):
        person, method = someone(program, age=age), program.spell("increase_age")
        before = state(program, person)
        for older in range(age + 1, age + 4):
            person.increase_age()
            if (held := person[spelling(program, "age")]) != older:
                told = f"The age was {older - 1} and we called {method}, so it should be {older}"
                raise Failure(f"{told}, but it is {program.show(held)}.", cause="A birthday does not add one year.")
        expect_unchanged(program, person, before, f"Calling {method}", but="age")


@check("The net salary is the salary less the tax", points=15, hint="TAX is 100.0, and the result may be negative.")
def net_salary(program: Program) -> None:
    for points, salaries, cause in (
        (11, [1500, 250.75, 1_000_000, program.pick(range(10_000, 800_000)) / 100], "The net salary is wrong."),
        (4, [100, 99.99, 40, 0], "The net salary is wrong where the salary is no more than the tax."),
    ):
        with program.part(points, cause):
            person, field = someone(program), spelling(program, "salary")
            for salary in program.each(salaries):
                if program.excuse(person.__setitem__, field, float(salary)):  # Its type may have no room for cents.
                    person[field] = salary = int(salary)
                before = state(program, person)
                for because in (f"The salary is {salary:.2f}", f"The salary is {salary:.2f}, and we asked again"):
                    net = round(net, 2) if isinstance(net := person.get_net_salary(), float) else net
                    program.expect_answer(net, "get_net_salary", gives=round(salary - TAX, 2), because=because)
                expect_unchanged(program, person, before, f"Calling {program.spell('get_net_salary')}")


@check("Changing one person leaves another alone", points=10, hint="A property kept on the class is shared by all.")
def independent_objects(program: Program) -> None:
    if program.fault_in(has_a_name):
        raise Blocked("This can be checked once we can make a Person that has a name.", by=constructor)
    before = state(program, first := someone(program, program.pick(NAMES)))
    second = program.new("Person", "Noor Maple", 45)
    expect_unchanged(program, first, before, "Making a second person")
    for action, *change in (
        ("Making the second person older", second.increase_age),
        ("Setting the second person's comments", second.set_comments, "Works late"),
        ("Setting the second person's salary", second.__setitem__, spelling(program, "salary"), 2500),
    ):
        program.excuse(*change)  # A method that is missing or crashes has a check of its own.
        expect_unchanged(program, first, before, action)


@check("The demo makes and changes two people, and prints three lines", points=10)
def demo(program: Program) -> None:
    own_people, own_output = ([], "") if program.fault_in(rehearsal) else program.once(rehearsal)
    made = [state(program, person) for person in program.instances("Person")]
    assert made, "The demo should make two Person objects, Ayse and David, but it made none."
    with program.part(5):
        if not own_output.strip() or program.output() != own_output:
            program.expect_text(program.output(), "Ayse\nDavid\nGood student\n", "The demo's output")
    with program.part(5):
        assert len(made) == 2, f"The demo should make 2 Person objects, Ayse and David, but it made {len(made)}."
        for person, due in zip(sorted(made, key=lambda one: one.get("name", "")), DEMO_PEOPLE, strict=True):
            for key in (key for key in due if key in person and person not in own_people):
                told = f"When the demo ends, the {key} of {due['name']} should be {due[key]}"
                assert person[key] == due[key], f"{told}, but we found {person[key]}."
        apart = [one for one in program.code.outlines if all(cls.name != "Person" for cls in one.classes)]
        used = {name for file in apart or program.code.outlines for name in file.names}
        for method, instead in {"say_name": None, "increase_age": "age", "get_comments": "comments"}.items():
            if declared := program.code.find_class("Person").method(method):
                assert used & {declared.name, instead}, f"The demo should call {declared.name}, but we found no call."
