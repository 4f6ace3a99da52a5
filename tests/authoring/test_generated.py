"""Cases that are drawn when the author records."""

import shutil
from random import Random

import pytest

from grader import some
from grader.api.some import Drawing, drawn, edges_of
from grader.assignment.loading import load_assignment
from grader.authoring.verify_advice import case_advice
from grader.errors import UsageError
from grader.sandbox.isolation import NO_ISOLATION
from tests.authoring.drafts import draft, edit, recorded, verdict
from tests.support import grade

FEE = "def fee(age):\n    return 0 if age < 6500 else 9"
ANY_AGE = 'program.returns_as_reference("Main", "fee", some.integer(0, 10**6))'
MENU = """
    while (choice := input("Choice: ")) != "quit":
        print(int(input("Number: ")) * 2 if choice == "double" else "Unknown")
    """


def shared_by_cases(assignment):
    edit(assignment.folder / "checks.py", "points=1", "points=1, per_case=True")
    return recorded(load_assignment(str(assignment.folder)))


def test_a_kit_holds_the_boundaries_and_gives_one_mark_under_every_seed(tmp_path):
    recorded(draft(tmp_path, ANY_AGE, FEE))
    shutil.rmtree(tmp_path / "reference")
    kit = load_assignment(str(tmp_path))
    assert verdict(kit, "def fee(age): return 9 * (age >= 6500)").status == "passed"
    said = {grade(kit, {"main.py": FEE.replace("<", "<=")}, seed=seed).checks[0].message for seed in (0, 1)}
    assert said == {"fee(6500) should return 9, but it returned 0."}


def test_the_smallest_failing_case_is_shown(tmp_path):
    body = 'program.returns_as_reference("Main", "top", some.list_of(some.integer(), shortest=1))'
    assignment = recorded(draft(tmp_path, body, "top = max"))
    assert verdict(assignment, "def top(all): return max(0, *all)").message.startswith("top([-1]) should return -1,")


def test_drawn_cases_can_share_the_points(tmp_path):
    assignment = shared_by_cases(draft(tmp_path, ANY_AGE.replace("10**6", "3"), FEE))
    result = verdict(assignment, "def fee(age): return age // 3")
    assert (result.points, result.message.splitlines()[-1]) == (0.75, "3 of 4 cases passed.")


def test_a_tuple_in_a_drawn_dialogue_is_several_lines(tmp_path):
    body = 'program.prints_as_reference(*some.list_of(("double", some.integer(1, 2)), longest=1), "quit")'
    assignment = shared_by_cases(draft(tmp_path, body, MENU))
    result = verdict(assignment, MENU.replace("* 2", "** 2"))
    assert result.message.startswith('The output after we typed "1"') and "2 of 3 cases" in result.message


def test_a_check_can_judge_drawn_cases_by_its_own_rule(tmp_path):
    body = """for n, known in program.each((some.integer(2, 500), some.one_of({1}))):
        assert type(known) is set
        factor = program.static("Main").factor(n)
        assert factor > 1 and n % factor == 0, f"{factor} is no factor of {n}." """
    assignment = recorded(draft(tmp_path, body, "def factor(n): return n"))
    assert verdict(assignment, "def factor(n): return 2 if n % 2 == 0 else n").status == "passed"
    assert verdict(assignment, "def factor(n): return 2").message == "2 is no factor of 3."


def test_a_drawn_call_that_the_model_answer_crashes_on_is_left_out(tmp_path):
    body = 'program.acts_as_reference("Main", *some.list_of(some.one_of(("put", 1), "take"), longest=3))'
    stack = "class Main:\n def __init__(s): s.all = []\n def put(s, x): s.all += [x]\n def take(s): return s.all.pop()"
    assignment = recorded(draft(tmp_path, body, stack))
    assert verdict(assignment, stack.replace("s.all.pop()", "s.all and s.all.pop()")).status == "passed"
    assert verdict(assignment, stack.replace("s.all.pop()", "0")).message.startswith("take() should return 1")


@pytest.mark.parametrize(
    ("argument", "said"),
    [("some.integer().where(lambda n: n > 100)", "Hardly anything"), ('f"{some.integer()}"', "has no value here")],
)
def test_a_description_that_gives_nothing_is_refused(tmp_path, argument, said):
    with pytest.raises(UsageError, match=said):
        recorded(draft(tmp_path, f'program.returns_as_reference("Main", "fee", {argument})', FEE))


@pytest.mark.parametrize(
    ("kind", "fits", "ends"),
    [
        (some.integer(3, 9), lambda n: 3 <= n <= 9, [3, 9]),
        (some.number(0.1, 0.7, 1), lambda n: 0.1 <= n == round(n, 1) <= 0.7, [0.1, 0.7]),
        (some.text("ab", 1, 3), lambda text: 1 <= len(text) <= 3 and set(text) <= set("ab"), ["a", "b"]),
        (some.list_of(some.integer(5, 6), 0, 2), lambda items: len(items) <= 2, [[], [5], [6]]),
        (some.list_of(0, 12, 12), lambda items: items == [0] * 12, [[0] * 12]),
    ],
)
def test_values_fit_their_description_and_its_ends_are_tried(kind, fits, ends):
    drawing = Drawing(Random(0), [2, 8, 100])
    edges = edges_of(kind, drawing)
    assert all(end in edges for end in ends)
    assert all(map(fits, [*edges, *(drawn(kind, drawing) for _ in range(200))]))


@pytest.mark.parametrize(
    ("body", "advised"),
    [(ANY_AGE, []), ('assert program.static("Main").fee(3) == 0', ["Only a few cases try fee (1)"])],
)
def test_verify_suggests_them_for_a_function_with_few_cases(tmp_path, body, advised):
    assignment = recorded(draft(tmp_path, body, FEE))
    assert [note.title for note in case_advice(assignment, "python", NO_ISOLATION)] == advised
