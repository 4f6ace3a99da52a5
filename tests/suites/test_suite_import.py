"""`grader new --tests`, and the rules in assignment.toml."""

import pytest

from grader.assignment.loading import load_assignment
from grader.cli.main import main
from grader.errors import UsageError
from grader.intake.submission import SourceFile
from grader.languages.registry import suite_support
from grader.suites.input_output_files import pairs_in
from tests.release.kits import write
from tests.suites.courses import adopted, grading, lost, new

AREA = {
    "area.py": '''
        SIDES = 4

        def _squared(side):
            return side * side

        def square(side: float) -> float:
            """The area of a square."""
            return _squared(side)
    '''
}
TESTS = {"test_area.py": "from area import square\n\ndef test_square():\n    assert square(3) == 9\n"}
JAVA = {"Area.java": "class Area {}"}
JUNIT = {"AreaTest.java": "public class AreaTest { @org.junit.Test public void it() { new Area(); } }"}


@pytest.mark.full
def test_it_writes_a_starter_without_the_bodies_and_says_what_is_left(tmp_path, capsys):
    lab = adopted(tmp_path, TESTS, {"solution.py": AREA["area.py"]})
    assert (lab / "starter/python/area.py").read_text() == (
        'def square(side: float) -> float:\n    """The area of a square."""\n'
        "    raise NotImplementedError('Write square.')\n"
    )
    assert (lab / "tests/test_area.py").read_text() == TESTS["test_area.py"]
    said = capsys.readouterr().out
    for text in ("1 pytest test,", "The starter scores 0 of 1", "we gave solution.py that name", "Left for you"):
        assert text in said

    write(lab, {"tests/test_area.py": TESTS["test_area.py"] + "def test_none():\n    assert square(0) == 0\n"})
    with pytest.raises(UsageError, match="--record"):
        load_assignment(str(lab))
    assert main(["verify", str(lab), "--record", "--seeds", "1", "--jobs", "1"]) == 0
    assert [check.id for check in load_assignment(str(lab)).checks] == ["square", "none"]

    with (lab / "assignment.toml").open("a") as settings:
        settings.write('[[tests]]\nmatch = "test_*"\npoints = 2\n[[tests]]\nmatch = "none"\ntitle = "Edge: {title}"\n')
    rows = [(check.title, check.points) for check in load_assignment(str(lab)).checks]
    assert rows == [("Square", 2), ("Edge: None", 2)]
    with (lab / "assignment.toml").open("a") as settings:
        settings.write('[[tests]]\nmatch = "test_cube"\n')
    with pytest.raises(UsageError, match=r"line \d+: no test matches `test_cube`"):
        load_assignment(str(lab))


def test_a_java_starter_keeps_what_the_tests_can_see_and_no_more():
    model = """import java.util.HashMap;
public class Area {
    private final HashMap<Integer, Integer> known = new HashMap<>();
    /** The area of a square. */
    public int square(int side) { return squared(side); }
    private int squared(int side) { return side * side; }
}
"""
    starter = suite_support("java").emptied(SourceFile("Area.java", model), {"Area", "square"}).text
    assert " ".join(starter.split()) == (
        "public class Area { /** The area of a square. */ public int square(int side) "
        '{ throw new UnsupportedOperationException("Write square."); } }'
    )


def test_doctor_says_where_to_get_a_framework(tmp_path, monkeypatch):
    assert suite_support("java").framework_advice() == "JUnit 5, JUnit 4, AssertJ, Hamcrest"
    monkeypatch.setenv("GRADER_JARS", str(tmp_path))
    assert "`apt install junit5`, or download" in suite_support("java").framework_advice()


@pytest.mark.parametrize(
    ("tests", "solution", "libraries", "said"),
    [
        (TESTS, {"area.py": "def square(side): return 6"}, [], "the model answer fails test_area.py::test_square"),
        (TESTS, AREA, ["no-such-package"], "could not install no-such-package"),
        (JUNIT, JAVA, ["cut.jar"], "cut.jar is damaged"),
        (JUNIT, JAVA, ["absent.jar"], "there is no jar absent.jar"),
        (JUNIT, JAVA, [], "apt install junit4"),
        ({"notes.txt": "None yet."}, AREA, [], "holds no tests for Python"),
    ],
    ids=["failing model", "no package", "damaged jar", "no jar", "no framework", "no tests"],
)
def test_trouble_gets_one_message_and_leaves_nothing(tmp_path, monkeypatch, capsys, tests, solution, libraries, said):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("GRADER_JARS", str(tmp_path))
    if "no-such-package" in libraries:
        monkeypatch.setenv("GRADER_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cut.jar").write_bytes(b"PK\x03\x04 and no more")
    assert new(tmp_path, tests, solution, *libraries) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("grader: "), said in printed.err) == ("", 1, True)
    assert not (tmp_path / "lab").exists()
    assert not [path for path in tmp_path.glob("cache/libraries/*") if path.is_dir()]


@pytest.mark.parametrize(
    ("typed", "printed", "name"),
    [
        ("1.in", "1.out", "1"),
        ("input1.txt", "output1.txt", "1"),
        ("in/big.txt", "out/big.txt", "big"),
        ("big/input", "big/expected_output", "big"),
        ("out-of-range.in", "out-of-range.ans", "out-of-range"),
    ],
)
def test_the_usual_names_of_input_and_output_files(typed, printed, name):
    (pair,) = pairs_in({typed: b"\xef\xbb\xbf2\r\n", printed: b"4\r\n", "words.txt": b""})
    assert (pair.name, pair.typed, pair.printed) == (name, "2\n", "4\n")


def test_an_input_without_its_output_is_refused():
    with pytest.raises(UsageError, match=r"2\.in has no file of expected output"):
        pairs_in({"1.in": b"", "1.out": b"", "2.in": b""})


def test_folders_of_input_and_output_files(tmp_path):
    cases = {"1.in": "1\n2\n", "1.out": "3\n", "2.in": "5\n", "2.out": "5\n"}
    with grading(adopted(tmp_path, cases, {"sums.py": "import sys\nprint(sum(map(int, sys.stdin)))"})) as grader:
        assert not lost(grader({"sums.py": "import sys\nprint(sum(map(int, sys.stdin.read().split())))"}))
        assert list(lost(grader({"sums.py": "print(input())"}))) == ["case-1"]


@pytest.mark.full
def test_gradescopes_marks_are_honoured(tmp_path):
    tests = """
        import unittest
        from gradescope_utils.autograder_utils.decorators import visibility, weight
        from area import square

        class Areas(unittest.TestCase):
            @weight(2.5)
            def test_small(self):
                '''A small square'''
                self.assertEqual(square(2), 4)

            @weight(4)
            @visibility("after_published")
            def test_large(self):
                self.assertEqual(square(20), 400)
    """
    checks = load_assignment(str(adopted(tmp_path, {"test_area.py": tests}, AREA))).checks
    assert [(one.title, one.points, one.hidden) for one in checks] == [
        ("A small square", 2.5, False),
        ("Large", 4, True),
    ]


def test_a_number_alone_is_an_id_but_no_title(tmp_path):
    tests = {"test_it.py": "from area import square\ndef test_1():\n    assert square(1) == 1\n"}
    (check,) = load_assignment(str(adopted(tmp_path, tests, AREA))).checks
    assert (check.id, check.title) == ("1", "Test 1")
