"""The grader, installed on conda-forge's newest Pythons. They are kept in build/pythons."""

import subprocess

import pytest

from tests.languages.python.releases import python_of
from tests.support import ROOT

pytestmark = pytest.mark.full
HOLD_ON_EACH = [
    "tests/differential/test_python.py",
    "tests/languages/python/host/test_host.py",
    "tests/languages/python/test_notebook.py::test_a_solution_in_a_messy_notebook_gets_full_marks[random-guess-game]",
]


def succeed(*command):
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def python_with_the_grader(release):
    python, project = python_of(release), f"# {ROOT}\n{(ROOT / 'pyproject.toml').read_text()}"
    installed = python.parents[1] / "installed.toml"
    if not installed.exists() or installed.read_text() != project:
        succeed(python, "-m", "pip", "install", "--no-compile", "--editable", ROOT, "hypothesis", "ipython")
        installed.write_text(project)
    return python


@pytest.mark.parametrize("release", ["3.14", "3.15"])
def test_programs_and_notebooks_are_graded_alike_on(release):
    succeed(python_with_the_grader(release), "-m", "pytest", "-q", "-p", "no:cacheprovider", *HOLD_ON_EACH)
