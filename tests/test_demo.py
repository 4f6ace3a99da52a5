import subprocess
import sys

import pytest

from tests.support import ROOT


@pytest.mark.full
def test_without_a_jdk_the_demo_grades_python_and_says_how_to_get_one(tmp_path):
    command = [sys.executable, "-m", "benchmarks.demo", tmp_path]
    done = subprocess.run(command, cwd=ROOT, env={"PATH": str(tmp_path)}, capture_output=True, text=True, check=True)
    first, *_, dashboard, desk = done.stdout.splitlines()
    assert "install a JDK" in first and dashboard == f"Open {tmp_path / 'results/index.html'}"
    assert done.stdout.count("Leaving out") == 1, "Only the languages of the assignments are asked for."
    assert (tmp_path / "results/grades.csv").read_text().count(",graded,") == 30
    assert desk.endswith(f"grader review {tmp_path / 'marking'}")
    assert (tmp_path / "marking/marks.csv").read_text().count(" Sample") >= 12
