"""Runs small suites under their framework's own command and under the grader, on right and on wrong work."""

import json
import os
import re
import subprocess
import sys
from dataclasses import dataclass
from xml.etree import ElementTree

import pytest

from grader.languages.python.suites.libraries import environment
from tests.release.kits import write
from tests.suites.courses import PLAIN_PYTEST, adopted, edited, grading
from tests.suites.differential import java_suites, python_suites

IN_EVERY_RUN = {"pytest.toml", "cases from the work", "load_tests that adds", "tearDownClass", "the module's flags"}
CONSOLE = "/usr/share/java/junit-platform-console-standalone.jar"
GRADESCOPE_RUNNER = """
import sys, unittest
from gradescope_utils.autograder_utils.json_test_runner import JSONTestRunner
JSONTestRunner(stream=sys.stdout).run(unittest.defaultTestLoader.discover("."))
"""


@dataclass
class Verdicts:
    """How many tests ran, the function of each that failed, and the points."""

    count: int
    failed: list[str]
    points: tuple[float, float] | None = None

    def __post_init__(self):
        self.failed.sort()
        self.points = self.points or (self.count - len(self.failed), self.count)


def names(suites, quick=IN_EVERY_RUN):
    return [name if name in quick else pytest.param(name, marks=pytest.mark.full) for name in suites]


def files_of(suite, usual):
    return suite if isinstance(suite, dict) else {usual: suite}


def junit_xml(*reports):
    cases = [case for report in reports for case in ElementTree.parse(report).iter("testcase")]
    ran = [case for case in cases if case.find("skipped") is None]
    failed = [case for case in ran if any(child.tag in ("failure", "error") for child in case)]
    return len(ran), [re.split(r"[\[(]", case.get("name"))[0] for case in failed]


def python(folder, *arguments, **variables):
    done = subprocess.run(
        [sys.executable, "-B", *arguments], cwd=folder, env=PLAIN_PYTEST | variables, capture_output=True, text=True
    )
    return done.stdout + done.stderr


def compare(folder, tests, right, faults, plainly, outside=None):
    """`plainly` takes a folder with the tests and the work, and the assignment."""
    with grading(adopted(folder, tests or right, right)) as grader:
        for name, work in {"right": right, "wrong": edited(right, *faults)}.items():
            theirs, result = plainly(write(folder / name, tests | work), grader.assignment), grader(work)
            lost = [grader.assignment.from_suite[one.id].name for one in result.checks if one.status != "passed"]
            functions = [re.split(r"::|\.(?!txt)", one.partition("[")[0])[-1] for one in lost]
            ours = Verdicts(len(result.checks), functions, (result.score, result.max_score))
            assert (bool(theirs.failed), result.flag_kinds.count("tampering")) == (name == "wrong", 0)
            assert ours == (Verdicts(ours.count, list(outside)) if outside and name == "wrong" else theirs)


def compare_python(folder, name, suites, plainly):
    tests, outside = files_of(suites[name], "test_calc.py"), python_suites.OUTSIDE.get(name)
    compare(folder, tests, {"calc.py": python_suites.RIGHT}, python_suites.FAULTS, plainly, outside)


@pytest.mark.parametrize("name", names(python_suites.PYTEST))
def test_pytest(tmp_path, name):
    def plainly(folder, _):
        python(folder, "-m", "pytest", "--junitxml", "plain.xml")
        return Verdicts(*junit_xml(folder / "plain.xml"))

    compare_python(tmp_path, name, python_suites.PYTEST, plainly)


@pytest.mark.parametrize("name", names(python_suites.UNITTEST))
def test_unittest(tmp_path, name):
    def plainly(folder, assignment):
        said = python(folder, "-m", "unittest", "-b")
        rows = re.findall(r"^(?:FAIL|ERROR): (\S+) \((.*?)\)( .+)?$", said, re.MULTILINE)
        failed = [inner if "." in outer else outer for outer, inner, subtest in rows if not subtest]
        failed += {outer for outer, _, subtest in rows if subtest}
        uncounted = sum(map(int, re.findall(r"(?:skipped|expected failures)=(\d+)", said)))
        assert assignment.suite.framework == "unittest"
        return Verdicts(int(re.search(r"^Ran (\d+)", said, re.MULTILINE)[1]) - uncounted, failed)

    compare_python(tmp_path, name, python_suites.UNITTEST, plainly)


@pytest.mark.parametrize("name", names(python_suites.GRADESCOPE))
def test_gradescope_utils(tmp_path, name):
    def plainly(folder, assignment):
        said = json.loads(python(folder, "-c", GRADESCOPE_RUNNER, PYTHONPATH=str(environment(assignment.libraries))))
        failed = [one["name"].split()[0] for one in said["tests"] if one["status"] == "failed"]
        points = said["score"], sum(one.get("max_score", 0) for one in said["tests"])
        return Verdicts(len(said["tests"]) + len(said["leaderboard"]), failed, points)

    compare_python(tmp_path, name, python_suites.GRADESCOPE, plainly)


@pytest.mark.parametrize("name", names(python_suites.DOCTEST))
def test_doctest(tmp_path, name):
    def plainly(folder, _):
        said = python(folder, "calc.py", "-v")
        passed = re.findall(r"^ +\d+ tests? in (\S+)", said, re.MULTILINE)
        failed = re.findall(r"^ +\d+ of +\d+ in \S+\.(\w+)", said, re.MULTILINE)
        return Verdicts(len(passed + failed), failed)

    compare(tmp_path, {}, {"calc.py": python_suites.DOCTEST[name]}, python_suites.FAULTS, plainly)


@pytest.mark.parametrize("name", names(java_suites.JUNIT, quick=()))
def test_junit(tmp_path, name):
    def plainly(folder, _):
        quick, path = "-XX:TieredStopAtLevel=1", os.pathsep.join([CONSOLE, "."])
        subprocess.run(["javac", f"-J{quick}", "-proc:none", "-cp", path, *folder.glob("*.java")], check=True)
        chosen = java_suites.LAUNCHED.get(name, ["--scan-class-path", ".", "--include-classname", ".*"])
        launcher = ["org.junit.platform.console.ConsoleLauncher", *chosen, "--reports-dir", "."]
        done = subprocess.run(["java", quick, "-cp", path, *launcher], cwd=folder, capture_output=True)
        count, failed = junit_xml(*folder.glob("TEST-*.xml"))
        return Verdicts(count, failed or ["outside the tests"] * done.returncode)

    tests = files_of(java_suites.JUNIT[name], "CalcTest.java")
    compare(
        tmp_path, tests, {"Calc.java": java_suites.RIGHT}, java_suites.FAULTS, plainly, java_suites.OUTSIDE.get(name)
    )
