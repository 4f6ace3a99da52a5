"""A failure points at the line that printed or returned it, and its steps can be followed."""

import pytest
from msgspec.structs import replace

from grader.grading import tracing
from grader.grading.engine import Engine, Options
from grader.reports.disclosure import for_student
from grader.reports.student_page import student_page
from grader.result import Result
from grader.sandbox.isolation import choose_isolation
from tests.support import check_named, run_grader, submission, write_assignment

CHECKS = """
    @check("Dialogue", points=1)
    def dialogue(program):
        program.expect_text(program.output(3), "Number? Total: 6\\nBye\\n")

    @check("Value", points=1)
    def value(program):
        found = program.static("Main").total(4)
        assert found == 10, f"We got {program.show(found)}."

    @check("Long", points=1, hidden=True)
    def secret(program):
        assert program.static("Main").total(7654) == -1, "No."
"""
PYTHON = """\
def total(n):
    result = 0
    for i in range(n + 1):
        result += i
    return result

if __name__ == "__main__":
    n = int(input("Number? "))
    print("Total: ", end="")
    print(total(n))
    print("Bye")
"""
JAVA = """\
public class Main { static int total(int n) {
    int result = 0;
    for (int i = 0; i < n + 1; i++)
        result += i;
    return result;
}
public static void main(String[] args) { System.out.print("Number? ");
    int n = new java.util.Scanner(System.in).nextInt();
    System.out.print("Total: ");
    System.out.println(total(n));
    System.out.println("Bye");
} }
"""
both = pytest.mark.parametrize(("name", "source"), [("main.py", PYTHON), ("Main.java", JAVA)], ids=["python", "java"])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("lab")


@pytest.fixture(scope="module")
def grade(folder):
    assignment = write_assignment(folder, CHECKS, 'main = "Main"\nclasses = ["Main"]\n[limits]\ncpu_seconds = 0.5')
    with Engine(assignment, Options(isolation=choose_isolation(required=True), debug=True)) as engine:
        yield lambda name, source: engine.grade(submission({name: source}))


def pointed(check):
    return [(finding.line, finding.message) for finding in check.findings]


@both
def test_a_wrong_value_and_a_wrong_print_have_their_lines(grade, name, source):
    result = grade(name, source.replace("n + 1", "n"))
    assert pointed(check_named(result, "dialogue")) == [(10, '"3" was printed here')]
    assert pointed(value := check_named(result, "value")) == [(5, "total returned 6 here")]
    assert [step.line for step in value.steps] == [2, 3, 4, 3, 4, 3, 4, 3, 4, 3, 5]
    assert value.steps[6].variables == {"n": "4", "result": "3", "i": "2"}
    assert (value.steps[-1].note, value.steps[-1].marked, value.steps[-1].calls) == ("returns 6", True, ("total",))
    steps = check_named(result, "dialogue").steps
    assert "".join(step.printed + step.typed for step in steps) == "Number? 3\nTotal: 3\nBye\n"
    assert [(step.line, step.printed) for step in steps if step.marked] == [(10, "3\n")]
    assert Result.from_json(result.to_json()) == result


@both
def test_a_hidden_check_keeps_no_steps(grade, name, source):
    result = grade(name, source)
    assert check_named(result, "secret").steps == ()
    assert pointed(check_named(result, "secret")) == [(5, "total returned 29295685 here")]
    assert b"29295685" not in for_student(result).to_json() + student_page(result).encode()


@both
def test_a_long_run_keeps_its_start_and_its_end_and_changes_no_mark(grade, name, source, monkeypatch):
    source = source.replace("n + 1", "n + 4000")
    result = grade(name, source)
    steps = check_named(result, "value").steps
    assert len(steps) < 30
    assert (steps[0].line, steps[-1].line, steps[-3].variables["i"]) == (2, 5, "4003")
    (gap,) = [step for step in steps if not step.path]
    assert f"{2 * 4004 + 3 - (len(steps) - 1):,} steps" in gap.note
    assert grade(name, source) == result
    monkeypatch.setattr(tracing.Tracing, "of", lambda *_: None)
    assert grade(name, source).checks == tuple(replace(check, findings=(), steps=()) for check in result.checks)


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("main.py", PYTHON.replace("return result", "return total(n)")),
        ("Main.java", JAVA.replace("return result", "return total(n)")),
        ("main.py", PYTHON.replace("for i in range(n + 1):", "while (i := 0) < n:")),
    ],
    ids=["python-recursion", "java-recursion", "loop"],
)
def test_a_run_without_end_shows_its_start(grade, name, source):
    steps = check_named(grade(name, source), "value").steps
    assert [step.line for step in steps[:3]] == [2, 3, 4]
    assert not steps[-1].path


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("return result", "n = 0", (5, "total ended here without reaching a `return`, so it gave None")),
        ("return result", "return None", (5, "total returned None here")),
        ("return result", "try:\n        return 7\n    finally:\n        n = 0", (6, "total returned 7 here")),
    ],
)
def test_how_a_function_ends(grade, old, new, expected):
    assert expected in pointed(check_named(grade("main.py", PYTHON.replace(old, new)), "value"))


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ('print("Bye")\n    print("Bye")', (12, '"Bye" was printed here')),
        ("n = 0", (11, "The program ended after this line")),
        ('print("By", end="")\n    n = 0', (12, "The program ended after this line")),
        ('print("By")\n    n = 0', (11, '"By" was printed here')),
        ("input()", (11, "The program was waiting for input here")),
    ],
)
def test_how_a_dialogue_ends(grade, new, expected):
    assert expected in pointed(check_named(grade("main.py", PYTHON.replace('print("Bye")', new)), "dialogue"))


@both
def test_a_run_too_long_to_follow_still_has_its_prints(grade, name, source):
    dialogue = check_named(grade(name, source.replace("n + 1", "60000")), "dialogue")
    assert pointed(dialogue) == [(10, '"1799970000" was printed here')]
    assert "".join(step.printed for step in dialogue.steps) == "Number? Total: 1799970000\nBye\n"
    assert not any(step.marked for step in dialogue.steps)


def test_a_run_that_goes_differently_when_it_is_traced_shows_nothing(grade):
    source = "import sys\n" + PYTHON.replace("return result", "return 2 if sys.gettrace() else 1")
    value = check_named(grade("main.py", source), "value")
    assert (value.message, value.findings, value.steps) == ("We got 1.", (), ())


OBJECTS = {
    "main.py": """
        class Card:
            def __init__(self): self.rank, self.suit = 3, "a\\n"
            def __repr__(self): raise SystemExit
        def total(n):
            hand, seen, pair = [Card()], {"a": [1.5, None]}, (1,)
            return 0
    """,
    "Main.java": """
        import java.util.*;
        class Card { int rank = 3; String suit = "a\\n"; public String toString() { System.exit(1); return ""; } }
        public class Main { static int total(int n) {
            List<Card> hand = List.of(new Card(
                )); Map<Character, long[]> seen = Map.of('a', new long[] {1, 2}); boolean pair = n > 3;
            return 0;
        } }
    """,
}


@pytest.mark.parametrize(
    ("name", "seen", "pair"), [("main.py", '{"a": [1.5, None]}', "(1,)"), ("Main.java", "{'a'={1, 2}}", "true")]
)
def test_variables_are_written_without_running_the_students_code(grade, name, seen, pair):
    last = check_named(grade(name, OBJECTS[name]), "value").steps[-1]
    assert last.variables == {"n": "4", "hand": '[Card(rank=3, suit="a\\n")]', "seen": seen, "pair": pair}


def test_a_report_of_large_values_stays_small(grade):
    names = "".join(f'    v{number} = "<\\U0001f600" * 500 + str(n)\n' for number in range(300))
    result = grade("main.py", PYTHON.replace("    return result", f"{names}    print(v1 * 9)\n    return v1"))
    assert check_named(result, "dialogue").steps
    assert check_named(result, "value").steps
    assert len(student_page(result).encode()) < 600_000


def test_replay_gives_the_steps_as_a_table(grade, folder, tmp_path):
    (tmp_path / "main.py").write_text(PYTHON.replace("n + 1", "1"))
    done = run_grader("replay", folder, tmp_path, "value", "--steps")
    assert done.returncode == 1
    assert (
        "Step  Line  Code                What it did\n"
        "1     2     result = 0          n = 4\n"
        "                                result = 0\n"
        "2     3     for i in range(1):  i = 0\n"
        "3     4     result += i\n"
        "4     3     for i in range(1):\n"
        "5     5     return result       returns 0      <- here\n"
    ) in done.stdout
    assert run_grader("replay", folder, tmp_path, "secret", "--steps").stdout == ""


UNSEEN = """
    @check("Quiet", points=1)
    def quiet(program):
        with program.quietly():
            for n in (0, 4):
                program.expect_call(program.static("Main"), "total", n, gives=n * (n + 1) // 2, because="We added")

    @check("Many", points=1)
    def many(program):
        found = program.call_all((program.static("Main"), "total", n) for n in (1, 4, 3, 0))
        assert found == [1, 10, 6, 0], f"total gave {found}."

    @check("Unrelated", points=1)
    def unrelated(program):
        program.call_all([(program.static("Main"), "total", 3)])
        assert False, "It is about something else."

    @check("Text", points=1)
    def text(program):
        with program.quietly():
            program.static("Main").total(500)  # Later steps are no longer described.
            program.expect_text(program.static("Main").word(), "Hello")

    @check("Several lines", points=1)
    def several(program):
        assert "6" in program.run().send(3), "We expected 6."

    @check("Quoted", points=1)
    def quoted(program):
        assert "Bye" not in program.run().send(3), 'It is too soon for "Bye".'

    @check("Two parts", points=2)
    def two(program):
        for n in (3, 4):
            with program.part(1):
                assert program.static("Main").total(n) == -1, f"Wrong for {n}."
"""


@both
def test_a_call_that_the_transcript_leaves_out_has_its_line(tmp_path, name, source):
    source = source.replace("n + 1", "n").replace("} }", '} static String word() { return "Helo"; } }')
    source += 'def word(): return "Helo"' * name.endswith(".py")
    assignment = write_assignment(tmp_path, UNSEEN, 'main = "Main"\nclasses = ["Main"]')
    with Engine(assignment, Options(isolation=choose_isolation(required=True), debug=True)) as engine:
        quiet, many, unrelated, text, several, quoted, two = engine.grade(submission({name: source})).checks
    assert pointed(quiet) == [(5, "total returned 6 here")]
    assert quiet.steps[-1].marked
    assert pointed(many) == [(5, "Each call of total returned here")]
    assert (unrelated.findings, unrelated.steps) == ((), ())
    assert pointed(text) == [(12, 'word returned "Helo" here')]
    # Of several printed lines, none is blamed unless the message quotes it.
    assert [(step.kind, step.text) for step in several.transcript if step.marked] == [("input", "3")]
    assert [step.text for step in quoted.transcript if step.marked] == ["Bye"]
    assert [step.text for step in two.transcript] == ["this run shows the first problem above", "Main.total(3) -> 3"]


def test_an_empty_program_has_no_line_to_point_at(grade):
    assert all(finding.line for finding in check_named(grade("main.py", "# Nothing yet.\n"), "dialogue").findings)
