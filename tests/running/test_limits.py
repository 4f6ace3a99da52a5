"""Every step has the whole limit, and no verdict depends on what ran away before it."""

import pytest

from grader.intake.submission import SourceFile
from grader.languages.java.source.slips import loops_around
from grader.running.hosted.run import HostedRun
from tests.languages.python.notebooks import notebook
from tests.suites.courses import adopted, grading, lost, with_seconds
from tests.support import grade, write_assignment

LIMITS = "\n[limits]\ncpu_seconds = 0.4\noutput_kb = 16\nmemory_mb = 64"
# CPU time as the kernel counts it, since the program's own clocks are virtual.
BURN = """
import os
def burn(seconds):
    until = sum(os.times()[:2]) + seconds
    while sum(os.times()[:2]) < until:
        pass
"""
RUNAWAYS = {
    "loops": "while True: pass",
    "prints": "while True: print('more' * 500)",
    "allocates": "[[0] * 9999 for _ in iter(int, 1)]",
}


def marks(result):
    assert result.status == "graded", result.message
    return [check.points for check in result.checks]


@pytest.fixture
def waits(monkeypatch):
    """The limits that were really waited for."""
    reached, over_limit = [], HostedRun._over_limit
    monkeypatch.setattr(
        HostedRun, "_over_limit", lambda run, limit, who: reached.append(limit) or over_limit(run, limit, who)
    )
    return reached


@pytest.mark.parametrize("per_case", [False, True])
def test_a_slow_input_has_the_whole_limit_after_any_number_of_runaways(tmp_path, per_case):
    inputs = [97, 98, 99, 0.2]
    if per_case:
        checks = f"@check('All', points=4, per_case=True)\ndef c(p):\n  for n in p.each({inputs}): p.output(n)"
    else:
        checks = "".join(f"@check('{n}', points=1)\ndef c{i}(p): p.output({n})\n" for i, n in enumerate(inputs))
    work = {"main.py": BURN + "burn(float(input()))"}
    result = grade(write_assignment(tmp_path, checks, 'main = "Main"' + LIMITS), work)
    assert marks(result) == ([1] if per_case else [0, 0, 0, 1])
    assert all("(0.4 s of CPU time for one step)" in check.message for check in result.checks[:3])


def test_a_long_output_has_the_whole_limit_after_floods_and_a_lenient_check_goes_on(tmp_path):
    checks = """
        @check("Long", points=1)
        def long(program):
            for n in range(8):
                console = program.run(lenient=True)
                console.send(10**9 + n)
                assert console.fault.ran_away, "It should flood."
            assert len(program.output(1500)) == 15000, "Too short."
        """
    work = {"main.py": "for _ in range(int(input())): print('123456789')"}
    assert marks(grade(write_assignment(tmp_path, checks, 'main = "Main"' + LIMITS), work)) == [1]


def test_the_very_same_step_is_waited_for_once_and_confirmed_once(tmp_path, waits):
    checks = "".join(f"@check('{n}', points=1)\ndef c{n}(p): p.output('a', 'loop', {n})\n" for n in range(3))
    checks += "@check('Another state', points=1)\ndef other(p): p.output('b', 'loop', 0)"
    work = {"main.py": "first, second = input(), input()\nwhile first == 'a': pass\ninput()"}
    result = grade(write_assignment(tmp_path, checks, 'main = "Main"' + LIMITS), work)
    assert marks(result) == [0, 0, 0, 1]
    assert len({check.message for check in result.checks[:3]}) == 1
    assert waits == ["cpu_seconds"] * 2


def test_the_same_call_in_another_state_is_run(tmp_path):
    checks = """
        def after(program, step):
            program.restart(Chance(1))
            program.static("Main").set_step(step)
            program.static("Main").count()
        @check("Still", points=1)
        def still(program): after(program, 0)
        @check("Moving", points=1)
        def moving(program): after(program, 1)
        """
    work = "def set_step(n):\n  global step; step = n\ndef count():\n  n = 0\n  while n < 9: n += step"
    assert marks(grade(write_assignment(tmp_path, checks, 'classes = ["Main"]' + LIMITS), {"main.py": work})) == [0, 1]


def test_cases_do_not_use_up_each_others_output(tmp_path):
    checks = """
        @check("Shouts", points=6, per_case=True)
        def shouts(program):
            for size in program.each([9000, 9000, 9000, 99000, 9000, 9000]):
                program.static("Main").shout(size)
        """
    assignment = write_assignment(tmp_path, checks, 'classes = ["Main"]' + LIMITS)
    assert marks(grade(assignment, {"main.py": "def shout(size): print('a' * size)"})) == [5]


def test_runaways_take_nothing_from_the_total_of_later_parts(tmp_path):
    checks = """
        @check("Parts", points=3)
        def parts(program):
            for seconds in (98, 99, 0.2):
                with program.part(1):
                    program.output(seconds)
        """
    assignment = write_assignment(tmp_path, checks, f'main = "Main"{LIMITS}\ntotal_cpu_seconds = 0.7')
    assert marks(grade(assignment, {"main.py": BURN + "burn(float(input()))"})) == [1]


@pytest.fixture
def lab(tmp_path):
    checks = """
        @check("Doubles", points=1)
        def doubles(program): assert program.static("Lab").double(2) == 4, "Not 4."
        @check("Runs", points=1)
        def runs(program): program.expect_text(program.output(3), "6")
        """
    return write_assignment(tmp_path, checks, 'main = "Lab"' + LIMITS)


DOUBLE = ["def double(n): return 2 * n", "print(double(int(input())))"]


@pytest.mark.parametrize("runaway", RUNAWAYS)
def test_a_cell_that_runs_away_costs_what_one_that_crashes_does(lab, runaway):
    crashes, runs_away = (grade(lab, {"lab.ipynb": notebook(one, *DOUBLE)}) for one in ("1 / 0", RUNAWAYS[runaway]))
    assert marks(runs_away) == marks(crashes) == [1, 1]
    assert "cell 1, line 1, which ran on" in runs_away.notes[-1]
    assert runs_away.flag_kinds == ("skipped_statement",)


def test_a_cell_is_left_out_only_under_the_chances_that_make_it_loop(tmp_path, waits):
    checks = "".join(
        f"@check('{first}', points=1)\ndef c{n}(p): assert p.run(Chance({n}, {first})).read() == 'low\\n', 'No.'\n"
        for n, first in enumerate([0.9, 0.1])
    )
    cells = ["import random", "while True: pass", "if random.random() > 0.5:\n  while True: pass\nelse: print('low')"]
    result = grade(write_assignment(tmp_path, checks, 'main = "Lab"' + LIMITS), {"lab.ipynb": notebook(*cells)})
    assert marks(result) == [0, 1]
    assert len(waits) == 4  # Each loop once, and once more in the second opinion.


def test_each_cell_has_the_whole_limit(lab):
    result = grade(lab, {"lab.ipynb": notebook(BURN, *["burn(0.2)"] * 4, *DOUBLE)})
    assert (marks(result), result.flags) == ([1, 1], ())


@pytest.mark.parametrize("cells", [["n = 0", "while True:\n  n += 1"], ["n = input()", "while n:\n  n = n"]])
def test_a_loop_in_the_program_itself_is_reported_as_a_loop(lab, cells):
    doubles, runs = grade(lab, {"lab.ipynb": notebook(DOUBLE[0], *cells)}).checks
    assert doubles.status == "passed"
    assert "may loop for ever" in runs.message
    assert runs.findings[0].place == "cell 3, line 1"


@pytest.fixture(scope="module")
def suite(tmp_path_factory):
    tests = {
        "test_a.py": "import lab\ndef test_one(): assert lab.one() == 1\ndef test_two(): assert lab.two == 2",
        "test_b.py": "import other\ndef test_three(): assert other.three() == 3",
        "test_c.py": """
import importlib, io, sys
def test_typed(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("Ada\\n"))
    sys.modules.pop("greet", None)
    assert importlib.import_module("greet").name == "Ada"
""",
    }
    solution = {"lab.py": "def one(): return 1\ntwo = 2", **OTHERS}
    with grading(with_seconds(adopted(tmp_path_factory.mktemp("suite"), tests, solution), 0.6)) as grader:
        yield grader


OTHERS = {"other.py": "def three(): return 3", "greet.py": "name = input()"}


def test_a_suite_loses_only_what_a_looping_cell_would_have_defined(suite):
    result = suite({"lab.ipynb": notebook("while True: two = 2", "def one(): return 1"), **OTHERS})
    assert list(lost(result)) == ["two"]
    assert lost(result)["two"].findings[0].place == "cell 1, line 1"
    assert not lost(suite({"lab.ipynb": notebook("1", "two = _ + Out[1]", "def one(): return 1"), **OTHERS}))


def test_a_module_that_loops_on_import_costs_only_the_tests_that_import_it(suite):
    for statement in ("1 / 0", "while True: pass"):
        assert list(lost(suite({"lab.py": f"def one(): return 1\n{statement}", **OTHERS}))) == ["one", "two"]


@pytest.mark.parametrize(
    "asking",
    [
        "two = int(input())",
        "import sys; two = int(sys.stdin.readline())",
        "def ask():\n  while True:\n    try: return int(input())\n    except: print('Again')\ntwo = ask()",
    ],
)
def test_a_module_that_asks_for_input_on_import_loses_only_what_needs_the_answer(suite, asking):
    result = suite({"lab.py": f"{asking}\nprint(two)\ndef one(): return 1", **OTHERS})
    assert list(lost(result)) == ["two"]
    assert f"lab.py, line {len(asking.splitlines())}, which asks for input" in result.notes[-1]


@pytest.mark.parametrize(
    ("text", "said", "not_said"),
    [
        ("for n in range(10**6):\n  for d in range(10**6): pass", "is too slow", "for ever"),
        ("def f(n): return n if n < 2 else f(n - 1) + f(n - 2)\nf(90)", "is too slow", "for ever"),
        ("n = 0\nwhile n < 10**12: n += 1", "or be too slow", "seems to loop"),
    ],
)
def test_a_slow_program_is_not_called_endless(tmp_path, text, said, not_said):
    checks = "@check('Runs', points=1)\ndef runs(program): program.output()"
    (result,) = grade(write_assignment(tmp_path, checks, 'main = "Lab"' + LIMITS), {"lab.py": text}).checks
    assert said in result.message and not_said not in result.message


@pytest.mark.parametrize(
    ("loop", "counts"),
    [
        ("for (int i = 0; i < n; i++) sum += i;", True),
        ("for (int i = n; i >= 0; i -= 2) sum += i;", True),
        ("for (int i = 0; i < n; i--) sum += i;", False),
        ("for (int i = 1; i != n; i += 2) sum += i;", False),
        ("for (int i = 0; i < n; i++) { if (sum > 3) i--; }", False),
    ],
)
def test_a_for_loop_of_java_is_only_called_slow_where_it_nears_its_bound(loop, counts):
    file = SourceFile("A.java", f"class A {{ void f(int n, int sum) {{ {loop} }} }}")
    assert [one.counted for one in loops_around(file, range(1, 2))] == [counts]
