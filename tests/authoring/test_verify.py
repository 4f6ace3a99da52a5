import shutil

import pytest

from grader.authoring.new import new_assignment
from tests.authoring.drafts import draft, edit, write
from tests.support import ROOT, run_grader

SOLUTION = "reference/python/solution/lift.py"
FAULTY = "reference/python/faulty.toml"


@pytest.fixture
def lift(tmp_path):
    new_assignment(tmp_path, "class", ["python"])
    return tmp_path


def verify(folder, *more, code=1):
    done = run_grader("verify", folder, "--seeds", 1, "--jobs", 1, *more)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_each_kind_of_fault_is_found(lift):
    write(lift, {"reference/python/correct/odd/lift.py": (lift / SOLUTION).read_text().replace("> self", ">= self")})
    shutil.copy(lift / SOLUTION, lift / "starter/python")
    edit(lift / "checks.py", "points=2", "points=3")
    edit(lift / FAULTY, 'fails = ["moves"]', 'fails = ["refuses"]')
    said = verify(lift, "--jobs", 2)
    for fault in (
        "add up to 11 points, but assignment.toml says 10",
        "python/correct/odd scores 7 of 11",
        "python/faulty/stops-short does not fail exactly its checks",
        "It passes refuses.",
        "It also fails moves:",
        "starter/python scores 11 of 11",
        "handout/python.md is stale",
        "+| A new lift is at floor 0 | 3 |",
        "Found 5 faults.",
    ):
        assert fault in said


def test_a_check_that_cannot_fail_and_files_that_do_not_compile(lift):
    edit(lift / "checks.py", "assert floor == 0", "assert floor == floor")
    edit(lift / FAULTY, "floor - 1", "floor -")
    write(lift, {"starter/python/lift.py": "class Lift("})
    said = verify(lift)
    assert "Nothing fails starts-at-ground" in said
    assert "python/faulty/stops-short does not compile" in said and "starter/python does not compile" in said


def test_the_checks_in_which_the_starter_scores_are_named(lift):
    edit(lift / "checks.py", "floor = program.new", "return\n    floor = program.new")
    assert "The starter builds, and scores 2 of 10, in starts-at-ground" in verify(lift)


def test_a_check_that_fails_under_some_seeds_names_them(tmp_path):
    draft(tmp_path, "assert program.pick(range(3)), 'Unlucky.'", "pass")
    said = verify(tmp_path, "--seeds", 8, "--mutate")
    assert "python/solution scores 0 of 1 under seed" in said and "mutants" not in said


def test_stale_recordings_are_a_fault_that_record_mends(tmp_path):
    new_assignment(tmp_path, "console", ["python"])
    edit(tmp_path / "checks.py", '"Tom", 7', '"Tom", 8')
    assert "missing or stale for child\n" in verify(tmp_path)
    assert "Refreshed the recordings for child\n" in verify(tmp_path, "--record", code=0)


def test_survivors_are_shown_sorted_and_accepted(tmp_path):
    solution = """\
        def fee(age):
            spare = []
            if age < 18:
                return True
            print("adult")
        """
    body = "assert program.static('Main').fee(5) and not program.static('Main').fee(40), 'Wrong.'"
    write(tmp_path, {"starter/python/main.py": "", "starter/python/given.py": "LIMIT = 3\n"})
    write(tmp_path, {"reference/python/solution/given.py": "LIMIT = 3\n"})
    draft(tmp_path, body, solution + "import given\n", '[supplied]\npython = ["given.py"]')
    said = verify(tmp_path, "--save-survivors")
    assert "- if age < 18:\n      + if age <= 18:\n      In a case that no check tries: after " in said
    assert 'which lets it pass: after fee(5), fee(40), the reference prints "adult\\n", but the mutant ends.' in said
    assert "- spare = []\n      + pass\n      No difference was found." in said
    assert "catch 2 of 8 mutants (25%)" in said and "Of the 7 that are known" in said and "given.py" not in said

    survivors = tmp_path / "reference/python/survivors.toml"
    edit(survivors, 'reason = ""', 'reason = "The handout leaves it open."')
    edit(tmp_path / "reference/python/solution/main.py", "def fee", "# Every line moves down.\n\ndef fee")
    said = verify(tmp_path, "--mutate", code=0)
    assert "6 of the 6 accepted" in said and "(25%)" in said

    edit(tmp_path / "checks.py", "fee(40)", "fee(18)")
    assert verify(tmp_path, "--mutate-only", "main.py").count("this is no survivor") == 2


def test_a_mutant_that_breaks_a_check_is_not_counted_as_caught(tmp_path):
    write(tmp_path, {"starter/python/main.py": "print(0)"})
    draft(tmp_path, "assert program.output() == '7\\n', int('Wrong.')", "print('7')")
    said = verify(tmp_path, "--mutate")
    assert "A mutant breaks a check" in said and "same (checks.py, line 4): ValueError" in said
    assert "catch 0 of 2" in said


@pytest.mark.parametrize(("more", "said"), [(["--seeds", 0], "1 or more"), (["--language", "java"], "takes python")])
def test_a_wrong_call(lift, more, said):
    assert said in verify(lift, *more, code=2)


@pytest.mark.full
def test_the_worked_example_lets_no_mutant_through():
    said = verify(ROOT / "examples/bank-account", "--mutate", "--seeds", 10, "--jobs", 2, code=0)
    assert said.count("mutants (100%)") == 2
