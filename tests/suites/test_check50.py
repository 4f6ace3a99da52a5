"""A course's check50 checks give here what check50 gives."""

import json
import os
import subprocess
import sys

import pytest

from grader.cli.main import main
from grader.languages.python.suites.libraries import environment
from grader.sandbox.isolation import Isolation
from tests.release.kits import everything_in, release, write
from tests.suites.courses import SANDBOXES, adopted, edited, first_is_quick, grading, lost, new

CHECKS = {
    ".cs50.yml": """
        check50:
          files:
            - !exclude "*"
            - !require stairs.py
    """,
    "3.txt": "#\n##\n###\n",
    "__init__.py": '''
        import check50
        import check50.py

        @check50.check()
        def exists():
            """stairs.py exists"""
            check50.exists("stairs.py")
            check50.include("3.txt")
            return 3

        @check50.check(exists)
        def three(height):
            """draws three steps"""
            printed = check50.run("python3 stairs.py").stdin(str(height)).stdout()
            if printed != open("3.txt").read():
                raise check50.Mismatch(open("3.txt").read(), printed, help="Count the rows.")

        @check50.check(exists)
        def rejects():
            """asks again after 0"""
            check50.run("python3 stairs.py").stdin("0").reject(0.3)

        @check50.check(three)
        def row():
            """has a function for one row"""
            if check50.py.import_("stairs.py").row(2).count("#") != 2:
                raise check50.Failure("row(2) is not two wide")

        @check50.check(exists)
        @check50.hidden("Try other heights.")
        def plum():
            """draws plum steps"""
            check50.include("plum.txt")
            check50.run("python3 stairs.py").stdin("7").stdout(open("plum.txt")).exit(0)
    ''',
    "plum.txt": "#######\n",
}
MODEL = {
    "stairs.py": """
def row(width):
    return "#" * width

if __name__ == "__main__":
    while (height := int(input("Height: "))) < 1:
        pass
    for width in range(1, height + 1):
        print(row(width))
"""
}
WORK = {
    "one row short": edited(MODEL, ("height + 1", "height")),
    "right": MODEL,
    "takes zero": edited(MODEL, ("< 1", "< 0")),
    "no prompt": edited(MODEL, ('"Height: "', "")),
    "does not parse": edited(MODEL, ("def row(width):", "def row(width)")),
    "no function": {"stairs.py": MODEL["stairs.py"].replace("row", "line")},
    "exits with 1": edited(MODEL, ("print(row(width))", "print(row(width))\n    exit(1)")),
    "loops": edited(MODEL, ("    for width", "    while height == 7: pass\n    for width")),
}
IN_C = {
    "less/.cs50.yml": "check50: true\n",
    "less/__init__.py": '''
        import check50
        import check50.c

        @check50.check()
        def exists():
            check50.exists("twice.c")

        @check50.check(exists)
        def compiles():
            """twice.c compiles"""
            check50.c.compile("twice.c")

        @check50.check(compiles)
        def doubles():
            check50.run("./twice").stdin("21").stdout(42).exit(0)
    ''',
    "more/.cs50.yml": "check50: true\n",
    "more/__init__.py": """
        import check50
        less = check50.import_checks("../less")
        from less import *

        @check50.check(compiles)
        def at_the_end_of_input():
            check50.run("./twice").stdin(check50.EOF).exit(1)
    """,
}
TWICE = {
    "twice.c": '#include <stdio.h>\nint main(void) { int n; printf("n: "); if (scanf("%d", &n) != 1) return 1;\n'
    'printf("%d\\n", 2 * n); }\n'
}


@pytest.fixture(scope="module")
def stairs(tmp_path_factory):
    return adopted(tmp_path_factory.mktemp("stairs"), CHECKS, MODEL)


@pytest.fixture(scope="module")
def twice(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twice")
    given = ["--tests", write(folder / "given", IN_C) / "more", "--solution", write(folder / "answer", TWICE)]
    assert main(["new", *map(str, [folder / "lab", *given])]) == 0
    return folder / "lab"


def from_check50(grade, checks, files, folder):
    """Whether each check passes under check50's own command, outside the grader."""
    (write(folder / "tools", {"clang": '#!/bin/sh\nexec gcc "$@"\n'}) / "clang").chmod(0o755)
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"], str(folder / "tools")])
    settings = {"PATH": path, "PYTHONPATH": str(environment(grade.assignment.libraries)), "CHECK50_WORKERS": "1"}
    command = [sys.executable, "-B", "-m", "check50", "--dev", checks, "--output", "json"]
    said = subprocess.run(command, cwd=write(folder / "work", files), env=os.environ | settings, capture_output=True)
    return {result["name"]: bool(result["passed"]) for result in json.loads(said.stdout)["results"]}


def ours(grade, files):
    return {name.partition("::")[2]: passed for name, passed in grade.verdicts(files).items()}


@pytest.mark.parametrize("name", first_is_quick(WORK))
def test_python_work_gets_the_verdicts_of_check50(stairs, name, tmp_path):
    with grading(stairs) as grade:
        verdicts = ours(grade, WORK[name])
        assert verdicts == from_check50(grade, stairs.parent / "given", WORK[name], tmp_path)
    assert all(verdicts.values()) == (name == "right")


@pytest.mark.parametrize("sandbox", first_is_quick(SANDBOXES))
@pytest.mark.parametrize(
    "edit", first_is_quick([("return 1", "return 0"), ("int n;", "int n"), ("2 * n", "*(int *) 8")])
)
def test_c_work_gets_the_verdicts_of_check50(twice, edit, sandbox, tmp_path):
    with grading(twice, Isolation(sandbox)) as grade:
        verdicts = ours(grade, edited(TWICE, edit))
        assert verdicts == from_check50(grade, twice.parent / "given/more", edited(TWICE, edit), tmp_path)
    assert verdicts["exists"]
    assert not all(verdicts.values())


def test_work_may_import_cs50_where_the_model_answer_does_not(stairs):
    with grading(stairs) as grade:
        assert not lost(grade(edited(MODEL, ("def row(", "from cs50 import get_int\ndef row("))))


def test_a_failure_shows_both_values_and_blocks_what_builds_on_it(stairs):
    with grading(stairs) as grade:
        failed = lost(grade(WORK["one row short"]))
    assert r"expected: '#\n##\n###\n'" in failed["three"].message
    assert "Count the rows." in failed["three"].message
    assert "sending input 3..." in [step.text for step in failed["three"].transcript]
    assert (failed["row"].status, failed["row"].blocked_by) == ("blocked", "three")
    assert failed["plum"].hidden


@pytest.mark.parametrize("path", first_is_quick(["3.txt", "../exists/3.txt", "../../given/__init__.py"]))
def test_a_program_that_rewrites_a_file_of_the_checks_earns_nothing_by_it(stairs, path):
    rewrites = f"    for width in [height] * (height == 3): open({path!r}, 'w').write('#\\n##\\n###\\n')\n    for width"
    with grading(stairs) as grade:
        result = grade(edited(MODEL, ("    for width", rewrites)))
    assert lost(result).keys() == {"three", "row"}
    assert "tampering" in result.flag_kinds


def test_a_kit_runs_the_visible_checks_and_holds_no_trace_of_a_hidden_one(stairs, tmp_path, capsys):
    kit = release(stairs, tmp_path / "kit")
    held = {path: text for path, text in everything_in(kit).items() if ".whl" not in path}
    assert not [path for path, text in held.items() if "plum" in path + text]
    assert main(["check", str(kit), str(write(kit, MODEL))]) == 0
    assert "raws three steps" in capsys.readouterr().out


@pytest.mark.full
def test_checks_in_yaml_are_run_and_verified(tmp_path):
    checks = (
        "check50:\n  checks:\n    two steps:\n      - run: python3 stairs.py\n        stdin: 2\n        stdout: '##'\n"
    )
    lab = adopted(tmp_path, {".cs50.yaml": checks}, MODEL)
    with grading(lab) as grade:
        assert lost(grade(WORK["one row short"])).keys() == {"two-steps"}
    assert main(["verify", str(lab), "--jobs", "1"]) == 0


@pytest.mark.full
def test_checks_that_cannot_be_loaded_leave_nothing_half_made(tmp_path, capsys):
    assert new(tmp_path, edited(CHECKS, ("import check50.py", "import check50_perl")), MODEL) == 2
    assert "No module named 'check50_perl'" in capsys.readouterr().err
    assert not (tmp_path / "lab").exists()


@pytest.mark.full
def test_a_check_with_valgrind_is_refused_with_the_cause(tmp_path, capsys):
    checks = {path.removeprefix("less/"): text for path, text in IN_C.items() if path.startswith("less/")}
    leaks = ('check50.run("./twice").stdin("21").stdout(42)', 'check50.c.valgrind("./twice").stdin("21", prompt=False)')
    assert new(tmp_path, edited(checks, leaks), TWICE) == 2
    assert "valgrind cannot run in the sandbox" in capsys.readouterr().err


def test_code_that_was_compiled_for_another_python_is_refused_with_the_cause(tmp_path, capsys):
    assert new(tmp_path, CHECKS | {"three.pyc": "of Python 2"}, MODEL) == 2
    assert "three.pyc was compiled for another Python" in capsys.readouterr().err
