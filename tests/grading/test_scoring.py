"""No point is lost on the quick host, and no check's mark depends on another."""

import pytest

from grader.grading import check_timer
from tests.support import check_named, grade, write_assignment

STEPS = {
    "main.py": """
        def steps(n):
            count = 0
            while n != 1:
                n = n // 2 if n % 2 == 0 else 3 * n + 1
                count += 1
            return count
        def longest(limit):
            return float(max(steps(n) for n in range(limit, limit - 1 if limit < 99 else 0, -1)))
        """
}
LIMITS = 'classes = ["Main"]\n[limits]\ncpu_seconds = 1'


def marks(result):
    return [check.points for check in result.checks]


def test_a_loop_in_one_check_leaves_the_next_its_whole_limit(tmp_path):
    checks = """
        @check("Zero", points=1)
        def zero(program): program.static("Main").longest(0)

        @check("Small", points=2)
        def small(program): assert isinstance(program.static("Main").longest(program.pick(range(50))), int), "Whole."

        @check("Large", points=4)
        def large(program): assert program.static("Main").longest(15_000) == 275
        """
    assignment = write_assignment(tmp_path, checks, LIMITS)
    result = grade(assignment, STEPS)
    assert marks(result) == [0, 0, 4]
    assert "(1 s of CPU time for one step)" in result.checks[0].message
    assert [(finding.line, finding.source.strip()) for finding in result.checks[0].findings] == [(4, "while n != 1:")]
    assert grade(assignment, STEPS, only=("large",)).checks == result.checks[2:]


def test_a_failure_that_does_not_repeat_costs_nothing_and_is_flagged(tmp_path):
    checks = """
        tries = []
        @check("Once", points=1)
        def once(program):
            tries.append(program.output())
            assert len(tries) > 1, "First go."
        """
    result = grade(write_assignment(tmp_path, checks), {"main.py": "print(1)"})
    assert (result.score, len(result.flags)) == (1, 1)
    assert '"Once" went differently' in result.flags[0]


def test_a_transcript_is_never_joined_from_runs_that_differ(tmp_path):
    checks = """
        def echoes(program, word):
            console = program.run()
            token = console.read().strip()
            assert console.send(word) == f"{token} {word}\\n", "Another token."
        @check("A", points=1)
        def a(program): echoes(program, "a")
        @check("B", points=1)
        def b(program): echoes(program, "b")
        """
    work = "token = open('/dev/urandom', 'rb').read(8).hex()\nprint(token)\nprint(token, input())"
    assert grade(write_assignment(tmp_path, checks), {"main.py": work}).score == 2


@pytest.mark.parametrize("loop", ["while True: pass", "while True: time.sleep(0.01)", "while True: program.output()"])
def test_a_check_that_loops_for_ever_is_an_error_with_its_name(tmp_path, monkeypatch, loop):
    monkeypatch.setattr(check_timer, "LEAST_SECONDS", 0.3)
    checks = f"""
        import time
        @check("Spins", points=1)
        def spins(program):
            try:
                {loop}
            except Exception:
                pass
        @check("Fine", points=1)
        def fine(program): ...
        """
    assignment = write_assignment(tmp_path, checks, 'main = "Main"\n[limits]\ntotal_cpu_seconds = 0.9')
    result = grade(assignment, {"main.py": "print(1)"})
    assert (result.status, result.score, result.checks[1].status) == ("error", None, "passed")
    assert result.message.startswith("The check spins seems to loop for ever (checks.py, line")


@pytest.mark.parametrize(
    ("body", "points", "tally"),
    [
        ("return 2 * n", 12, ""),
        ("return n + 2", 2, "1 of 6 cases passed."),
        ("return 2 * n if n != 3 else 1 / 0", 10, "5 of 6 cases passed."),
        ("return 2 * n if n < 10 else 0", 8, "4 of 6 cases passed."),
        ("return None", 0, ""),
    ],
)
def test_cases_share_the_points(tmp_path, body, points, tally):
    checks = """
        @check("Doubles", points=12, per_case=True)
        def doubles(program):
            main = program.static("Main")
            for numbers in ([1, 2, 3, 4], iter([10, 20])):
                for n in program.each(numbers):
                    assert main.double(n) == 2 * n, f"double({n}) is wrong."
        """
    (check,) = grade(write_assignment(tmp_path, checks), {"main.py": f"def double(n): {body}"}).checks
    assert check.points == points
    assert check.message.endswith(tally) and ("cases passed" in check.message) == bool(tally)


def test_what_needs_a_missing_member_waits_for_that_one_cause(tmp_path):
    checks = """
        @check("First", points=1)
        def first(program): program.static("Main").double(1)
        @check("Second", points=1)
        def second(program): program.static("Main").double(2)
        @check("Other", points=5)
        def other(program): program.static("Main").half(2)
        """
    result = grade(write_assignment(tmp_path, checks), {"main.py": "def duble(n): ...\ndef half(n): ..."})
    assert [(one.status, one.blocked_by) for one in result.checks] == [
        ("failed", None),
        ("blocked", "first"),
        ("passed", None),
    ]
    assert result.flags == (f"One cause costs a quarter of the marks or more. {check_named(result, 'first').cause}",)
