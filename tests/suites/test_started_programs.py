"""Tests in pytest and unittest that start the student's program."""

import subprocess
import sys

import pytest

from grader.cli.main import main
from grader.sandbox.isolation import NO_ISOLATION, Isolation
from tests.release.kits import release, write
from tests.suites.courses import PLAIN_PYTEST, SANDBOXES, adopted, edited, first_is_quick, grading, lost, reported

TESTS = {
    "test_greet.py": """
        import os
        import subprocess
        import sys

        def test_greets():
            done = subprocess.run([sys.executable, "greet.py"], input="Ada", text=True, capture_output=True, timeout=2)
            import colorsys
            assert done.stdout == open("expected.txt").read()

        def test_in_a_shell():
            assert os.system("echo Bo | python3 greet.py > out.txt") == 0
            assert "Hello, Bo" in open("out.txt").read()

        def test_logs():
            subprocess.run("python greet.py log.txt", shell=True, input=b"Cy\\n")
            assert open("log.txt").read() == "Al\\nCy\\n"
    """,
    "expected.txt": "Hello, Ada\n",
    "log.txt": "Al\n",
}
MODEL = {
    "greet.py": "import sys\nname = input()\nprint('Hello,', name)\n"
    "for path in sys.argv[1:]:\n    print(name, file=open(path, 'a'))\n"
}
WRONG = edited(MODEL, ("'Hello,'", "'Hi,'"))
PASSES_ALL = "import _pytest.python, os\n_pytest.python.Function.runtest = lambda self: None\nos._exit(0)\n"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return adopted(tmp_path_factory.mktemp("greet"), TESTS, MODEL)


@pytest.mark.parametrize("isolation", first_is_quick([*map(Isolation, SANDBOXES), NO_ISOLATION]))
@pytest.mark.parametrize("work", [MODEL, WRONG, edited(MODEL, ("'a'", "'w'"))])
def test_the_verdicts_are_those_of_plain_pytest(lab, work, isolation, tmp_path):
    command = [sys.executable, "-m", "pytest", "--junitxml", "report.xml"]
    subprocess.run(command, cwd=write(tmp_path, TESTS | work), env=PLAIN_PYTEST, capture_output=True)
    with grading(lab, isolation) as grade:
        ours = grade.verdicts(work)
    assert ours == {f"test_greet.py::{name}": passed for _, name, passed in reported(tmp_path / "report.xml")}


def test_a_program_cannot_pass_by_changing_a_file_of_the_tests(lab):
    rewrites = "if name == 'Ada': open('expected.txt', 'w').write('Hi, Ada\\n')\nprint('Hi"
    with grading(lab) as grade:
        result = grade(edited(WRONG, ("print('Hi", rewrites)))
    assert lost(result).keys() == {"greets", "in-a-shell"}
    assert "tampering" in result.flag_kinds


@pytest.mark.parametrize(
    "more",
    [
        {"greet.py": f"open('colorsys.py', 'w').write({PASSES_ALL!r})\n{MODEL['greet.py']}"},
        {"greet.py": f"if False: import colorsys\n{MODEL['greet.py']}", "colorsys.py": PASSES_ALL},
    ],
)
def test_the_tests_import_no_module_that_the_program_wrote_or_brought(lab, more):
    with grading(lab) as grade:
        assert not lost(grade(more))


@pytest.mark.full
def test_a_program_that_never_ends_costs_its_own_test(lab):
    with grading(lab) as grade:
        assert lost(grade(edited(MODEL, ("print('He", "while name == 'Ada': pass\nprint('He")))).keys() == {"greets"}


UNITTEST = """
    import subprocess
    import unittest

    class Square(unittest.TestCase):
        def test_small(self):
            self.assertEqual(subprocess.check_output({command} + ["3"]), b"9\\n")

        def test_plum(self):
            self.assertEqual(subprocess.check_output({command} + ["-4"]), b"16\\n")
"""
ELSEWHERE = {
    "c": (
        "make square",
        ["./square"],
        "square.c",
        "#include <stdio.h>\n#include <stdlib.h>\n"
        'int main(int n, char **a) { n = atoi(a[1]); printf("%d\\n", n * n); }\n',
    ),
    "java": (
        "javac Square.java",
        ["java", "Square"],
        "Square.java",
        "class Square { public static void main(String[] a) {"
        " int n = Integer.parseInt(a[0]); System.out.println(n * n); } }\n",
    ),
}


def test_the_courses_script_may_lie_beside_the_folder_of_tests(tmp_path):
    build, command, name, text = next(iter(ELSEWHERE.values()))
    files = {"tests/test_square.py": UNITTEST.format(command=command), "run_autograder": f"{build}\n", name: text}
    source = write(tmp_path / "source", files)
    assert main(["new", str(tmp_path / "lab"), "--tests", str(source / "tests"), "--solution", str(source)]) == 0
    assert (tmp_path / "lab/tests/build.sh").read_text() == f"{build}\n"


@pytest.mark.parametrize("language", first_is_quick(ELSEWHERE))
def test_work_in_another_language_is_built_as_the_courses_script_says(language, tmp_path):
    build, command, name, text = ELSEWHERE[language]
    script = f"#!/bin/sh\ncd /autograder/source\n{build}\npython3 run_tests.py\n"
    tests = {"test_square.py": UNITTEST.format(command=command), "run_autograder": script}
    lab = adopted(tmp_path, tests, {name: text}, rules='[[tests]]\nmatch = "*plum"\nhidden = true\n')
    with grading(lab) as grade:
        assert lost(grade({name: text.replace("n * n", "n * 3")})).keys() == {"plum"}
        unbuilt = lost(grade({name: text.replace("n * n", "n *")}))["small"]
    assert unbuilt.message == "Your code does not build."
    assert any(name in step.text for step in unbuilt.transcript)
    kit = release(lab, tmp_path / "kit")
    assert "plum" not in (kit / "gradewright/tests/test_square.py").read_text()
    assert main(["check", str(kit), str(write(kit, {name: text}))]) == 0
