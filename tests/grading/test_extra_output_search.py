"""A question or a line that the task does not have is named, costs once, and is passed by."""

import pytest

from grader.assignment.loading import load_assignment
from tests.authoring.drafts import write
from tests.support import grade, run_grader, write_assignment

CHECKS = """
    def judged(program, age, verdict):
        console = program.run()
        program.expect_text(console.read(), "Age? ")
        program.expect_text(console.send(age), verdict)
        console.expect_end()

    @check("Child", points=30)
    def child(program): judged(program, 5, "Child")

    @check("Adult", points=30)
    def adult(program): judged(program, 40, "Adult")

    @check("Whole", points=40)
    def whole(program): program.expect_text(program.output(18), "Age? Adult")
    """
RIGHT = 'age = int(input("Age? "))\nprint("Adult" if age >= 18 else "Child")\n'


@pytest.fixture(scope="module")
def assignment(tmp_path_factory):
    return write_assignment(tmp_path_factory.mktemp("ages"), CHECKS)


@pytest.mark.parametrize(
    ("work", "named"),
    [
        (RIGHT + 'input("Press Enter to exit")', 'after "Press Enter to exit"'),
        (RIGHT + 'while input("Again? (y/n) ") != "n": pass\nprint("Bye")', 'after "Again? (y/n)"'),
        (RIGHT + 'while int(input("1 to go on, 0 to stop: ")): pass', 'We typed "0"'),
        ('print("Hello", input("Your name: "))\n' + RIGHT, 'after "Your name:"'),
        ('print("=====\\nTicket office\\n=====\\n")\n' + RIGHT, 'prints "====="'),
        (RIGHT + 'print("You typed", age)', 'prints "You typed 5"'),
        (RIGHT + "print(age)", 'prints "5"'),
        ('print("Ages")\n' + RIGHT, 'prints "Ages"'),
    ],
)
def test_an_extra_costs_a_twentieth_in_one_check(assignment, work, named):
    result = grade(assignment, {"main.py": work})
    (charged,) = [check for check in result.checks if check.status != "passed"]
    assert (result.score, named in charged.message) == (95, True)
    assert grade(assignment, {"main.py": work}, only=("adult",)).score == 30


def test_a_check_alone_gets_past_an_extra_that_only_another_check_shows(tmp_path):
    blind = """
    @check("It ends", points=10)
    def ends(program):
        console = program.run(lenient=True)
        console.send(5)
        if console.waiting:
            raise Blocked("We could not get to the end.", by=child)
    """
    assignment, work = write_assignment(tmp_path, CHECKS + blind), {"main.py": 'input("Your name: ")\n' + RIGHT}
    assert grade(assignment, work).checks[-1].points == grade(assignment, work, only=("ends",)).score == 10


def test_a_real_fault_behind_an_extra_is_still_found(assignment):
    result = grade(assignment, {"main.py": RIGHT.replace(">=", ">") + 'input("Press Enter to exit")'})
    assert [check.points for check in result.checks] == [25, 30, 0]
    assert "Child" in result.checks[2].message


@pytest.mark.parametrize(
    "work",
    [
        'input("Age? ")\nprint("Child\\nAdult")',
        'input("Age? ")\nprint("Adult\\nChild")',
        RIGHT.replace("Age?", "How old are you?"),
        RIGHT.replace("Age?", "age:"),
        "while True:\n    " + RIGHT.replace("\n", "\n    "),
        RIGHT + 'print("Adult" if age >= 18 else "Child")',
    ],
)
def test_hedging_wrong_words_and_a_loop_that_never_ends_are_no_extras(assignment, work):
    assert grade(assignment, {"main.py": work}).score == 0


def test_in_java(assignment):
    work = """
        public class Main {
            public static void main(String[] args) {
                var in = new java.util.Scanner(System.in);
                do {
                    System.out.print("Age? ");
                    System.out.println(in.nextInt() >= 18 ? "Adult" : "Child");
                    System.out.println("Another?");
                } while (in.next().equals("y"));
            }
        }"""
    assert grade(assignment, {"Main.java": work}).score == 95


def cases(*expected):
    """A check of 10 points for each input, its output, and whether it is hidden."""
    return "".join(
        f'@check("Case", points=10, hidden={hidden})\n'
        f"def case_{index}(program): program.expect_text(program.output({typed!r}), {text!r})\n"
        for index, (typed, text, hidden) in enumerate(expected)
    )


@pytest.mark.parametrize("strictness", ["exact", "words"])
def test_a_right_answer_that_is_printed_too_often_is_a_wrong_output(tmp_path, strictness):
    opening = "Of all the pupils whose ages you gave us today, "
    checks = cases(*((ages, f"{opening}{max(ages)} is the oldest", False) for ages in ("57", "66", "88")))
    work = f"""
        ages = input()
        print({opening!r}, end="")
        for age in ages:
            if age == max(ages):
                print(age, "is the oldest")"""
    result = grade(write_assignment(tmp_path, checks, f'main = "Main"\nstrictness = "{strictness}"'), {"main.py": work})
    assert [check.points for check in result.checks] == [10, 0, 0]
    assert "This line is right, but it is printed too often." in result.checks[1].message


def test_a_line_that_the_model_answer_prints_in_a_case_that_was_never_reached_is_no_extra(tmp_path):
    checks = """
        @check("One", points=1)
        def one(program): program.prints_as_reference(1)

        @check("Two", points=1)
        def two(program): program.prints_as_reference(2)

        @check("Others", points=1)
        def others(program):
            program.prints_as_reference(3)
            program.prints_as_reference(0)
        """
    write_assignment(tmp_path, checks)
    model = 'n = int(input())\nprint("Some" if n else "None at all")'
    write(tmp_path / "reference/python/solution", {"main.py": model})
    run_grader("verify", tmp_path, "--record", "--language", "python", "--seeds", 1, "--jobs", 1)
    work = 'n = int(input())\nprint("Some" if n < 3 else "Many")\nprint({!r})'
    recorded = load_assignment(str(tmp_path))
    assert grade(recorded, {"main.py": work.format("None at all")}).score == 0
    assert grade(recorded, {"main.py": work.format("Goodbye")}).score == 1.85


@pytest.mark.parametrize(
    ("visible", "extra", "points"),
    [
        ("ab", "Welcome", [8, 10, 10, 10]),
        ("a", "Welcome", [0, 10, 10]),
        ("ab", "y", [8, 10, 0, 0]),
        ("", "Welcome", [9, 10]),
    ],
)
def test_a_kit_gives_the_visible_checks_the_same_marks_and_an_extra_costs_once(tmp_path, visible, extra, points):
    shown, hidden = [(word, word, False) for word in visible], [(word, word, True) for word in "xy"]
    work = {"main.py": f"print(input())\nprint({extra!r})"}
    whole = grade(write_assignment(tmp_path / "whole", cases(*shown, *hidden)), work)
    withheld = 'main = "Main"\n[[withheld]]\nid = "secret"\ntitle = "Hidden"\npoints = 20'
    kit = grade(write_assignment(tmp_path / "kit", cases(*shown), withheld), work)
    assert [check.points for check in whole.checks] == points
    assert [check.points for check in kit.checks] == points[: len(visible)]
