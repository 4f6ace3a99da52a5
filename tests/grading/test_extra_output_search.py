"""A question or a line that the task does not have is named, costs once, and is passed by."""

import pytest

from tests.support import grade, write_assignment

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
    ],
)
def test_an_extra_costs_a_twentieth_in_one_check(assignment, work, named):
    result = grade(assignment, {"main.py": work})
    (charged,) = [check for check in result.checks if check.status != "passed"]
    assert (result.score, named in charged.message) == (95, True)
    assert grade(assignment, {"main.py": work}, only=("adult",)).score == 30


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
        RIGHT + "print(age)",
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
