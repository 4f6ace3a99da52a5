import pytest

from grader.grading.case_code import parse_case
from tests.support import check_named, grade, write_assignment

DOUBLER = {"main.py": "def double(n):\n    return 2 * n if n < 37 else 0\ndef nothing(): pass\nprint('hi')"}


def graded(tmp_path, checks, files=DOUBLER, **options):
    return grade(write_assignment(tmp_path, checks), files, **options)


def test_parts_needs_and_blocking(tmp_path):
    checks = """
        @check("Parts", points=5)
        def parts(program):
            with program.part(3):
                assert False, "First."
            with program.part(2):
                assert program.output() == "hi\\n", "Second."

        @check("Later", points=4, needs=[parts])
        def later(program): ...

        @check("Early", points=1, hidden=True)
        def early(program):
            raise Blocked("Not yet.", by=parts)
        """
    result = graded(tmp_path, checks)
    assert [(check.status, check.points, check.blocked_by) for check in result.checks] == [
        ("partial", 2, None),
        ("blocked", 0, "parts"),
        ("blocked", 0, "parts"),
    ]
    assert (result.score, result.max_score, result.checks[0].message) == (2, 10, "First.")
    assert graded(tmp_path, checks, only=("later",)).checks == (result.checks[1],)


def test_a_bare_assert_shows_its_values_and_a_spoken_one_only_its_message(tmp_path):
    result = graded(
        tmp_path,
        """
        @check("Bare", points=1)
        def bare(program):
            doubled = program.static("Main").double(40)
            assert doubled == 80

        @check("Spoken", points=1)
        def spoken(program):
            assert 1 == 2, "Just this."
        """,
    )
    assert [check.message for check in result.checks] == ["We expected doubled == 80, but doubled is 0.", "Just this."]


@pytest.mark.parametrize(
    ("condition", "told"),
    [
        ("program.static('Main').double(40)", "program.static('Main').double(40), but that is not so."),
        ("next(left) == 1 and 5 < next(left) < 1 / 0", "5 < next(left) < 1 / 0, but next(left) is 2."),
        ("not [set('cab'), object()]", "not [set('cab'), object()], but [set('cab'), object()] is [{'a', 'b', 'c'}, <"),
        ("program is left", "program is left, but program is <grader.api.program.Program object> and left is <list_"),
    ],
)
def test_a_bare_assert_says_the_same_in_every_run(tmp_path, condition, told):
    checks = f"@check('Bare', points=1)\ndef bare(program):\n    left = iter([1, 2])\n    assert {condition}"
    (check,) = graded(tmp_path, checks).checks
    assert check.message.startswith(f"We expected {told}")
    assert "0x" not in check.message


@pytest.mark.parametrize(
    "slip", ["1 / 0", "None.upper()", "raise SystemExit(0)", 'program.static("Main").double(object())']
)
def test_a_fault_of_a_check_is_an_error_and_never_a_zero(tmp_path, slip):
    result = graded(tmp_path, f'@check("Slips", points=1)\ndef slips(program):\n    {slip}')
    assert (result.status, result.score) == ("error", None)
    assert "checks.py, line 4" in result.message


def test_a_null_from_the_student_is_the_students_fault(tmp_path):
    result = graded(
        tmp_path, '@check("Uses", points=1)\ndef uses(program):\n    program.static("Main").nothing().upper()'
    )
    assert (result.status, result.checks[0].message) == (
        "graded",
        "Main.nothing() gave None, but we needed a value from it.",
    )


def test_a_failure_shrinks_to_one_round_and_the_smallest_pick(tmp_path):
    checks = """
        @check("Doubles", points=1)
        def doubles(program):
            for _ in program.each(range(200)):
                number = program.pick(range(41))
                assert program.static("Main").double(number) == 2 * number, f"Wrong for {number}."
        """
    for seed in range(3):
        check = check_named(graded(tmp_path, checks, seed=seed), "doubles")
        assert (check.message, [step.text for step in check.transcript]) == ("Wrong for 37.", ["Main.double(37) -> 0"])
        assert parse_case(check.replay).seed == seed


def test_the_language_with_the_work_is_chosen(tmp_path):
    files = {
        "Main.java": "class Main { public static void main(String[] a) { System.out.println(1); } }",
        "notes.py": "x = 1",
    }
    checks = '@check("Runs", points=1)\ndef runs(program): program.output()'
    result = graded(tmp_path, checks, files)
    assert (result.language, result.score, len(result.flags)) == ("java", 1, 1)
    assert graded(tmp_path, checks, DOUBLER, language="java").status == "no_submission"


def test_a_host_that_the_machine_kills_costs_nothing(tmp_path):
    checks = f"""
        import pathlib, psutil
        @check("Runs", points=1)
        def runs(program):
            console, once = program.run(), pathlib.Path({str(tmp_path / "killed")!r})
            if not once.exists():
                once.touch()
                for process in psutil.Process(program._built.session.host._connection.process._process.pid).children():
                    process.kill()
            console.send("on")
        """
    result = graded(tmp_path, checks, {"main.py": "input()"})
    assert (result.score, result.flags) == (1, ())
    dying = graded(tmp_path, checks, {"main.py": "import os\ninput()\nos.abort()"})
    assert dying.score == 0 and "died abruptly, also on a second try" in dying.flags[0]
