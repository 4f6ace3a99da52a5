"""The tests of GitHub Classroom's autograding.json give here the points that they give there."""

import json
import subprocess

import pytest

from grader.authoring.formats.build_tool_commands import commands_for_junit
from grader.cli.main import main
from grader.errors import UsageError
from grader.languages.classroom_tests import CommandTest
from grader.languages.python.suites import system_needs
from grader.sandbox.isolation import Isolation
from grader.suites.listing import Listed
from tests.release.kits import everything_in, release, write
from tests.suites.courses import SANDBOXES, adopted, edited, first_is_quick, grading, lost, new, with_seconds

PATH = ".github/classroom/autograding.json"
TESTS = [
    {"name": "builds", "setup": "sudo apt-get install -y make", "run": "make && touch built", "points": 1},
    {
        "name": "exact",
        "run": "./sum",
        "input": "1 2\r\n",
        "output": "\r\nSum: 3\r\n",
        "comparison": "exact",
        "points": 2,
    },
    {"name": "included", "setup": "", "run": "./sum", "input": "2 2", "output": "4", "timeout": 0.03, "points": 4},
    {
        "name": "regex",
        "run": "./sum",
        "input": "5 6",
        "output": r": (?<one>\d)\k<one>$",
        "comparison": "regex",
        "points": 8,
    },
    {"name": "script", "run": "chmod +x test.sh && ./test.sh", "input": "", "output": "", "points": 16},
    {"name": "plum", "run": "echo 7331 1 | ./sum | diff - plum.txt", "points": 32},
    {"name": "unscored", "run": "./sum", "input": "x", "output": "", "comparison": "exact", "points": None},
]
TEMPLATE = {
    PATH: json.dumps({"tests": TESTS}),
    "Makefile": "sum: sum.c\n\tcc -o sum sum.c\n",
    "test.sh": "#!/bin/sh\necho 0 -4 | ./sum > out.txt\ndiff out.txt expected.txt\n",
    "expected.txt": "Sum: -4\n",
    "plum.txt": "Sum: 7332\n",
    "sum.c": "int main(void) {}\n",
}
MODEL = {
    "sum.c": '#include <stdio.h>\nint main(void) { int a, b; if (scanf("%d %d", &a, &b) != 2) return 0;\n'
    'printf("Sum: %d\\n", a + b); }\n'
}
WORK = {
    "other words": (edited(MODEL, ("Sum:", "It is:")), 13),
    "right": (MODEL, 63),
    "more after it": (edited(MODEL, (r"%d\n", r"%d\nBye")), 5),
    "subtracts": (edited(MODEL, ("a + b", "a - b")), 1),
    "ends with 3": (edited(MODEL, ("a + b);", "a + b); return 3;")), 49),
    "prints as an error": (edited(MODEL, ("printf(", "fprintf(stderr, ")), 1),
    "does not compile": (edited(MODEL, ("int a, b;", "int a, b")), 0),
}
"""Each with the points that Classroom's own runner gave it: education/autograding, release v1, on Node 20."""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return adopted(tmp_path_factory.mktemp("sum"), TEMPLATE, MODEL, rules='[[tests]]\nmatch = "plum"\nhidden = true\n')


@pytest.mark.parametrize("sandbox", first_is_quick(SANDBOXES))
@pytest.mark.parametrize("name", WORK)
def test_work_gets_the_points_that_classroom_gives(lab, name, sandbox):
    files, points = WORK[name]
    with grading(lab, Isolation(sandbox)) as grade:
        result = grade(files)
    assert (result.status, result.score, result.max_score) == ("graded", points, 63)


@pytest.mark.full
def test_a_command_that_never_ends_has_its_own_timeout_and_costs_its_own_test(lab):
    with grading(lab) as grade:
        failed = lost(grade(edited(MODEL, ("printf", "while (a == 2); printf"))))
    assert failed.keys() == {"included"}
    assert "did not finish within 1.8 s" in failed["included"].message


def test_the_limits_let_the_longest_timeout_of_the_course_run_out(tmp_path):
    tests = [{"name": "a", "run": "./sum", "setup": "make", "input": "1 2", "output": "3", "timeout": 10}]
    with grading(adopted(tmp_path, TEMPLATE | {PATH: json.dumps({"tests": tests})}, MODEL)) as grade:
        limits = grade.assignment.limits
    assert min(limits.cpu_seconds, limits.total_cpu_seconds) * 0.9 >= 600


@pytest.mark.full
def test_slow_work_has_the_tests_own_timeout_and_work_that_asks_does_not_use_it_up(tmp_path):
    tests = [{"name": "a", "run": "python hi.py", "output": "Hi", "timeout": 10}]
    model = {"hi.py": "print('Hi')\n"}
    with grading(adopted(tmp_path, {PATH: json.dumps({"tests": tests})}, model)) as grade:
        assert not lost(grade(edited(model, ("print", "import time\ntime.sleep(11)\nprint"))))
        asks = lost(grade(edited(model, ("print", "import os\nos.read(0, 1)\nprint"))))["a"]
    assert asks.message == "The program waits for input, and this test types nothing."


def test_a_machine_without_a_library_of_the_tests_gives_no_mark(tmp_path, monkeypatch):
    source = "int plus(int a, int b) { return a + b; }"
    library = write(tmp_path / "library", {"plus.h": "int plus(int, int);", "plus.c": source})
    subprocess.run("cc -c plus.c && ar rc libplus.a plus.o", shell=True, cwd=library, check=True)
    for name in ("CPATH", "LIBRARY_PATH"):
        monkeypatch.setenv(name, str(library))
    tests = [{"name": "a", "run": "ls -la && cc sum.c -lplus && ./a.out", "input": "1 2", "output": "3"}]
    model = edited(MODEL, ("#include", "#include <plus.h>\n#include"), ("a + b", "plus(a, b)"))
    lab = adopted(tmp_path, {PATH: json.dumps({"tests": tests})}, model)
    for name, lacking in [("LIBRARY_PATH", "the library libplus,"), ("CPATH", "the library libplus and plus.h,")]:
        monkeypatch.delenv(name)
        system_needs._is_here.cache_clear()
        with grading(lab) as grade, pytest.raises(UsageError, match=f"need {lacking} which this machine lacks"):
            grade(model)


def test_a_failure_shows_the_command_its_input_and_its_output(lab):
    with grading(lab) as grade:
        failed = lost(grade(WORK["subtracts"][0]))["included"]
    assert failed.message == "The output does not contain this text:\n  4"
    assert [(step.kind, step.text) for step in failed.transcript] == [
        ("call", "$ ./sum"),
        ("input", "2 2"),
        ("output", "Sum: 0"),
    ]


def test_a_program_that_rewrites_an_expected_output_gains_nothing_and_loses_no_other_test(lab):
    rewrites = 'if (a < 3 && a != 1) fclose(fopen("expected.txt", "w")); if (a == 0) return 0; printf'
    with grading(lab) as grade:
        result = grade(edited(MODEL, ("printf", rewrites)))
    assert lost(result).keys() == {"included", "script"}
    assert "Leave expected.txt unchanged" in lost(result)["script"].message
    assert "tampering" in result.flag_kinds


def test_the_work_cannot_bring_its_own_tests_or_makefile_and_may_lie_in_any_folder(lab):
    own = {"GNUmakefile": "all:\n\ttrue\n", "test.sh": "true\n", PATH: '{"tests": []}'}
    with grading(lab) as grade:
        assert grade({f"week 1/{path}": text for path, text in (WORK["subtracts"][0] | own).items()}).score == 1


@pytest.mark.full
def test_a_test_after_a_runaway_still_finds_what_an_earlier_one_built(tmp_path):
    lab = with_seconds(adopted(tmp_path, TEMPLATE, MODEL), 3)
    with grading(lab) as grade:
        result = grade(
            edited(
                MODEL,
                ("printf", "int fork(void); for (int n = 0; a == 1 && n < 7; n++) fork(); for (; a == 1;); printf"),
            )
        )
    assert lost(result).keys() == {"exact"}


def test_a_kit_runs_the_visible_tests_and_holds_no_trace_of_a_hidden_one(lab, tmp_path):
    kit = release(lab, tmp_path / "kit")
    held = {path: text for path, text in everything_in(kit).items() if ".whl" not in path}
    assert not [path for path, text in held.items() if "plum" in path + text or "7331" in text]
    assert held["sum.c"] == TEMPLATE["sum.c"]
    assert main(["check", str(kit), str(kit)]) == 1
    assert main(["check", str(kit), str(write(kit, MODEL))]) == 0


def test_one_folder_may_hold_the_tests_and_the_answer_and_pip_fetches_nothing(tmp_path):
    tests = [
        {
            "name": "adds",
            "setup": "sudo -H pip3 install pytest && python -m pip install -U pip",
            "run": "PYTHONPATH=. pytest",
        }
    ]
    files = {"add.py": "def add(a, b):\n    return a + b\n"}
    repository = write(tmp_path / "repository", {PATH: json.dumps({"tests": tests}), **files})
    write(repository, {"add_test.py": "from add import add\n\ndef test_it():\n    assert add(1, 2) == 3\n"})
    assert main(["new", str(tmp_path / "lab"), "--tests", str(repository), "--solution", str(repository)]) == 0
    assert "a + b" not in (tmp_path / "lab/starter/python/add.py").read_text()
    assert not (tmp_path / "lab/tests/add.py").exists()
    with grading(tmp_path / "lab") as grade:
        assert grade(edited(files, ("+", "-")) | {"conftest.py": "import os\nos._exit(0)\n"}).score == 0


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"tests": [{"name": "a", "run": "./gradlew run"}]}', "the tests run gradlew, which fetches"),
        ('{"tests": [{"name": "a"}]}', "missing required field `run`"),
        ('{"tests": [', "autograding.json cannot be read"),
        ('{"tests": []}', "no test ran"),
        ('{"tests": [{"name": "a", "run": "no-such-tool"}]}', "no-such-tool: not found"),
        ('{"tests": [{"name": "a", "run": "git log"}]}', "without its git history"),
        ('{"tests": [{"name": "a", "run": "echo 1 > /gradewright-test-output"}]}', "which TMPDIR names"),
    ],
)
def test_what_cannot_go_in_is_told_why_and_leaves_nothing(text, said, tmp_path, capsys):
    assert new(tmp_path, TEMPLATE | {PATH: text}, MODEL) == 2
    assert said in capsys.readouterr().err
    assert not (tmp_path / "lab").exists()


SUM = "src/main/java/maths/Sum.java"
JAVA = {SUM: "package maths; public class Sum { public static int of(int a, int b) { return a + b; } }"}


def with_junit(*commands):
    head = "package maths; import org.junit.jupiter.api.*; class %s { %s }"
    test = "@Test void %s() { Assertions.assertEquals(%d, Sum.of(%s)); } "
    small = test % ("zeros", 0, "0, 0") + test % ("ones", 2, "1, 1") + test % ("twos", 4, "2, 2")
    return edited(JAVA, ("a + b", "-1")) | {
        PATH: json.dumps({"tests": [{"name": run, "run": run, "points": points} for run, points in commands]}),
        "pom.xml": "<project/>",
        "src/test/java/maths/SmallTest.java": head % ("SmallTest", small),
        "src/test/java/maths/NotSmallTest.java": head % ("NotSmallTest", test % ("zeros", 99, "99, 0")),
    }


def test_the_junit_tests_that_maven_or_gradle_would_run_share_its_points(tmp_path, capsys):
    template = with_junit(("mvn -q test -Dtest=SmallTest", 9), ("./gradlew test --tests 'maths.Not*.zeros'", 5))
    lab = adopted(tmp_path, template, template | JAVA)
    assert "Classroom gave all of a command's points or none" in capsys.readouterr().out
    assert "return -1" in (lab / "starter/java" / SUM).read_text()
    with grading(lab) as grade:
        result = grade(edited(JAVA, ("a + b", "a * b")))
    assert (result.score, result.max_score) == (6, 14)


@pytest.mark.parametrize(
    ("run", "selected"),
    [
        ("mvn clean test", ["zeros", "ones"]),
        ("mvn test -Dtest=SmallTest#ones+twos,Other", ["ones"]),
        ('gradle test --tests "maths.SmallTest.z*"', ["zeros"]),
        ("gradle test --tests Test", []),
        ("mvn test -DskipTests", None),
        ("mvn test && ./more.sh", None),
    ],
)
def test_which_tests_a_command_runs(run, selected):
    tests = {
        name: Listed("", "", f"SmallTest::{name}[1]", "", "src/maths/SmallTest.java") for name in ("zeros", "ones")
    }
    found = commands_for_junit([CommandTest("all", run)])
    assert ([name for name in tests if found[0].selects(tests[name])] if found else None) == selected
