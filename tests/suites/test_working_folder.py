"""Handed-in files lie where the tests expect them, jars see each other, and feedback and notes are true."""

import json
import subprocess
import zipfile

import pytest

from grader.cli.main import main
from grader.languages.expected_paths import at_expected_paths
from grader.release.wheel import zipped
from tests.release.kits import write
from tests.suites.courses import adopted, grading, lost

CALC = {"calc.py": "def double(n):\n    return 2 * n\n"}


def checked(lab, folder, files, capsys):
    capsys.readouterr()
    main(["check", str(lab), str(write(folder, files)), "--json", "--show-hidden"])
    return json.loads(capsys.readouterr().out)


def test_a_file_goes_to_the_path_that_ends_most_like_its_own():
    handed_in = {"old/notes.txt": 1, "lab/docs/Notes.txt": 2, "data.csv": 3}
    expected = ["docs/notes.txt", "in/data.csv", "absent.txt"]
    assert dict(at_expected_paths(expected, handed_in)) == {"docs/notes.txt": 2, "in/data.csv": 3}


def test_files_of_any_kind_are_there_and_no_note_says_otherwise(tmp_path, capsys):
    tests = """
        import os, calc
        def test_answers(): assert open("docs/answers.txt").read() == "4"
        def test_settings(): assert "calc" in open("pyproject.toml").read()
        def test_report(): assert open("report.pdf").read(4) == "%PDF"
        def test_script(): assert os.path.isfile("demo.py")
    """
    others = {"pyproject.toml": "name = 'calc'", "report.pdf": "%PDF-1.4", "demo.py": "print(1)"}
    lab = adopted(tmp_path, {"test_calc.py": tests}, CALC | others | {"docs/answers.txt": "4"})
    assert "The tests name docs/answers.txt" in capsys.readouterr().out
    result = checked(lab, tmp_path / "all", CALC | others | {"answers.txt": "4"}, capsys)
    assert (result["score"], [note for note in result["notes"] if "build" in note or "Left out" in note]) == (4, [])
    assert checked(lab, tmp_path / "bare", CALC, capsys)["score"] == 0


@pytest.mark.parametrize("name", ["statistics", pytest.param("queue", marks=pytest.mark.full)])
def test_a_module_may_have_a_standard_ones_name_and_its_class_the_modules(tmp_path, name):
    model = {f"{name}.py": f"class {name.title()}:\n    def one(self):\n        return 1\n"}
    tests = {"test_it.py": f"from {name} import *\ndef test_one():\n    assert {name.title()}().one() == 1"}
    with grading(adopted(tmp_path, tests, model)) as grader:
        result = grader(model)
    assert (result.score, result.notes, result.flags) == (1, (), ())


def test_a_subtest_is_named_and_a_failure_after_the_tests_is_explained(tmp_path):
    tests = """
        import unittest, calc
        class Cases(unittest.TestCase):
            def test_all(self):
                for n in (1, 7):
                    with self.subTest(size=n): self.assertEqual(calc.double(n), n + n)
        class Later(unittest.TestCase):
            def test_one(self): self.assertEqual(calc.double(1), 2)
            @classmethod
            def tearDownClass(cls): assert calc.double(3) == 6
        class Stuck(unittest.TestCase):
            @classmethod
            def setUpClass(cls): calc.double(0)
            def test_zero(self): pass
        class Unharmed(unittest.TestCase):
            def test_again(self): self.assertEqual(calc.double(1), 2)
    """
    with grading(adopted(tmp_path, {"test_calc.py": tests}, CALC)) as grader:
        failed = lost(grader({"calc.py": "def double(n):\n    return 2 if n else exit()"}))
    assert list(failed) == ["all", "one", "zero"]
    assert failed["all"].message.startswith("The subtest (size=7) failed.")
    assert "output" not in [step.kind for step in failed["all"].transcript]
    assert failed["one"].message.startswith("This test passed, but")


@pytest.mark.full
def test_pytests_subtests_are_named_without_its_progress(tmp_path):
    tests = "import calc\ndef test_all(subtests):\n    for n in (1, 7, 8):\n"
    tests += "        with subtests.test(size=n): assert calc.double(n) == n + n"
    with grading(adopted(tmp_path, {"test_calc.py": tests}, CALC)) as grader:
        (check,) = lost(grader({"calc.py": "def double(n): return 2"})).values()
    assert check.message.startswith("The subtest (size=7) failed.")
    assert "output" not in [step.kind for step in check.transcript]


@pytest.mark.full
def test_gradescopes_files_and_secrets(tmp_path, capsys):
    tests = """
        import unittest, calc
        from gradescope_utils.autograder_utils.decorators import hide_errors, visibility
        from gradescope_utils.autograder_utils.files import check_submitted_files
        class Calc(unittest.TestCase):
            @visibility("visible")
            def test_files(self): self.assertEqual(check_submitted_files(["src/calc.py", "README.md"]), [])
            @visibility("visible")
            @hide_errors("Not quite.")
            def test_masked(self): self.assertEqual(calc.double(6173), 12346)
            def test_unmarked(self): self.assertEqual(calc.double(1), 2)
    """
    runner = "if __name__ == '__main__':\n    JSONTestRunner(visibility='hidden', stdout_visibility='visible')"
    model = {"src/calc.py": CALC["calc.py"], "README.md": "Mine."}
    lab = adopted(tmp_path, {"test_calc.py": tests, "run_tests.py": runner}, model)
    assert checked(lab, tmp_path / "right", CALC | {"README.md": "Hers."}, capsys)["score"] == 3
    wrong = checked(lab, tmp_path / "wrong", {"calc.py": "def double(n): return n"}, capsys)
    assert [(one["points"], one["hidden"]) for one in wrong["checks"]] == [(0, False), (0, False), (0, True)]
    assert (wrong["checks"][1]["message"], "12346" in json.dumps(wrong)) == ("Not quite.", False)


def test_an_output_with_no_input_is_a_case(tmp_path):
    cases = {"1.in": "a b", "1.out": "2\n", "empty.out": "0\n", "answers.txt": "data"}
    with grading(adopted(tmp_path, cases, {"count.py": "import sys\nprint(len(sys.stdin.read().split()))"})) as grader:
        assert [check.status for check in grader({"count.py": "print(2)"}).checks] == ["passed", "failed"]


@pytest.mark.full
def test_java_jars_see_each_other_and_gradedtest_is_honoured(tmp_path, capsys):
    """One jar stands for Truth, which needs Guava and JUnit. JUnit 5 comes without its parameterised tests."""
    truth = """
        package com.google.common.truth;
        public class Truth { public static void same(java.util.List<Integer> one, Integer... other) {
            org.junit.jupiter.api.Assertions.assertEquals(com.google.common.collect.ImmutableList.copyOf(other), one);
        } }
    """
    parts = ["jupiter-api", "jupiter-engine", "platform-commons", "platform-engine", "platform-launcher"]
    jars = []
    for name in (*(f"junit-{part}" for part in parts), "opentest4j", "apiguardian-api", "guava"):
        with zipfile.ZipFile(f"/usr/share/java/{name}.jar") as jar:
            jars.append(tmp_path / f"{name}.jar")
            jars[-1].write_bytes(zipped({one: jar.read(one) for one in jar.namelist() if "MANIFEST" not in one}))
    source = write(tmp_path / "truth", {"Truth.java": truth})
    subprocess.run(["javac", "-cp", f"{tmp_path}/*", "Truth.java"], cwd=source, check=True, capture_output=True)
    jars.append(tmp_path / "truth.jar")
    jars[-1].write_bytes(zipped({"com/google/common/truth/Truth.class": (source / "Truth.class").read_bytes()}))
    tests = {
        "GradedTest.java": """
            @java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME)
            @interface GradedTest {
                String name() default "Unnamed"; double max_score() default 1; String visibility() default "visible";
            }
        """,
        "CalcTest.java": """
            import org.junit.jupiter.api.Test;
            class CalcTest {
                @Test @GradedTest(name = "Pairs", max_score = 2.5)
                void pair() { com.google.common.truth.Truth.same(Calc.pair(), 1, 2); }
                @Test @GradedTest(visibility = "after_due_date")
                void notes() throws Exception { new java.io.FileReader("docs/notes.txt").close(); }
                @Test void smoke() { Calc.pair(); }
            }
        """,
    }
    model = {"Calc.java": "class Calc { static java.util.List<Integer> pair() { return java.util.List.of(1, 2); } }"}
    lab = adopted(tmp_path, tests, model | {"docs/notes.txt": "Mine."}, *jars)
    result = checked(
        lab, tmp_path / "work", {"Calc.java": model["Calc.java"].replace("2", "3"), "notes.txt": "."}, capsys
    )
    assert [(one["title"], one["points"], one["max_points"], one["hidden"]) for one in result["checks"]] == [
        ("Pairs", 0, 2.5, False),
        ("Notes", 1, 1, True),
        ("Smoke", 0, 0, False),
    ]
