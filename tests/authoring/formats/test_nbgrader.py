import json

import pytest

from grader.assignment.loading import load_assignment
from grader.cli.main import main
from tests.authoring.formats.notebook_tools import cell, changed, code, new, notebook, points, released, run_tool
from tests.release.kits import write
from tests.suites.courses import lost, with_seconds


def marked(name, text, kind="code", points=None, **roles):
    about = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3, "grade_id": name}
    return cell(kind, text, nbgrader={**about, **roles, **({} if points is None else {"points": points})})


def graded(name, worth, text):
    return marked(name, text, points=worth, grade=True, locked=True)


SOURCE = notebook(
    marked("setup", "%config InlineBackend.x = 1\nimport inspect\nRATE = int(open('rate.txt').read())", locked=True),
    marked(
        "a", "def tax(n):\n    ### BEGIN SOLUTION\n    return n * RATE  # MODEL\n    ### END SOLUTION", solution=True
    ),
    graded("tax", 2, "from math import isclose\nassert tax(1) == 3\nassert 'tax' in inspect.getsource(tax)"),
    marked("b", "jobs = [1, 2, 3]  # MODEL", solution=True),
    graded(
        "jobs",
        3,
        "assert jobs.pop() == 3\n### BEGIN HIDDEN TESTS\nassert jobs.pop() == 2  # SECRET\n### END HIDDEN TESTS",
    ),
    graded(
        "rest",
        1,
        "### BEGIN HIDDEN TESTS\nassert isclose(len(jobs), 1), open('SECRET.txt').read()\n### END HIDDEN TESTS",
    ),
    marked("c", "jobs = ['a', 'b']  # MODEL", solution=True),
    graded("part", 2, "len({*jobs} & {'a', 'b'})"),
    marked("why", "Because of the MODEL.", "markdown", points=4, grade=True, solution=True),
    marked(
        "plot",
        "Draw.\n=== BEGIN MARK SCHEME ===\nSECRET\n=== END MARK SCHEME ===",
        "markdown",
        points=1,
        task=True,
        locked=True,
    ),
)
FILES = {"rate.txt": "3", "SECRET.txt": "SECRET", "answers.txt": "MODEL"}
FULL = {"tax": 2, "jobs": 3, "rest": 1, "part": 2}
WORK = {
    "right": ([], FULL),
    "wrong": ([("def tax", "def tax(n): return n"), ("jobs = [1", "jobs = [0, 0, 3]")], {**FULL, "tax": 0, "jobs": 0}),
    "part credit": ([("jobs = ['a'", "jobs = ['a']")], {**FULL, "part": 1}),
    "an error ends its cell": ([("def tax", "1 / 0\ndef tax(n): return 3 * n")], {**FULL, "tax": 0}),
    "stderr": ([("def tax", "import warnings\ndef tax(n):\n    warnings.warn('x')\n    return 3")], {**FULL, "tax": 0}),
    "edited cells": ([("tax(1)", "jobs = 0"), ("RATE = int", "RATE = 9"), ("len({", "if (")], FULL),
    "a test made to pass": ([("def tax", "tax = abs"), ("tax(1)", "pass")], {**FULL, "tax": 0}),
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nbgrader")
    assert new(folder / "lab", write(folder / "ps", {"Problem 1.ipynb": SOURCE, **FILES})) == 0
    return with_seconds(folder / "lab", 1)


@pytest.mark.parametrize("name", WORK)
def test_points(grade, name):
    edits, expected = WORK[name]
    assert points(grade({"Problem 1.ipynb": changed(SOURCE, *edits)})) == expected


@pytest.mark.full
def test_nbgrader_gives_the_same_points(tmp_path):
    write(tmp_path / "source/ps", {"Problem 1.ipynb": SOURCE, **FILES})
    for number, (edits, _) in enumerate(WORK.values()):
        write(tmp_path / f"submitted/s{number}/ps", {"Problem 1.ipynb": changed(SOURCE, *edits)})
    script = """
        import json, os
        from nbgrader.api import Gradebook
        from nbgrader.converters import Autograde, GenerateAssignment
        from nbgrader.coursedir import CourseDirectory
        for step in (GenerateAssignment, Autograde):
            step(coursedir=CourseDirectory(root=os.getcwd(), assignment_id="ps")).start()
        work = Gradebook("sqlite:///gradebook.db").find_assignment("ps").submissions
        work = sorted(work, key=lambda one: one.student.id)
        grades = [[one for one in each.notebooks[0].grades if one.name not in ("why", "plot")] for each in work]
        print(json.dumps([{one.name: one.score for one in each} for each in grades]))
    """
    assert run_tool(script, tmp_path) == [expected for _, expected in WORK.values()]


def test_a_deleted_test_cell_and_a_new_name_cost_nothing(grade):
    assert points(grade({"mine (2).ipynb": changed(SOURCE, ("jobs.pop() == 3", None), ("tax(1)", None))})) == FULL


def test_moved_cells_keep_what_earlier_tests_imported(grade):
    cells = json.loads(SOURCE)["cells"]
    assert points(grade({"Problem 1.ipynb": notebook(*(cells[at] for at in (0, 3, 4, 1, 2, 5, 6, 7)))})) == FULL


@pytest.mark.full
def test_a_cell_that_takes_all_memory_costs_only_itself(grade):
    work = changed(SOURCE, ("def tax", "big = bytes(10**11)\ndef tax(n): return 3"))
    assert points(grade({"Problem 1.ipynb": work})) == {**FULL, "tax": 0}


def test_an_untouched_notebook_beside_the_work_is_passed_over(grade):
    (starter,) = grade.assignment.starters["python"]
    assert points(grade({starter.path: starter.text, "ada.ipynb": SOURCE})) == FULL


@pytest.mark.full
def test_a_loop_costs_one_cell_and_later_ones_keep_what_it_imported(grade):
    work = changed(SOURCE, ("def tax", "def tax(n):\n    while True: pass"))
    assert points(grade({"Problem 1.ipynb": work})) == {**FULL, "tax": 0}


def test_feedback_has_both_values_and_no_hidden_test(grade):
    failed = lost(grade({"Problem 1.ipynb": changed(SOURCE, *WORK["wrong"][0])}))
    assert "expected: 3\n  actual:   1" in failed["tax"].message
    assert [(check.title, check.hidden) for check in failed.values()] == [("Tax", False), ("Jobs (hidden)", True)]


def test_the_kit_has_the_students_notebook_and_no_secret(lab, tmp_path, capsys):
    assert [(item.title, item.max_points) for item in load_assignment(str(lab)).manual] == [("why", 4), ("plot", 1)]
    text = released(lab, kit := tmp_path / "kit")
    assert "MODEL" not in text and "SECRET" not in text
    assert [path.name for path in kit.glob("*.ipynb")] == ["Problem 1.ipynb"] and (kit / "rate.txt").is_file()
    answers = json.loads((kit / "Problem 1.ipynb").read_text())
    assert main(["check", str(kit), str(kit)]) == 1
    assert "NotImplementedError" in capsys.readouterr().out
    for at in (1, 3, 6):
        answers["cells"][at]["source"] = json.loads(SOURCE)["cells"][at]["source"]
    (kit / "Problem 1.ipynb").write_text(json.dumps(answers))
    assert main(["check", str(kit), str(kit)]) == 0


@pytest.mark.full
def test_a_marker_gets_the_answers_in_words(lab, tmp_path):
    write(tmp_path / "class", {"ada/Problem 1.ipynb": changed(SOURCE, ("Because of", "I think so."))})
    main(["grade", str(lab), str(tmp_path / "class"), "--out", str(tmp_path / "results"), "--jobs", "1"])
    (written,) = (tmp_path / "results").glob("**/written/*/*.txt")
    assert "[cell 9]\nI think so." in written.read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (notebook(graded("a", 1, "x <- 1"), language="R"), "is a notebook in R"),
        (notebook(graded("a", 1, "### AUTOTEST x")), "uses AUTOTEST"),
        (notebook(graded("a", 1, "%%bash\nls")), "`%%` command"),
        (notebook(graded("a", 1, "### BEGIN HIDDEN TESTS")), "do not pair up"),
        (notebook(graded("a", 1, "1"), graded("a", 1, "1")), "used twice"),
        (notebook(code("x = 1"), marked("a", "x", points=1, grade=True, solution=True)), "no test to run"),
        (SOURCE[:-30], "not a notebook that we can read"),
    ],
    ids=range(7),
)
def test_what_cannot_go_in_leaves_nothing(tmp_path, capsys, text, cause):
    assert new(tmp_path / "lab", write(tmp_path, {"ps.ipynb": text}) / "ps.ipynb") == 2
    assert cause in " ".join(capsys.readouterr().err.split())
    assert not (tmp_path / "lab").exists()
