import pytest

from grader.assignment.loading import load_assignment
from grader.authoring.formats.course_notebooks import Cell
from grader.authoring.formats.otter import without_solutions
from grader.cli.main import main
from tests.authoring.formats.notebook_tools import cell, changed, code, new, notebook, points, released, run_tool
from tests.release.kits import write
from tests.suites.courses import grading, lost


def block(name, *cells, settings=""):
    return [cell("raw", f"# BEGIN {name}\n{settings}"), *cells, cell("raw", f"# END {name}")]


def question(settings, solution, *tests):
    parts = [cell("markdown", "A question."), *block("SOLUTION", solution), *(block("TESTS", *tests) if tests else ())]
    return block("QUESTION", *parts, settings=settings)


CONFIG = '""" # BEGIN TEST CONFIG\npoints: 2\nfailure_message: Try zero.\n""" # END TEST CONFIG\n'
MASTER = notebook(
    cell("raw", "# ASSIGNMENT CONFIG\nrun_tests: false\nexport_cell: false\nfiles: [rate.txt]\ngenerate: {seed: 7}"),
    code("import random\nRATE = int(open('rate.txt').read())"),
    *question(
        "name: q1\npoints: 3",
        code("def tax(n):\n    # BEGIN SOLUTION\n    return n * RATE  # MODEL\n    # END SOLUTION", "'MODEL'"),
        code(CONFIG + "tax(0)", "0"),
        code("for n in (1, 2):\n    assert tax(n) > n"),
        code("# HIDDEN\ntax(len('SECRET') * 1111)", "19998"),
    ),
    *question(
        "name: q2", code("x = [1, 2] or 'MODEL' # SOLUTION"), code("len(x)", "2"), code("x[0]", "1"), code("x[1]", "2")
    ),
    *question(
        "name: q3\npoints: 2\nall_or_nothing: true",
        code("x = [5, 6, 7] or 'MODEL' # SOLUTION"),
        code("x.pop()", "7"),
        code("# HIDDEN\n'SECRET' and x.pop()", "6"),
    ),
    *question("name: q4", code("roll = random.randrange(1000) # SOLUTION"), code("roll", "331")),
    *question("name: q5\nmanual: true\npoints: 4", cell("markdown", "The MODEL.")),
    code("# IGNORE\n'SECRET'"),
)
FUNCTIONS = notebook(
    cell("markdown", "```otter\n# ASSIGNMENT CONFIG\nrun_tests: false\ntests: {ok_format: false}\n```"),
    *question(
        "name: q1\npoints: [1, 2]",
        code("size = 4 # SOLUTION"),
        code("def test_sign(size):\n    assert size > 0\ntest_sign(size)"),
        code("# HIDDEN\ndef test_value(env):\n    assert env['size'] == 4"),
    ),
)
FULL = {"q1": 3, "q2": 1, "q3": 2, "q4": 1}
RIGHT = {
    "q1": "def tax(n): return 3 * n",
    "q2": "x = [1, 2]",
    "q3": "x = [5, 6, 7]",
    "q4": "roll = random.randrange(1000)",
}
WORK = {
    "right": ({}, FULL),
    "only visible tests pass": ({"q1": "def tax(n): return 2 * n", "q3": "x = [7]"}, {**FULL, "q1": 2.5, "q3": 0}),
    "wrong": ({"q1": "def tax(n): return n + 1", "q2": "x = [1, 3]"}, {**FULL, "q1": 0.5, "q2": 0.67}),
    "an error ends its cell": ({"q1": "1 / 0\n" + RIGHT["q1"], "q4": "if ("}, {**FULL, "q1": 0, "q4": 0}),
}


def work(answers):
    """A notebook as otter's own students have it."""
    cells = [code("import otter\ngrader = otter.Notebook('hw.ipynb')"), code("import random")]
    for name, answer in answers.items():
        cells += [code(answer), code(f'grader.check("{name}")')]
    return notebook(*cells)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("otter"), {"hw.ipynb": MASTER, "rate.txt": "3", "key.txt": "MODEL"})
    assert new(folder / "lab", folder / "hw.ipynb") == 0
    return folder / "lab"


@pytest.mark.parametrize("name", WORK)
def test_points(grade, name):
    answers, expected = WORK[name]
    assert points(grade({"hw.ipynb": work(RIGHT | answers)})) == pytest.approx(expected, abs=0.011)


OTTER = """
    import glob, json, sys
    from otter.api import grade_submission
    from otter.assign import main
    main("hw.ipynb", "dist", no_pdfs=True)
    results = [grade_submission(path, glob.glob("dist/autograder/*.zip")[0], quiet=True) for path in sys.argv[1:]]
    print(json.dumps([{name: round(test.score, 2) for name, test in one.results.items()} for one in results]))
"""


@pytest.mark.full
def test_otter_gives_the_same_points(tmp_path):
    handed_in = {f"s{at}/hw.ipynb": work(RIGHT | answers) for at, (answers, _) in enumerate(WORK.values())}
    write(tmp_path, {"hw.ipynb": MASTER, "rate.txt": "3", **handed_in})
    assert run_tool(OTTER, tmp_path, *handed_in) == [expected for _, expected in WORK.values()]


@pytest.mark.full
def test_tests_that_are_functions_get_otters_points(tmp_path):
    handed_in = {f"s{size}/hw.ipynb": work({"q1": f"size = {size}"}) for size in (4, 3, 0)}
    assert new(tmp_path / "lab", write(tmp_path, {"hw.ipynb": FUNCTIONS, **handed_in}) / "hw.ipynb") == 0
    with grading(tmp_path / "lab") as grade:
        ours = [points(grade({"hw.ipynb": text})) for text in handed_in.values()]
    assert ours == run_tool(OTTER, tmp_path, *handed_in) == [{"q1": 3}, {"q1": 1}, {"q1": 0}]


def test_questions_in_another_order_or_without_their_check_cost_nothing(grade):
    backwards = work(dict(reversed(RIGHT.items())))
    assert points(grade({"Copy of hw.ipynb": changed(backwards, ('check("q1")', None))})) == FULL


def test_feedback_has_the_courses_message(grade):
    failed = lost(grade({"hw.ipynb": work(RIGHT | WORK["wrong"][0])}))
    assert failed["q-1-test-1"].hint == "Try zero."
    assert "result is not what the test expects.\n  expected: 0\n  actual:   1" in failed["q-1-test-1"].message


def test_the_kit_has_the_students_notebook_and_no_secret(lab, tmp_path):
    assert [(item.title, item.max_points) for item in load_assignment(str(lab)).manual] == [("q5", 4)]
    text = released(lab, kit := tmp_path / "kit")
    assert not [word for word in ("MODEL", "SECRET", "19998", "SOLUTION") if word in text]
    empty = (kit / "hw.ipynb").read_text().replace("x = ...", "x = [1, 2] ", 1)
    answers = [("def tax", RIGHT["q1"]), ("x = ...", RIGHT["q3"]), ("roll = ...", RIGHT["q4"])]
    (kit / "hw.ipynb").write_text(changed(empty, *answers))
    assert main(["check", str(kit), str(kit)]) == 0


@pytest.mark.parametrize(
    ("line", "left"),
    [
        ("a, b = f(x=1) # SOLUTION", "a, b = ..."),
        ("  t['a'] = 3 #SOLUTION", "  t['a'] = ..."),
        ("  return a == 1 # SOLUTION", "  ..."),
        ("plot(x, size=3) # SOLUTION", "..."),
        ("a_very_long_name_of_a_function_that_draws(1) # SOLUTION", "..."),
        ("a = 1 # SOLUTION NO PROMPT", ""),
        ('# BEGIN SOLUTION NO PROMPT\na = 1\n# END SOLUTION\n""" # BEGIN PROMPT\na = 0\n"""; # END PROMPT', "a = 0"),
    ],
)
def test_solutions_are_taken_out(line, left):
    assert without_solutions(Cell("code", line)).text == left


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (notebook(cell("markdown", "```\nBEGIN QUESTION\nname: q1\n```")), "has no raw cell"),
        (notebook(*question("name: q1", code("1"), code("1", "1"))[:-1]), "no cell that ends it"),
        (notebook(*question("name: [", code("1"))), "not valid YAML"),
        (notebook(*question("points: 1", code("1"), code("1", "1"))), "missing"),
        (notebook(*question("name: q1\npoints: [1, 2]", code("1"), code("1", "1"))), "lists points for 2 tests"),
        (
            notebook(*question("name: q1", code("x = ..."), code("assert x + 1"))).replace('count": 1', 'count": null'),
            "'ellipsis' and 'int'",
        ),
    ],
    ids=range(6),
)
def test_what_cannot_go_in_leaves_nothing(tmp_path, capsys, text, cause):
    assert new(tmp_path / "lab", write(tmp_path, {"hw.ipynb": text}) / "hw.ipynb") == 2
    assert cause in " ".join(capsys.readouterr().err.split())
    assert not (tmp_path / "lab").exists()


@pytest.mark.full
def test_numpy_is_taken_unasked_and_its_numbers_are_shown_as_each_test_expects(tmp_path):
    total = code("import numpy as np\ntotal = np.arange(4).sum() # SOLUTION")
    older = question("name: q1", total, code("total == 6", "True"), code("np.int64(total)", "6"))
    newer = question("name: q2", code("half = total / 2 # SOLUTION"), code("half", "np.float64(3.0)"))
    master = notebook(*older, *newer)
    assert new(tmp_path / "lab", write(tmp_path / "given", {"hw.ipynb": master})) == 0
    with grading(tmp_path / "lab") as grade:
        wrong = notebook(code("import otter\nimport numpy as np\ntotal = np.int64(7)\nhalf = np.float64(3)"))
        assert points(result := grade({"hw.ipynb": wrong})) == {"q1": 0, "q2": 1}
    assert not any("can be imported" in note for note in result.notes)
