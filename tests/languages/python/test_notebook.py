import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.assignment.loading import bundled_slugs
from grader.authoring.references import not_passed, solution_of
from grader.intake.submission import SourceFile, Submission
from grader.languages.language import BuildRequest
from grader.languages.registry import LANGUAGES
from tests.bundled.marks import for_each_reference
from tests.languages.python.notebooks import notebook
from tests.support import ROOT, check_named, grade, run_grader, submission, write_assignment

GAME = (ROOT / "reference/random-guess-game/python/solution/random_guess_game.py").read_text()
GAME_CLASS = GAME.partition("if __name__")[0]
NOISE = [
    "md:# My work\n```python\nprint('not code')\n```",
    "%matplotlib inline\n!pip install numpy \\\n  pandas  # it's needed\nfiles = !ls\nlen?\nimport numpy as np",
    "%%bash\necho (",
    "%%capture\nprint('does this work?')",
    "1 / 0\nprint('never')",
    "print(never_defined)",
    "for x in range(3)\n    print(x)",
    "2 + 2",
    "def plot():\n    return np.zeros(3)",
    "class Draft(NoSuchBase):\n    pass",
    "SHARE = 1 / 0",
    "from grader import nothing\nnothing()",
    "from google.colab import drive, files\ndrive.mount('/content/drive')\nfiles.download('a.txt')",
    "from IPython.display import *\ndisplay(HTML('<b>Hi</b>'))\nclear_output(wait=True)",
]
COUNTER = """
    class Counter:
        def __init__(self):
            self.count = START

        def add(self):
            self.count += 1

        def show(self):
            print(self.count)
"""
DEMO = "one = Counter()\none.add()\none.show()"


@pytest.fixture(scope="module")
def counter(tmp_path_factory):
    checks = """
        @check("It counts", points=1)
        def counts(program):
            one = program.new("Counter")
            one.add()
            assert one["count"] == 6, "It should be 6."

        @check("The demo", points=1)
        def demo(program):
            program.expect_text(program.output(), "6\\n")
    """
    return write_assignment(tmp_path_factory.mktemp("counter"), checks, 'classes = ["Counter"]\nmain = "CounterDemo"')


def cells_of(files):
    """Each top-level class, function and main block in a cell of its own."""
    texts = [file.text for file in files if not file.path.endswith("__init__.py")]
    return [cell for text in texts for cell in re.split(r"\n\n\n(?=\S)", text)]


def layouts(assignment, reference):
    files = reference.submission.files
    own = [file for file in files if file not in assignment.supplied["python"]]
    yield "cells", [*NOISE[:4], *cells_of(own), *NOISE[4:]]
    yield "writefile", [*NOISE[:3], *(f"%%writefile {file.path}\n{file.text}" for file in own), "%run x.py", "1 / 0"]


@pytest.mark.parametrize("slug", bundled_slugs())
def test_a_solution_in_a_messy_notebook_gets_full_marks(bundled_engine, slug):
    engine = bundled_engine(slug)
    for name, cells in layouts(engine.assignment, solution_of(engine.assignment, "python")):
        result = engine.grade(Submission("sample", (SourceFile("Lab 1 (2).ipynb", notebook(*cells)),)))
        assert (result.status, not_passed(result)) == ("graded", set()), (name, result.build_errors, result.checks)


@pytest.mark.full
@for_each_reference(lambda reference: reference.language == "python")
def test_every_reference_loses_the_same_checks_when_a_notebook_writes_it(bundled_engine, marks_only, slug, reference):
    engine = bundled_engine(slug)
    cells = dict(layouts(engine.assignment, reference))["writefile"]
    result = engine.grade(Submission("sample", (SourceFile("lab.ipynb", notebook(*cells)),)))
    assert not_passed(result) == reference.fails


@pytest.mark.parametrize(
    ("slug", "trials"),
    [
        ("random-guess-game", ["game = RandomGuessGame()\nprint(game.number_to_guess)", "game.play_game()"]),
        ("person", ["print('a trial')", "name = input('Who? ')\nprint(name)"]),
    ],
)
def test_trials_beside_a_main_block_cost_nothing(bundled_engine, slug, trials):
    engine = bundled_engine(slug)
    work = cells_of(solution_of(engine.assignment, "python").submission.files)
    work.sort(key=lambda cell: "__main__" in cell)
    result = engine.grade(submission({"lab.ipynb": notebook(*work[:-1], *trials, work[-1], trials[0])}))
    assert result.score == 100, result.checks
    at = len(work)
    assert f"Left out what only tries your code out in lab.ipynb: cell {at}, {at + 1}, {at + 3}." in result.notes


MAIN = 'if __name__ == "__main__":\n    one = Counter(); one.add(); one.show()'


@pytest.mark.parametrize(
    ("cells", "score"),
    [
        (["ALL = []\nALL.append(5); print(end='')", "START = sum(ALL)\nprint(START)", COUNTER, DEMO, MAIN], 2),
        (["START = 5", COUNTER, "print(6)", 'if __name__ == "__main__": pass'], 2),
        (["START = 5", COUNTER, f"print('Welcome')\n{MAIN}"], 1),
        (["START = 5", COUNTER, "print('Welcome')", DEMO], 1),
    ],
    ids=["what it needs stays", "part of the program", "in the main block's cell", "with no main block"],
)
def test_which_statements_are_trials(counter, cells, score):
    assert grade(counter, {"lab.ipynb": notebook(*cells)}).score == score


@pytest.mark.parametrize("demo", [f"%%capture shown\n{DEMO}", f"%%capture --no-stderr shown\n{DEMO}"])
def test_capture_sets_its_variable(counter, demo):
    cells = ["%%capture out\nprint(5)", "START = int(out.stdout)", COUNTER, demo, "shown.show()"]
    assert grade(counter, {"lab.ipynb": notebook(*cells)}).score == 2


@pytest.mark.parametrize(
    "cells",
    [
        [GAME_CLASS, "game = RandomGuessGame()", "game.number_to_guess", "%time game.play_game()", *NOISE],
        [GAME_CLASS.replace("Too High!", "Draft"), GAME_CLASS + "RandomGuessGame().play_game()"],
        [f"%%writefile game.py\n{GAME}", "%run game.py"],
    ],
    ids=["started over two cells", "after a draft", "written and then run"],
)
def test_the_game_needs_no_main_block(bundled_engine, cells):
    result = bundled_engine("random-guess-game").grade(submission({"game.ipynb": notebook(*cells)}))
    assert not_passed(result) == set(), result.checks


@pytest.mark.parametrize(
    "cells",
    [
        ["START = 5", COUNTER, DEMO, *NOISE],
        [COUNTER, "START = 0\nfor n in [2, 3]:\n    START += n", DEMO, "for n in [0]:\n    print(1 // n)"],
        ["def set_up():\n    global START\n    START = 5", "set_up()", COUNTER, DEMO],
        ["import numpy as np, math\nSTART = math.isqrt(25)", COUNTER, DEMO],
        ["START = 5", "class Counter:\n    broken = 1 / 0", COUNTER, DEMO],
        ["START = 5", "class Counter\n    pass", COUNTER, DEMO],
        ["START = 5", COUNTER, "class Counter(Counter):\n    more = 1", DEMO],
        ["START = 5", COUNTER, f"from counter import Counter\n{DEMO}"],
        ["START = 5", COUNTER, f"from tally import *\n{DEMO}"],
        ["START = 5", COUNTER, "one = Counter()", "one.add()", "one", "one.show()", "one.add(missing)"],
        ["START = (16\n  % 11)", COUNTER, 'one = Counter()\none.add()\nprint("""\\\n6\n""", end="")'],
        ["%%writefile start.txt\n5", "START = int(open('start.txt').read())", COUNTER, f"%%time\n{DEMO}"],
        [
            "%%writefile counter.py\nSTART = 5",
            "%%writefile -a counter.py\n" + COUNTER.replace("\n    ", "\n"),
            f"from counter import Counter\n{DEMO}",
        ],
    ],
)
def test_ways_to_lay_out_a_class_and_its_demo(counter, cells):
    result = grade(counter, {"Untitled.ipynb": notebook(*cells)})
    assert result.score == 2, (result.sources, result.checks)


@pytest.mark.parametrize("command", ["%run ./set_up.ipynb", '%run "My Set-up.ipynb"'])
def test_a_notebook_may_run_another_for_its_names(counter, command):
    other = command.removeprefix("%run ").strip('"').removeprefix("./")
    assert grade(counter, {other: notebook("START = 5"), "lab.ipynb": notebook(command, COUNTER, DEMO)}).score == 2


def test_colabs_folders_are_the_working_folder(counter):
    drive = """
        import os
        from google.colab import drive
        drive.mount("/content/drive")
        os.chdir("/content/drive/MyDrive/lab")
        %cd /content/drive/MyDrive/lab
        with open("/content/drive/MyDrive/lab/start.txt", "w") as file:
            file.write("5")
        START = int(open("start.txt").read())
    """
    assert grade(counter, {"lab.ipynb": notebook(drive, COUNTER, DEMO)}).score == 2


def test_a_source_file_may_import_the_class_that_a_notebook_holds(counter):
    demo = f"from counter import Counter\n{DEMO}"
    assert grade(counter, {"lab.ipynb": notebook("START = 5", COUNTER, DEMO), "counter_demo.py": demo}).score == 2


@pytest.mark.parametrize("experiment", ["print(1)", "name = input()"])
def test_an_experiment_is_part_of_the_program_and_no_part_of_the_class(counter, experiment):
    result = grade(counter, {"lab.ipynb": notebook(experiment, "START = 5", COUNTER, DEMO, "if x")})
    assert not_passed(result) == {"demo"}
    assert "cell 5, line 1" in " ".join(result.notes)


@pytest.mark.parametrize(
    "demo",
    ["Counter().shw()", "print(6)\nif __name__ == '__main__':\n    Counter().shw()"],
    ids=["nothing is printed", "the main block"],
)
def test_the_programs_own_crash_is_reported_with_its_cell(counter, demo):
    crash = check_named(grade(counter, {"lab.ipynb": notebook("START = 5", COUNTER, demo)}), "demo")
    assert "AttributeError" in crash.message
    assert crash.findings[0].place.startswith("cell 3")


@pytest.mark.parametrize(
    "cells",
    [
        ["2 + 3", "START = _"],
        ["md:Text", "", "%%bash\nls", "2", "print(end='')", "3", "START = Out[2] + _4"],
        ["1", "2", "2", "9;", "(9)  ;  # hidden", "None", "%%capture\n9", "display(9)", "START = _ + __ + ___"],
        ["for _ in [5]: pass", "9", "START = _"],
        ["async def five(): return 5", "await five()", "START = _"],
        ["1 + 4", "START = eval(In[1]) if _i == _i1 == In[-2] else 0"],
    ],
)
def test_the_values_of_earlier_cells_are_kept_as_in_jupyter(counter, cells):
    result = grade(counter, {"lab.ipynb": notebook(*cells, COUNTER, DEMO)})
    assert result.score == 2, result.checks


def test_a_class_whose_definition_fails_says_why(counter):
    result = grade(counter, {"lab.ipynb": notebook(COUNTER.replace("Counter", "Counter(Tally)"))})
    assert "name 'Tally' is not defined" in check_named(result, "counts").message


def test_a_misspelt_class_is_named(counter):
    result = grade(counter, {"lab.ipynb": notebook("START = 5", COUNTER.replace("Counter", "Countr"), "print(1)")})
    assert "stand_in" in result.flag_kinds
    assert any("We checked your Countr in its place" in note for note in result.notes)


def test_a_crash_in_the_class_names_its_cell(counter):
    result = grade(counter, {"lab.ipynb": notebook("md:Hi", "START = 5", COUNTER.replace("+= 1", "+= nothing"), DEMO)})
    crash = check_named(result, "counts")
    assert "NameError" in crash.message
    assert (crash.findings[0].where, crash.findings[0].source.strip()) == (
        "lab.ipynb, cell 3, line 7",
        "self.count += nothing",
    )


@pytest.mark.parametrize(
    ("head", "where"), [("", "lab.ipynb, cell 2, line 5"), ("%%writefile c.py\n", "c.py, cell 2, line 6 of lab.ipynb")]
)
def test_a_syntax_error_in_the_class_names_its_cell(counter, head, where):
    broken = COUNTER.replace("\n    ", "\n").lstrip().replace("add(self):", "add(self)")
    result = grade(counter, {"lab.ipynb": notebook("START = 5", head + broken)})
    assert (result.status, result.build_errors[0].where) == ("build_failed", where)


def test_a_syntax_error_in_the_demo_costs_only_the_demo(counter):
    result = grade(counter, {"lab.ipynb": notebook("START = 5", COUNTER, DEMO.replace("add()", "add("))})
    assert not_passed(result) == {"demo"}
    assert result.build_errors[0].where == "lab.ipynb, cell 3, line 2"


def test_a_notebook_of_functions_and_a_plain_script(tmp_path):
    checks = """
        @check("It doubles", points=1)
        def doubles(program):
            assert program.static("Sums").double(2) == 4, "No."
    """
    functions = write_assignment(tmp_path / "f", checks, 'classes = ["Sums"]')
    assert (
        grade(functions, {"a.ipynb": notebook(*NOISE, "def double(n):\n    return 2 * n", "print(double(1))")}).score
        == 1
    )
    checks = """
        @check("It greets", points=1)
        def greets(program):
            program.expect_text(program.output("Ada"), "Name?\\nHello Ada\\n")
    """
    cells = ["print('Name?')", "name = input()", "name", "print(oops)", "print('Hello', name)", "1 / 0"]
    assert grade(write_assignment(tmp_path / "s", checks), {"a.ipynb": notebook(*cells)}).score == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (notebook(COUNTER)[:-40], "cut short"),
        ("<!DOCTYPE html><html></html>", "web page"),
        ("{\n<<<<<<< HEAD\n}", "git merge"),
        ('{"nbformat": 4}', "no list of cells"),
        ('{"cells": [3, null]}', "no list of cells"),
        ('{"cells": [{"cell_type": "code", "source": [1]}]}', "no list of cells"),
    ],
)
def test_a_damaged_notebook_is_explained(counter, text, cause):
    result = grade(counter, {"lab.ipynb": text})
    assert (result.status, result.score) == ("build_failed", 0)
    assert "This notebook is damaged" in result.build_errors[0].message
    assert cause in result.build_errors[0].message


def test_a_damaged_notebook_beside_the_work_costs_nothing(counter):
    result = grade(counter, {"old.ipynb": "{", "lab.ipynb": notebook("START = 5", COUNTER, DEMO)})
    assert result.score == 2
    assert any("old.ipynb" in note and "damaged" in note for note in result.notes)


def test_a_notebook_of_format_3_is_read(counter):
    sources = ["START = 5", COUNTER.replace("\n    ", "\n"), DEMO]
    cells = [
        {"cell_type": "code", "input": text, "outputs": [], "language": "python", "metadata": {}} for text in sources
    ]
    old = {"nbformat": 3, "nbformat_minor": 0, "metadata": {}, "worksheets": [{"cells": cells, "metadata": {}}]}
    assert grade(counter, {"lab.ipynb": json.dumps(old)}).score == 2


def test_the_command_takes_a_notebook(tmp_path):
    (tmp_path / "lab.ipynb").write_text(notebook(*NOISE, GAME))
    done = run_grader("check", "random-guess-game", tmp_path / "lab.ipynb", "--json")
    assert (done.returncode, json.loads(done.stdout)["score"], done.stderr) == (0, 100, "")


PIECES = [
    *NOISE,
    *(COUNTER.replace("\n    ", "\n"), DEMO, "START = 5", "%%writefile ../x.py", "%%writefile counter.py", "%%time"),
    *("    ", "\\", "'''", "\0", "\ud800", "\x0c", "return", "global one", "del one", "@one", "from . import *"),
    *("from __future__ import annotations", "a = 1; import b; b.c()", "if __name__ == '__main__':\n\tCounter()"),
]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=3).map("\n".join), max_size=6))
def test_any_cells_build_and_every_line_has_its_place(cells):
    python = LANGUAGES["python"]
    files = [SourceFile("lab.ipynb", notebook(*cells))]
    build = python.toolchain().build(files, BuildRequest(("Counter", "CounterDemo"), "CounterDemo", "3.11"))
    for file in build.origins.values():
        assert len(file.places) == file.text.count("\n")
    assert all(error.place.startswith("cell ") for error in build.errors)
