"""What `new` and `verify` find out by running the framework plainly, and what they say about the tests."""

import shutil

import pytest

from grader.assignment.loading import load_assignment
from grader.cli.main import main
from tests.release.kits import write
from tests.suites.courses import adopted, first_is_quick, grading, lost, new
from tests.support import ROOT

CALC = {"calc.py": "def double(n):\n    return 2 * n\n"}
TEST = "import pytest\nfrom calc import double\n{}\ndef test_double():\n    assert double(2) == 4\n"
LACKING = {
    "a mark": ({"test_calc.py": TEST.format("@pytest.mark.timeout(1)")}, "--library pytest-timeout"),
    "a mark that is only named": (
        {"test_calc.py": TEST.format("@pytest.mark.order(1)"), "pytest.ini": "[pytest]\nmarkers = order: first"},
        "--library pytest-order",
    ),
    "a setting": ({"test_calc.py": TEST.format(""), "pytest.ini": "[pytest]\ntimeout = 1"}, "--library pytest-timeout"),
    "an option": ({"test_calc.py": TEST.format(""), "tox.ini": "[pytest]\naddopts = --cov"}, "--library pytest-cov"),
}


@pytest.mark.parametrize("kind", first_is_quick(LACKING))
def test_it_stops_on_what_needs_a_plugin(tmp_path, capsys, kind):
    tests, remedy = LACKING[kind]
    assert new(tmp_path, tests, CALC) == 2
    assert remedy in capsys.readouterr().err
    assert not (tmp_path / "lab").exists()


@pytest.mark.full
def test_with_its_plugin_a_mark_holds(tmp_path):
    lab = adopted(tmp_path, LACKING["a mark"][0], CALC, "pytest-timeout")
    with grading(lab) as grader:
        slow = grader({"calc.py": "def double(n):\n    while True: pass"})
    assert "longer than this test allows" in lost(slow)["double"].message


def test_a_test_may_give_the_model_answer_a_part_of_its_points(tmp_path, capsys):
    tests = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import partial_credit, visibility, weight
        from calc import double

        class Doubles(unittest.TestCase):
            @partial_credit(10)
            def test_scored(self, set_score=None):
                set_score(double(4))

            @weight(1)
            @visibility("hidden")
            def test_plum(self):
                self.assertEqual(double(1), 2)
    """
    lab = adopted(tmp_path, {"test_calc.py": tests}, CALC)
    assert "test_scored gives the model answer only 80% of its points" in capsys.readouterr().out
    with grading(lab) as grade:
        result = grade(CALC)
    assert (result.score, result.max_score, lost(result)["scored"].hidden) == (9, 11, False)
    assert new(tmp_path / "none", {"test_calc.py": tests.replace("double(4)", "0")}, CALC) == 2


def test_a_score_that_rests_on_chance_is_named(tmp_path, capsys):
    tests = """
        import random, unittest
        from gradescope_utils.autograder_utils.decorators import partial_credit
        from calc import double

        class Test(unittest.TestCase):
            @partial_credit(10)
            def test_lucky(self, set_score=None):
                set_score(double(5 if random.random() > 0.5 else 2))
    """
    adopted(tmp_path, {"test_calc.py": tests}, CALC)
    assert "test_lucky gave the model answer all its points in one run" in capsys.readouterr().out


def test_it_stops_where_the_plain_run_differs(tmp_path, capsys):
    steered = "import random\ndef test_host():\n    assert 'random' in vars(random._inst)\n"
    assert new(tmp_path, {"test_calc.py": TEST.format(steered)}, CALC) == 2
    assert "For test_calc.py::test_host, pytest has 1 failed, and the grader has 1 passed" in capsys.readouterr().err


def test_it_names_the_tests_that_cannot_fail_and_the_files_that_are_not_run(tmp_path, capsys):
    tests = """
        import pytest
        from calc import double

        def agrees(a, b):
            assert a == b

        @pytest.mark.slow
        def test_sound():
            agrees(double(2), 4)

        def test_prints():
            print("SUCCESS" if double(2) == 4 else "FAILURE")

        def test_swallows():
            try:
                assert double(2) == 4
            except AssertionError:
                print("FAILURE")

        def test_tuple():
            assert (double(2) == 4, "it doubles")

        def test_needs_no_answer():
            assert callable(double)
    """
    adopted(tmp_path, {"test_calc.py": tests, "older_tests.py": TEST.format("")}, CALC)
    said = capsys.readouterr().out
    named = [line.split()[0].partition("::")[2] for line in said.split("\n") if "asserts nothing" in line]
    assert named == ["test_prints", "test_swallows", "test_tuple"]
    assert "Even the starter passes test_calc.py::test_needs_no_answer." in said
    assert "pytest finds no test in older_tests.py" in said


@pytest.mark.full
def test_settings_in_the_folder_above_the_tests_are_read(tmp_path):
    write(tmp_path, {"pyproject.toml": '[tool.pytest.ini_options]\ntestpaths = ["given"]\npython_functions = "it_*"'})
    lab = adopted(tmp_path, {"test_calc.py": TEST.format("def it_is_even(): assert double(3) % 2 == 0")}, CALC)
    assert [test.name for test in load_assignment(str(lab)).suite.tests] == ["given/test_calc.py::it_is_even"]


@pytest.mark.full
def test_verify_says_what_recording_an_older_suite_again_would_change(tmp_path, capsys):
    lab = shutil.copytree(ROOT / "tests/released/0.2.0/suites/pytest", tmp_path / "lab")
    assert main(["verify", str(lab), "--seeds", "1", "--jobs", "1"]) == 0
    assert "Recording" not in capsys.readouterr().out

    listing = (lab / "tests.json").read_text()
    (lab / "tests.json").write_text(listing.replace('"line":', '"weight": 0, "line":', 1))
    assert main(["verify", str(lab), "--seeds", "1", "--jobs", "1"]) == 0
    assert "It would change the points of test_cart.py::" in capsys.readouterr().out
