"""Every command in a kit's README, run as it is written, on the kit's own wheel and for each kind of checks."""

import importlib.metadata
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import nbformat
import pytest

from grader.release.wheel import FOR_STAFF_ONLY
from tests.release.kits import SOLUTION, clean_environment, doubler_kit, release, shell, write
from tests.suites.courses import adopted
from tests.support import run_grader

TWICE = {"twice.py": "def twice(number):\n    return 2 * number\n"}
JAVA = {"Twice.java": "class Twice { static int of(int number) { return 2 * number; } }"}
SUITES = {
    "pytest": ({"test_it.py": "from twice import twice\n\ndef test_two():\n    assert twice(2) == 4\n"}, TWICE),
    "unittest": (
        {
            "test_it.py": "import unittest\nimport twice\n\nclass TestIt(unittest.TestCase):\n"
            "    def test_two(self):\n        self.assertEqual(twice.twice(2), 4)\n"
        },
        TWICE,
    ),
    "doctest": ({"test_it.txt": ">>> from twice import twice\n>>> twice(2)\n4\n"}, TWICE),
    "files": ({"1.in": "2", "1.out": "4\n"}, {"twice.py": "print(2 * int(input()))"}),
    "junit": (
        {
            "TwiceTest.java": "class TwiceTest { @org.junit.jupiter.api.Test void two() { "
            "org.junit.jupiter.api.Assertions.assertEquals(4, Twice.of(2)); } }"
        },
        JAVA,
    ),
}
STUDENTS = {
    "assignment.toml": 'title = "Test it"\nlanguages = ["python"]\nclasses = ["test_twice"]\nsuite = "students"\n',
    "tests/model/twice.py": TWICE["twice.py"],
    "tests/faulty/squares/twice.py": TWICE["twice.py"].replace("2 *", "number *"),
    "starter/python/test_twice.py": "from twice import twice\n",
}


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A kit after its first check, and the environment of a student's terminal."""
    folder = tmp_path_factory.mktemp("first")
    kit, env = write(doubler_kit(folder), {"doubler.py": SOLUTION}), clean_environment(folder / "tools")
    # The borrowed pytest has no command of its own in the new environment.
    (write(folder / "tools", {"pytest": '#!/bin/sh\nexec python -P -m pytest "$@"\n'}) / "pytest").chmod(0o755)
    first = shell("python3 -m venv .venv\npython3 check.py", kit, env)
    assert first.returncode == 0, first.stdout + first.stderr
    assert "2/2 Installing the grader" in first.stderr
    return kit, env


def kit_of(kind, folder):
    if kind == "checks":
        return doubler_kit(folder), {"doubler.py": SOLUTION}
    return release(adopted(folder, *SUITES[kind]), folder / "kit"), SUITES[kind][1]


def commands(kit):
    readme = (kit / "README.md").read_text()
    blocks = re.findall(r"```sh\n(.*?)\n```", readme, re.DOTALL)
    return list(dict.fromkeys([*blocks, *re.findall(r"^\| `(.*?)`", readme, re.MULTILINE)]))


def first_report_of_watching(command, kit, env, sign=b"passed"):
    with subprocess.Popen(["bash", "-c", f"exec {command}"], cwd=kit, env=env, stdout=subprocess.PIPE) as process:
        report = next((line for line in process.stdout if sign in line), b"")
        process.send_signal(signal.SIGINT)
        process.communicate()
    return report.decode()


@pytest.mark.parametrize(
    "kind", ["pytest", *(pytest.param(kind, marks=pytest.mark.full) for kind in ("checks", *list(SUITES)[1:]))]
)
def test_every_command(installed, tmp_path, kind):
    (kit, solution), env = kit_of(kind, tmp_path), installed[1]
    (kit / ".venv").symlink_to(installed[0] / ".venv")
    check, activated, watch, doctor = commands(kit)
    assert shell(check, kit, env).returncode == 1
    failed = shell(activated, kit, env)
    assert (failed.returncode, bool(re.search(r"\d failed", failed.stdout))) == (1, True), failed.stdout
    write(kit, solution)
    done = shell(f"{check}\n{activated}\n{doctor}", kit, env)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    assert re.search(r"= \d passed", done.stdout)
    assert "check.py" not in done.stdout
    assert "passed" in first_report_of_watching(watch, kit, env)


@pytest.mark.full
def test_every_command_where_students_write_the_tests(installed, tmp_path):
    kit, env = release(write(tmp_path / "lab", STUDENTS), tmp_path / "kit"), installed[1]
    (kit / ".venv").symlink_to(installed[0] / ".venv")
    check, activated, watch, doctor = commands(kit)
    done = shell(f"{check}\n{activated}\n{doctor}", kit, env)
    assert (done.returncode, done.stdout.count("2 hidden checks")) == (0, 2), done.stdout + done.stderr
    assert "1 skipped" in done.stdout
    assert "hidden checks" in first_report_of_watching(watch, kit, env, b"hidden")


def test_the_launcher_works_from_outside_and_beside_any_file_and_its_replay_command_works(installed, tmp_path):
    kit, env = shutil.copytree(installed[0], tmp_path / "Zoë's kit", symlinks=True), installed[1]
    write(kit, {"doubler.py": "print(int(input()) ** 2)", "subprocess.py": "raise SystemExit(9)"})
    done = shell('python3 "Zoë\'s kit/check.py" --seed 3', tmp_path, env)
    assert (done.returncode, done.stderr) == (1, "")
    assert "We typed 4." in shell(re.search(r"python3 .* replay .*", done.stdout)[0], tmp_path, env).stdout


def test_a_notebook_is_checked_without_the_libraries_of_staff(installed, tmp_path):
    nbformat.write(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(SOLUTION)]), tmp_path / "doubler.ipynb")
    assert shell(f"python3 check.py {tmp_path}/doubler.ipynb --html {tmp_path}/a.html", *installed).returncode == 0
    refused = shell(f".venv/bin/grader release . --out {tmp_path}/again", *installed)
    assert (refused.returncode, "install Gradewright in full" in refused.stderr) == (2, True)


def test_a_launcher_that_is_handed_in_is_no_part_of_the_work(installed, tmp_path):
    shutil.copy(installed[0] / "check.py", write(tmp_path, {"mine.py": SOLUTION}))
    result = json.loads(run_grader("check", installed[0], tmp_path, "--json").stdout)
    assert ([one["path"] for one in result["sources"]], result["score"]) == (["mine.py"], 5)
    assert "check.py" not in str(result["notes"])


def test_a_starters_own_check_py_is_kept(tmp_path):
    kit = doubler_kit(tmp_path, changes={"starter/python/check.py": "# Mine\n"})
    assert ((kit / "check.py").read_text(), commands(kit)[0]) == ("# Mine\n", "python3 check_my_work.py")
    assert (kit / "check_my_work.py").is_file()


def test_an_install_that_fails_says_why_and_is_tried_again(installed, tmp_path):
    kit = shutil.copytree(installed[0], tmp_path / "kit", symlinks=True)
    next(kit.rglob("*.whl")).write_text("damaged")
    done = shell("python3 check.py", kit, installed[1])
    assert (done.returncode, "could not be installed" in done.stderr, "Traceback" in done.stderr) == (2, True, False)


@pytest.mark.full
def test_the_first_check_installs_from_scratch_and_only_what_checking_needs(tmp_path):
    kit = doubler_kit(tmp_path)
    env = {**os.environ, "PATH": f"{os.path.dirname(sys.executable)}{os.pathsep}{os.environ['PATH']}"}
    done = shell("\n".join(commands(kit)[:2]), write(kit, {"doubler.py": SOLUTION}), env)
    assert (done.returncode, done.stdout.count("All 2 checks passed")) == (0, 2), done.stdout + done.stderr
    (site,) = kit.glob(".venv/lib/*/site-packages")
    names = {one.name.lower().replace("_", "-") for one in importlib.metadata.distributions(path=[str(site)])}
    assert "pytest" in names and names.isdisjoint(FOR_STAFF_ONLY)
