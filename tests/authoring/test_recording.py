import shutil

import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.recording import outdated_recordings
from grader.errors import UsageError
from grader.sandbox.isolation import NO_ISOLATION
from tests.authoring.drafts import draft, edit, recorded, verdict, write
from tests.support import grade

GREETER = 'name = input("Name: ")\nprint("Hello")\nprint(name)\n'
GREETING = 'program.prints_as_reference("Ada")'


@pytest.fixture
def greeter(tmp_path):
    return recorded(draft(tmp_path, GREETING, GREETER))


def test_grading_needs_no_reference_and_marks_the_wrong_line(greeter):
    shutil.rmtree(greeter.folder / "reference")
    kit = load_assignment(str(greeter.folder))
    assert verdict(kit, 'print("Name:")\nprint(f"Hello\\n{input()}")').status == "passed"
    wrong = verdict(kit, GREETER.replace("(name)", "(name.lower())"))
    assert wrong.message.startswith('The output after we typed "Ada"')
    assert [step.text for step in wrong.transcript if step.marked] == ["ada"]


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ('name = input()\nprint("Name: Hello")\nprint(name)', "before the first input"),
        (GREETER + "input()", "waits for input"),
        (GREETER + "1 / 0", "ZeroDivisionError"),
        ('print("Name:")', "ended early"),
    ],
)
def test_the_same_text_is_not_enough(greeter, source, said):
    assert said in verdict(greeter, source).message


def test_a_filter_may_read_all_before_it_prints(tmp_path):
    solution = "import sys\nfor line in sys.stdin:\n    print(2 * int(line))\nprint('done')"
    assignment = recorded(draft(tmp_path, "program.prints_as_reference(1, 2)", solution))
    at_once = "import sys\nfor line in sys.stdin.read().split():\n    print(2 * int(line))\nprint('done')"
    assert verdict(assignment, at_once).status == "passed"
    assert verdict(assignment, at_once.replace("2 *", "3 *")).status == "failed"
    assert verdict(assignment, solution.replace("print('done')", "")).status == "failed"


def test_arguments_and_files_at_the_assignments_strictness(tmp_path):
    write(tmp_path, {"data/in.txt": "2\n"})
    body = 'program.prints_as_reference(args=["in.txt"], files=["in.txt"], writes=["out.txt"])'
    solution = (
        "import sys\nn = int(open(sys.argv[1]).read())\nprint('Third', n / 3)\nopen('out.txt', 'w').write(str(n))"
    )
    assignment = recorded(draft(tmp_path, body, solution, 'strictness = "numbers:0.01"'))
    assert verdict(assignment, solution.replace("'Third', n / 3", "'third  0.67'")).status == "passed"
    assert "0.7 should be" in verdict(assignment, solution.replace("n / 3", "0.7")).message
    assert "The file out.txt" in verdict(assignment, solution.replace("str(n)", "'9'")).message


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        ("0.1 + 0.2", "0.3", "0.3001"),
        ("10**12", "1e12", "10**12 + 1"),
        ("True", "1", "2"),
        ("float('nan')", "float('nan')", "None"),
        ("{0, 8}", "{8, 0}", "{0, 9}"),
        ("[1, ['a ']]", "[1, ['a ']]", "[1, ['a']]"),
        ("[1, 2]", "[1.0, 2]", "(1, 2)"),
        ("[1, 2]", "sorted({2, 1})", "{1, 2}"),
        ("[0, 1]", "[0, 1]", "iter([0, 1])"),
        ("(1, 2)", "__import__('collections').namedtuple('P', 'a b')(1, 2)", "[1, 2]"),
        ("3.337e-10", "5 * 6.674e-11", "0"),
        ("[0.1 + 0.2 - 0.3, 1.0]", "[0, 1]", "[1e-6, 1]"),
        ("7**9000", "7**9000", "7**9000 + 1"),
        ("__import__('fractions').Fraction(1, 3)", "__import__('fractions').Fraction(2, 6)", "1 / 3"),
        ("__import__('itertools').count()", "(i for i in range(10**9))", "iter(range(500))"),
        ("{((0, 0), frozenset([1])): 2}", "{((0, 0), frozenset([1])): 2}", "{((0, 0), (1,)): 2}"),
        ("{'a': 1, (1, 2): 2}", "{(1, 2): 2, 'a': 1}", "{'a': 1, (1, 2): 3}"),
    ],
)
def test_returned_values(tmp_path, expected, right, wrong):
    source = "def answer(n):\n    return {}".format
    assignment = recorded(draft(tmp_path, 'program.returns_as_reference("Main", "answer", 3)', source(expected)))
    assert verdict(assignment, source(right)).status == "passed"
    assert verdict(assignment, source(wrong)).message.startswith("answer(3) should return")


@pytest.mark.parametrize(
    ("path", "old", "new", "said"),
    [
        ("checks.py", "Ada", "Tom", "no recording"),
        ("reference/python/solution/main.py", "Hello", "Hi", "reference has changed"),
        ("data/recorded/same.json", "{", "<", "damaged"),
        ("data/recorded/same.json", '"format": 2', '"format": 3', "later Gradewright"),
    ],
)
def test_a_bad_recording_is_an_error_until_it_is_made_again(greeter, path, old, new, said):
    edit(greeter.folder / path, old, new)
    changed = load_assignment(str(greeter.folder))
    result = grade(changed, {"main.py": GREETER})
    assert (result.status, result.score) == ("error", None)
    assert said in result.message and "--record" in result.message
    solution = (greeter.folder / "reference/python/solution/main.py").read_text()
    assert verdict(recorded(changed), solution).status == "passed"


def test_other_line_ends_leave_recordings_fresh(greeter):
    for path in ("reference/python/solution/main.py", "data/recorded/same.json"):
        (greeter.folder / path).write_bytes((greeter.folder / path).read_bytes().replace(b"\n", b"\r\n"))
    again = load_assignment(str(greeter.folder))
    assert verdict(again, GREETER).status == "passed"
    assert not outdated_recordings(again, ["python"], NO_ISOLATION)


def test_a_renamed_check_leaves_no_file_behind(greeter):
    edit(greeter.folder / "checks.py", "def same", "def greets_well")
    recorded(load_assignment(str(greeter.folder)))
    assert [path.name for path in (greeter.folder / "data/recorded").iterdir()] == ["greets-well.json"]


@pytest.mark.parametrize(
    ("body", "solution", "said"),
    [
        ("program.prints_as_reference()", "import random\nprint(random.random() < 0.01)", "depends on chance"),
        ("program.prints_as_reference()", "import time\nprint(time.time())", "on the clock"),
        ("program.prints_as_reference()", "input()", "more input"),
        ("program.prints_as_reference(1)", "pass", "ended early"),
        ("program.prints_as_reference()", "1 / 0", "main.py, line 1"),
        ("program.prints_as_reference(program.pick([1, 2]))", "input()", "cannot follow `pick`"),
        ("program.prints_as_reference(args='a b')", "pass", "is a list"),
        ("program.prints_as_reference(files=['gone.txt'])", "pass", "no file gone.txt"),
        ("program.returns_as_reference('Main', 'f')", "def f(): return object()", "Only numbers"),
        ("program.static('Main').f()[0]", "def f(): return 1", "not subscriptable"),
    ],
)
def test_what_cannot_be_recorded_is_refused_with_its_line(tmp_path, body, solution, said):
    with pytest.raises(UsageError, match=r"checks\.py, line 4: ") as refusal:
        recorded(draft(tmp_path, body, solution))
    assert said in str(refusal.value)
    assert not (tmp_path / "data").exists()
