"""The JUnit assignment and the data notebook in examples/. The notebook needs its packages, so it is a full test."""

import shutil

import pytest

from grader.authoring.references import references_of
from grader.cli.main import main
from grader.sandbox.isolation import Isolation
from tests.release.kits import write
from tests.suites.courses import SANDBOXES, grading, lost
from tests.support import ROOT

pytestmark = pytest.mark.full
RAINFALL = ROOT / "examples/rainfall"


def work_of(reference):
    return {file.path: file.text for file in reference.submission.files}


def test_the_junit_example_verifies():
    assert main(["verify", str(ROOT / "examples/shopping-cart"), "--seeds", "1", "--jobs", "1"]) == 0


@pytest.mark.parametrize("sandbox", SANDBOXES)
def test_the_notebook_shows_its_figure_and_a_difference_names_its_cell(sandbox):
    with grading(RAINFALL, Isolation(sandbox)) as grader:
        solution, *faulty = references_of(grader.assignment, "python")
        right, wrong = grader(work_of(solution)), [lost(grader(work_of(one))) for one in faulty]
    assert (right.score, len(right.figures)) == (7, 1)
    assert [set(failed) for failed in wrong] == [set(one.fails) for one in faulty]
    assert 'row "Harbour", column "mean"' in next(failed for failed in wrong if "summary" in failed)["summary"].message


def test_the_figure_is_in_the_report(tmp_path):
    work = RAINFALL / "reference/python/solution"
    assert main(["check", str(RAINFALL), str(work), "--html", str(tmp_path / "report.html")]) == 0
    assert "data:image/png;base64," in (tmp_path / "report.html").read_text()


def test_numpys_chance_follows_the_seed(tmp_path):
    shutil.copytree(RAINFALL / "libraries", tmp_path / "libraries")
    settings = 'title = "Noise"\nmain = "noise"\nlibraries = ["pandas", "matplotlib"]'
    checks = "from grader import check\n@check('It', points=1)\ndef it(program):\n    assert False, program.output()"
    work = {"noise.py": "import numpy as np\nprint(np.random.rand(), np.random.default_rng().random())"}
    with grading(write(tmp_path, {"assignment.toml": settings, "checks.py": checks})) as grader:
        first, again, other = (grader(work, seed=seed).checks[0].message.split() for seed in (1, 1, 2))
    assert (first, len(first), {*first} & {*other}) == (again, 2, set())


def test_an_ordinary_check_compares_a_data_frame(tmp_path):
    shutil.copytree(RAINFALL / "libraries", tmp_path / "libraries")
    settings = 'title = "Thirds"\nclasses = ["thirds"]\nlibraries = ["pandas", "matplotlib"]'
    checks = """
        from grader import check

        @check("It", points=1)
        def it(program):
            program.static("thirds").table().expect({"share": [0.333, 0.667]}, tolerance=0.001)
    """
    work = "import pandas as pd\ndef table():\n    return pd.DataFrame({'share': [1 / 3, 2 / 3]})"
    with grading(write(tmp_path, {"assignment.toml": settings, "checks.py": checks})) as grader:
        assert not lost(grader({"thirds.py": work}))
        assert 'row 1, column "share"' in grader({"thirds.py": work.replace("2 / 3", "2 // 3")}).checks[0].message
