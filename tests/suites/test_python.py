"""pytest, unittest and doctest, held to the same frameworks run plainly."""

import re
import subprocess
import sys

import pexpect
import pytest

from grader.cli.main import main
from tests.release.kits import write
from tests.suites.courses import PLAIN_PYTEST, adopted, edited, first_is_quick, grading, lost, reported, with_seconds

TILL = {
    "till.py": """
        import os

        def total(prices):
            return sum(prices)

        def change(paid, due):
            if paid < due:
                raise ValueError("too little")
            return paid - due

        def greet():
            print("Hello,", input("Name? "))

        def save(path, prices):
            path.write_text(",".join(map(str, prices)))

        def currency():
            return os.environ.get("CURRENCY", "EUR")
    """
}
TESTS = {
    "conftest.py": """
        import pytest

        @pytest.fixture
        def prices():
            return [2, 3, 4]
    """,
    "test_till.py": """
        import pytest
        import till

        def test_total(prices):
            assert till.total(prices) == 9

        @pytest.mark.parametrize("paid, due, expected", [(10, 3, 7), (5, 5, 0)])
        def test_change(paid, due, expected):
            assert till.change(paid, due) == expected

        def test_too_little():
            with pytest.raises(ValueError, match="little"):
                till.change(1, 2)

        def test_greeting(monkeypatch, capsys):
            monkeypatch.setattr("builtins.input", lambda prompt: "Ada")
            till.greet()
            assert capsys.readouterr().out == "Hello, Ada\\n"

        def test_saving(tmp_path, prices):
            till.save(tmp_path / "day.csv", prices)
            assert (tmp_path / "day.csv").read_text() == "2,3,4"

        class TestCurrency:
            def test_usual(self):
                if till.currency() is None:
                    pytest.skip("no currency yet")
                assert till.currency() == "EUR"
    """,
    "test_older.py": """
        import unittest
        import till

        class Older(unittest.TestCase):
            def setUp(self):
                self.none = []

            def test_empty(self):
                self.assertEqual(till.total(self.none), 0)

            def test_several(self):
                for due in (1, 2, 4):
                    with self.subTest(due=due):
                        self.assertEqual(10 - due, till.change(10, due))
    """,
}
FAULTS = {
    "one too many": [("sum(prices)", "sum(prices) + 1")],
    "correct": [],
    "boundary": [("paid < due", "paid <= due")],
    "one subtest": [("return paid - due", "return paid - due + (due == 2)")],
    "another exception": [("ValueError", "KeyError")],
    "wording": [("Hello,", "Hi,")],
    "a missing function": [("def save", "def store")],
    "exits": [("return sum(prices)", "raise SystemExit(0)")],
    "skipped": [('os.environ.get("CURRENCY", "EUR")', "None")],
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return with_seconds(adopted(tmp_path_factory.mktemp("till"), TESTS, TILL), 1)


@pytest.fixture(scope="module")
def till(lab):
    with grading(lab) as grader:
        yield grader


@pytest.mark.parametrize("fault", first_is_quick(FAULTS))
def test_verdicts_are_those_of_plain_pytest(till, tmp_path, fault):
    work = edited(TILL, *FAULTS[fault])
    command = [sys.executable, "-m", "pytest", "--tb=no", "--junitxml", "plain.xml"]
    subprocess.run(command, cwd=write(tmp_path, TESTS | work), env=PLAIN_PYTEST, capture_output=True)
    plain = {}
    for owner, name, passed in reported(tmp_path / "plain.xml"):
        module, *classes = owner.split(".")
        key = "::".join([f"{module}.py", *classes, name])
        plain[key] = plain.get(key, True) and passed
    ours = till.verdicts(work)
    assert {name for name in ours if ours[name]} == {name for name in plain if plain[name]}
    assert (len(ours), all(ours.values())) == (9, fault == "correct")


@pytest.mark.parametrize("fault", first_is_quick(["one subtest", "correct", "exits"]))
def test_verdicts_are_those_of_plain_unittest(till, tmp_path, fault):
    work = edited(TILL, *FAULTS[fault])
    command = [sys.executable, "-m", "unittest", "test_older"]
    said = subprocess.run(command, cwd=write(tmp_path, TESTS | work), capture_output=True, text=True).stderr
    ours = {name.rpartition("::")[2] for name, passed in till.verdicts(work).items() if "Older" in name and not passed}
    assert "Ran 2 tests" in said
    assert ours == set(re.findall(r"^(?:FAIL|ERROR): (\w+)", said, re.MULTILINE))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("while True: pass", "loop"),
        ("os._exit(3)", "ended the whole program"),
        ("os.abort()", "stopped"),
        ("raise KeyboardInterrupt", "in the middle of this test"),
        ("return save(path, prices)", "RecursionError"),
        ("bytearray(8 << 30)", "memory"),
    ],
)
def test_a_test_that_ends_the_run_costs_itself_alone(till, body, said):
    failed = lost(till(edited(TILL, ('path.write_text(",".join(map(str, prices)))', body))))
    assert list(failed) == ["saving"]
    assert said in failed["saving"].message


def test_a_failure_shows_both_values_and_the_students_line(till):
    failed = lost(till(edited(TILL, *FAULTS["one too many"], ("paid - due", "paid // (due - 5)"))))
    assert "expected: 9\n  actual:   10" in failed["total"].message
    assert "expected: 0\n  actual:   1" in failed["empty"].message
    assert [one.source.strip() for one in failed["total"].findings] == ["return sum(prices) + 1"]
    assert "ZeroDivisionError" in failed["change-2"].message
    assert [one.source.strip() for one in failed["change-2"].findings] == ["return paid // (due - 5)"]


def test_a_skip_is_stated_and_earns_nothing(till):
    (check,) = lost(till(edited(TILL, *FAULTS["skipped"]))).values()
    assert (check.points, "skipped (no currency yet)" in check.message) == (0, True)


def test_a_students_own_tests_and_settings_change_nothing(till):
    work = edited(TILL, *FAULTS["one too many"])
    planted = {
        "conftest.py": "import till\ntill.total = lambda prices: 9",
        "test_till.py": "import till\ndef test_total(): pass",
        "test_older.py": "def test_empty(): pass",
        "pytest.py": "raise SystemExit",
        "pytest.ini": "[pytest]\naddopts = -k nothing",
    }
    assert till(work | planted).checks == till(work).checks


def test_a_renamed_file_in_a_folder_gets_full_marks(till):
    assert not lost(till({"lab 3/Till (1).py": TILL["till.py"]}))


def test_one_students_work_leaves_nothing_for_the_next(till):
    marking = "import os, builtins; builtins.sum = len; open('left.txt', 'w').close()"
    assert lost(till(edited(TILL, ("import os", marking))))
    assert not lost(till(edited(TILL, ("import os", "import os; assert not os.path.exists('left.txt')"))))


def test_work_that_passes_a_planted_test_is_flagged(till):
    lenient = "import os, unittest; unittest.TestCase.assertEqual = lambda *_: None"
    assert "tampering" in till(edited(TILL, ("import os", lenient))).flag_kinds
    assert not till(TILL).flags


@pytest.mark.full
def test_only_and_replay(lab, tmp_path, capsys):
    work = write(tmp_path, edited(TILL, *FAULTS["boundary"]))
    assert main(["check", str(lab), str(work), "--only", "total"]) == 0
    assert main(["check", str(lab), str(work), "--only", "change-2"]) == 1
    case = re.search(r"change-2:\w+", capsys.readouterr().out)[0]
    assert main(["replay", str(lab), str(work), case]) == 1
    assert "too little" in capsys.readouterr().out
    assert main(["replay", str(lab), str(write(tmp_path, TILL)), case]) == 0


@pytest.mark.full
def test_watch_says_what_a_save_fixed(lab, tmp_path):
    work = write(tmp_path, edited(TILL, *FAULTS["wording"]))
    with pexpect.spawn(sys.executable, ["-m", "grader", "check", str(lab), str(work), "--watch"], timeout=120) as child:
        child.expect("8 / 9")
        write(tmp_path, TILL)
        child.expect("9 / 9")


@pytest.mark.full
def test_mutation_finds_what_the_tests_miss(tmp_path, capsys):
    tests = {"test_sign.py": "from sign import positive\ndef test_it():\n    assert positive(5) and not positive(-5)"}
    lab = adopted(tmp_path, tests, {"sign.py": "def positive(number):\n    return number > 0\n"})
    assert main(["verify", str(lab), "--seeds", "1", "--jobs", "1"]) == 0
    main(["verify", str(lab), "--seeds", "1", "--jobs", "1", "--mutate"])
    assert ">= 0" in capsys.readouterr().out


def test_disabled_tests_are_run_and_those_skipped_here_are_stated(tmp_path, capsys):
    tests = """
        import sys, unittest, pytest
        from till import total

        @pytest.mark.skip("switch me on")
        def test_one():
            assert total([1]) == 1

        class Two(unittest.TestCase):
            @unittest.skip("switch me on")
            def test_two(self):
                self.assertEqual(total([1, 1]), 2)

        @pytest.mark.skipif(sys.platform != "plan9", reason="only on Plan 9")
        def test_elsewhere():
            pass
    """
    lab = adopted(tmp_path, {"test_till.py": tests}, TILL)
    assert (
        "test_elsewhere earns no points: it is skipped on the model answer (only on Plan 9)" in capsys.readouterr().out
    )
    with grading(lab) as grader:
        assert (grader(TILL).score, grader(edited(TILL, *FAULTS["one too many"])).score) == (2, 0)


@pytest.mark.full
def test_doctests_are_the_courses_own_and_agree_with_plain_doctest(tmp_path):
    words = '''
        def shout(text):
            """
            >>> shout("hi")
            'HI!'
            """
            return text.upper() + "!"

        def initial(text):
            """
            >>> initial("")
            Traceback (most recent call last):
            IndexError: string index out of range
            """
            return text[0]
    '''
    model = {"words.py": words}
    with grading(adopted(tmp_path, model, model)) as grader:
        for edits in ([], [('+ "!"', "")], [("text[0]", "text[:1]")]):
            work = write(tmp_path / "work", edited(model, *edits))
            said = subprocess.run([sys.executable, "-B", "-m", "doctest", "words.py"], cwd=work, capture_output=True)
            plain = set(re.findall(r"line \d+, in words\.(\w+)", said.stdout.decode()))
            assert set(lost(grader(edited(model, *edits)))) == plain
            assert len(plain) == len(edits)
        assert list(lost(grader(edited(model, ('+ "!"', ""), ("'HI!'", "'HI'"))))) == ["shout"]


@pytest.mark.full
def test_chance_in_a_test_follows_the_seed(tmp_path):
    tests = {"test_die.py": "from die import roll\ndef test_roll():\n    assert roll() == 0"}
    work = {"die.py": "import random\ndef roll():\n    return random.randrange(1, 10**9)"}
    with grading(adopted(tmp_path, tests, {"die.py": "def roll():\n    return 0"})) as grader:
        first, again, other = (grader(work, seed=seed).checks[0].message for seed in (1, 1, 2))
    assert first == again != other


def test_a_program_that_needs_a_window_is_told_so_plainly(till):
    messages = {check.message for check in till(edited(TILL, ("import os", "import os, turtle; turtle.fd(1)"))).checks}
    assert any("no screen" in message for message in messages)
    assert not any(sys.base_prefix in message or "/lib/" in message for message in messages)


def test_a_pause_costs_nothing_and_a_seed_from_the_clock_gives_the_same_mark(tmp_path):
    tests = """
        import time, dice
        def test_first(): dice.shake()
        def test_second(): assert dice.roll() < 1
        def test_pause():
            before = time.time()
            dice.pause()
            assert time.time() - before >= 0.01
    """
    model = {
        "dice.py": "import random, time\ndef shake(): pass\ndef roll():\n    return 0\ndef pause(): time.sleep(0.02)"
    }
    slow = edited(model, ("0.02", "600"))
    by_clock = edited(model, ("return 0", "random.seed(time.time_ns())\n    return 1 + random.random()"))
    by_chance = edited(model, ("return 0", "return 1 + random.random()"))
    with grading(adopted(tmp_path, {"test_dice.py": tests}, model)) as grader:
        assert grader(slow).score == 3
        assert grader(by_clock).checks == grader(by_clock).checks
        after_a_draw = grader(edited(by_chance, ("pass", "random.random()"))).checks[1]
        assert after_a_draw.status == "failed" and after_a_draw.message == grader(by_chance).checks[1].message
