import json

import pytest

from grader.cli.main import main
from tests.authoring.formats.notebook_tools import code, new, notebook, points, released, run_tool
from tests.release.kits import write
from tests.suites.courses import edited, grading, lost


def suite(*cases, **more):
    made = [{"code": text, "hidden": "SECRET" in text, "locked": False} for text in cases]
    return {"type": "doctest", "cases": made, **more}


def question(name, worth, *suites):
    return {f"tests/{name}.py": f"test = { {'name': name, 'points': worth, 'suites': list(suites)}!r}"}


def settings(source, tests, **more):
    about = {"name": "Lab", "endpoint": "", "src": [source], "tests": tests, "protocols": ["scoring"]}
    return {"lab.ok": json.dumps(about | more)}


STUB = '''
from coins import COINS

def double(n):
    """Twice n.

    >>> double(2)
    4
    """

def change(n):
    pass
'''
MODEL = STUB.replace('    """\n\n', '    """\n    return 2 * n\n\n').replace(
    "    pass", "    if n < 0:\n        raise ValueError('MODEL'[:0] + 'negative')\n    return divmod(n, COINS[0])"
)
SETUP = ">>> from shop import *\n>>> seen = []"
CONCEPT = {"type": "concept", "cases": [{"question": "Why?", "answer": "SECRET", "locked": False}]}
PROJECT = {
    **settings("shop.py", {"shop.py": "doctest", "tests/q*.py": "ok_test"}, default_tests=["double", "q1", "q2"]),
    "shop.py": STUB,
    "coins.py": "COINS = [5]",
    "tests/__init__.py": "",
    **question(
        "q1",
        4,
        suite(">>> seen.append(1)\n>>> change(7)\n(1, 2)\n# explanation: 5 + 2", ">>> seen\n[]", setup=SETUP),
        suite(">>> change(0)\n(0, 0)", ">>> change(len('SECRET') * 10)\n(12, 0)", setup=SETUP),
        CONCEPT,
    ),
    **question(
        "q2",
        2,
        suite(">>> change(-1)\nValueError", setup=SETUP),
        suite(">>> change(-1)\nTraceback (most recent call last):\n  ...\nValueError: negative", setup=SETUP),
    ),
}
FULL = {"double": 1, "q1": 4, "q2": 2}
WORK = {
    "right": ([], FULL),
    "debugging lines": ([("    return 2", "    print('DEBUG: here')\n    return 2")], FULL),
    "other lines": ([("    return 2", "    print('here')\n    return 2")], {**FULL, "double": 0}),
    "printing for returning": ([("return 2 * n", "print(2 * n)")], FULL),
    "a hidden case": ([("divmod(n,", "divmod(n % 50,")], {**FULL, "q1": 2}),
    "another message": ([("'negative'", "'no'")], {**FULL, "q2": 1}),
    "no exception": ([("n < 0", "False"), ("2 * n", "n")], {"double": 0, "q1": 4, "q2": 0}),
}
CLIENT = "from client.api.notebook import Notebook\nok = Notebook('lab.ok')\nimport math"
NOTEBOOK_TESTS = {
    **settings("lab.ipynb", {"tests/q*.py": "ok_test"}),
    **question("q1", 1, suite(">>> x\n3", ">>> x = 9")),
    **question("q2", 2, suite(">>> x + 1\n5", ">>> x < len('SECRET')\nTrue")),
}
NOTEBOOK_WORK = [
    (("math.isqrt(9)", "x + 1"), {"q1": 1, "q2": 2}),
    (("2", "4"), {"q1": 0, "q2": 2}),
    (("3", "y"), {"q1": 1, "q2": 0}),
]


def answers(first, second):
    cells = [CLIENT, f"x = {first}", "_ = ok.grade('q1')", f"x = {second}", "_ = ok.grade('q2')"]
    return notebook(*map(code, cells))


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ok")
    assert new(folder / "lab", write(folder / "given", PROJECT), write(folder / "answer", {"shop.py": MODEL})) == 0
    return folder / "lab"


@pytest.mark.parametrize("name", WORK)
def test_points(grade, name):
    edits, expected = WORK[name]
    assert points(grade(edited({"shop.py": MODEL}, *edits))) == expected


@pytest.mark.full
@pytest.mark.parametrize("name", WORK)
def test_ok_gives_the_same_points(tmp_path, name):
    edits, expected = WORK[name]
    script = """
        import json
        from client.api.assignment import load_assignment
        print(json.dumps({test.name: test.score() for test in load_assignment("lab.ok").specified_tests}))
    """
    assert run_tool(script, write(tmp_path, PROJECT | edited({"shop.py": MODEL}, *edits))) == expected


def test_the_courses_examples_count_and_not_the_students(grade):
    failed = lost(grade(edited({"shop.py": MODEL}, ("    4\n", "    2\n"), ("2 * n", "n"))))
    assert "expected: 4\n  actual:   2" in failed["double"].message


@pytest.mark.full
def test_the_kit_has_no_hidden_case(lab, tmp_path):
    kit = tmp_path / "kit"
    assert main(["release", str(lab), "--out", str(kit)]) == 0
    text = "".join(path.read_text() for path in kit.rglob("*.*") if path.is_file() and path.suffix != ".whl")
    assert "SECRET" not in text and "MODEL" not in text and "change(0)" in text
    assert (kit / "shop.py").read_text().strip() == STUB.strip()
    (kit / "shop.py").write_text(MODEL)
    assert main(["check", str(kit), str(kit)]) == 0


def test_a_notebook_is_tested_where_it_asks_ok(tmp_path):
    given = write(tmp_path / "given", {**NOTEBOOK_TESTS, "lab.ipynb": answers("...", "...")})
    solution = write(tmp_path, {"key.ipynb": answers(*NOTEBOOK_WORK[0][0])}) / "key.ipynb"
    assert new(tmp_path / "lab", given, solution) == 0
    with grading(tmp_path / "lab") as grade:
        for work, expected in NOTEBOOK_WORK:
            assert points(grade({"lab.ipynb": answers(*work)})) == expected
    text = released(tmp_path / "lab", tmp_path / "kit")
    assert not [word for word in ("SECRET", "isqrt", "client.api", "ok.grade") if word in text]


@pytest.mark.full
@pytest.mark.parametrize(("work", "expected"), NOTEBOOK_WORK)
def test_ok_gives_a_notebook_the_same_points(tmp_path, work, expected):
    script = """
        import contextlib, json, math, sys
        from client.api.assignment import load_assignment
        tests, names, scores = load_assignment("lab.ok").test_map, {"math": math}, {}
        for question, answer in zip(("q1", "q2"), sys.argv[1:]):
            with contextlib.suppress(NameError):
                exec(f"x = {answer}", names)
            scores[question] = tests[question].score(env=names)
        print(json.dumps(scores))
    """
    assert run_tool(script, write(tmp_path, NOTEBOOK_TESTS), *work) == expected


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            question("q1", 1, {"type": "doctest", "cases": [{"code": ">>> 1\nab12\n# locked", "locked": True}]}),
            "is locked",
        ),
        (question("q1", 1, {"type": "sqlite", "cases": []}), "kind `sqlite`"),
        (settings("shop.scm", {}), "asks students for shop.scm"),
        ({"tests/q1.py": "test = make()"}, "plain values"),
        ({"lab.ok": '{"tests": '}, "not as ok would have it"),
    ],
    ids=range(5),
)
def test_what_cannot_go_in_leaves_nothing(tmp_path, capsys, files, cause):
    assert new(tmp_path / "lab", write(tmp_path / "given", PROJECT | files)) == 2
    assert cause in " ".join(capsys.readouterr().err.split())
    assert not (tmp_path / "lab").exists()
